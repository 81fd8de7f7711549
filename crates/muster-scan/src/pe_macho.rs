//! PE, COFF and Mach-O.

use object::{
    Architecture, BinaryFormat, Object, ObjectKind, ObjectSection, ObjectSegment, ReadRef,
};

use crate::container::Data;
use crate::{Binary, Error, Format, Machine, Role, Section};

pub(crate) fn scan(data: Data<'_>) -> Result<Binary, Error> {
    let file = object::File::parse(data)?;
    let (format, names): (_, &[&[u8]]) = match file.format() {
        BinaryFormat::MachO => (Format::MachO, &[b"__muster"]),
        // An object has the name with its `$`, which the linker drops.
        _ => (Format::Pe, &[b".muster", b".muster$m"]),
    };
    if file.kind() != ObjectKind::Relocatable {
        check_whole(&file, data)?;
    }
    let mut sections = Vec::new();
    for section in file.sections() {
        if names.contains(&section.name_bytes()?) {
            let address = section.address().wrapping_sub(file.relative_address_base());
            sections.push(Section::new(address, section.data()?));
        }
    }
    let role = match file.kind() {
        ObjectKind::Executable => Role::Program,
        ObjectKind::Relocatable => Role::Object,
        _ => Role::SharedLibrary,
    };
    let (architecture, bits) = match file.architecture() {
        Architecture::X86_64 => ("x86_64", 64),
        Architecture::I386 => ("x86", 32),
        Architecture::Aarch64 => ("aarch64", 64),
        Architecture::Arm => ("arm", 32),
        _ => ("unknown", if file.is_64() { 64 } else { 32 }),
    };
    let machine = Machine { format, architecture, bits, is_big_endian: !file.is_little_endian() };
    Ok(Binary::new(role, machine, sections))
}

/// These formats have their headers first, so a file whose end is missing still parses.
fn check_whole<'a>(file: &object::File<'a, Data<'a>>, data: Data<'a>) -> Result<(), Error> {
    let length = data.len().unwrap_or_default();
    let mut ranges = file.segments().map(|segment| segment.file_range());
    if ranges.any(|(offset, size)| size > 0 && offset.saturating_add(size) > length) {
        return Err(Error::Damaged("a segment reaches past the end".into()));
    }
    // Neither of these is ever all zeros, and linkers put them after the code.
    let is_late = |name: &[u8]| name == b".reloc" || name == b"__muster";
    for section in file.sections().filter(|section| section.name_bytes().is_ok_and(is_late)) {
        if section.size() > 0 && section.data()?.iter().all(|&byte| byte == 0) {
            return Err(Error::Damaged("its end is blank".into()));
        }
    }
    Ok(())
}

pub(crate) fn imported_libraries(data: Data<'_>) -> Result<Vec<String>, Error> {
    let file = object::File::parse(data)?;
    let name = |library: object::Result<object::ImportLibrary<'_>>| {
        Ok(String::from_utf8_lossy(library?.name()).into())
    };
    file.import_libraries()?.map(name).collect()
}
