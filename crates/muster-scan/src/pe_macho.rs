//! PE, COFF and Mach-O.

use object::{Architecture, BinaryFormat, Object, ObjectKind, ObjectSection};

use crate::container::Data;
use crate::{Binary, Error, Format, Machine, Role, Section};

pub(crate) fn scan(data: Data<'_>) -> Result<Binary, Error> {
    let file = object::File::parse(data)?;
    let (format, names): (_, &[&[u8]]) = match file.format() {
        BinaryFormat::MachO => (Format::MachO, &[b"__muster"]),
        // An object has the name with its `$`, which the linker drops.
        _ => (Format::Pe, &[b".muster", b".muster$m"]),
    };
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

pub(crate) fn imported_libraries(data: Data<'_>) -> Result<Vec<String>, Error> {
    let file = object::File::parse(data)?;
    let name = |library: object::Result<object::ImportLibrary<'_>>| {
        Ok(String::from_utf8_lossy(library?.name()).into())
    };
    file.import_libraries()?.map(name).collect()
}
