//! ELF programs, shared libraries and objects.

use object::read::elf::{Dyn, FileHeader, ProgramHeader, SectionHeader};
use object::{Endianness, ReadRef, elf};

use crate::container::Data;
use crate::{Binary, Error, Format, Machine, Role, Section};

pub(crate) fn scan<Elf: FileHeader<Endian = Endianness>>(data: Data<'_>) -> Result<Binary, Error> {
    let header = Elf::parse(data)?;
    let endian = header.endian()?;
    let segments = header.program_headers(endian, data)?;
    let role = role(header, segments, data)?;

    // The loader maps segments without looking, and touching a page past the end is a crash.
    let length = data.len().map_err(|()| damaged("its length is unknown"))?;
    let loaded = segments.iter().filter(|segment| segment.p_type(endian) == elf::PT_LOAD);
    for (offset, size) in loaded.clone().map(|segment| segment.file_range(endian)) {
        if offset.checked_add(size).is_none_or(|end| end > length) {
            return Err(damaged("a segment reaches past the end"));
        }
    }

    let mut sections = Vec::new();
    let table = header.sections(endian, data)?;
    for section in table.iter() {
        if table.section_name(endian, section)? != b"muster" {
            continue;
        }
        let (address, bytes) = (section.sh_addr(endian).into(), section.data(endian, data)?);
        let offset: u64 = section.sh_offset(endian).into();
        let maps_it = |segment: &Elf::ProgramHeader| {
            let (start, size) = segment.file_range(endian);
            offset.checked_sub(start).is_some_and(|within| {
                within + bytes.len() as u64 <= size
                    && within.checked_add(segment.p_vaddr(endian).into()) == Some(address)
            })
        };
        if role != Role::Object && !bytes.is_empty() && !loaded.clone().any(maps_it) {
            return Err(damaged("no segment holds its records"));
        }
        sections.push(Section::new(address, bytes));
    }
    // gcc leaves the ordinary sections of such an object empty.
    let is_intermediate = |name: &[u8]| name.starts_with(b".gnu.lto_muster_record_");
    if sections.is_empty()
        && table
            .iter()
            .any(|section| table.section_name(endian, section).is_ok_and(is_intermediate))
    {
        return Err(Error::Opaque);
    }
    Ok(Binary::new(role, machine(header, endian), sections))
}

fn damaged(cause: &str) -> Error {
    Error::Damaged(cause.into())
}

fn role<Elf: FileHeader>(
    header: &Elf,
    segments: &[Elf::ProgramHeader],
    data: Data<'_>,
) -> Result<Role, Error> {
    let endian = header.endian()?;
    match header.e_type(endian) {
        elf::ET_REL => return Ok(Role::Object),
        elf::ET_EXEC => return Ok(Role::Program),
        elf::ET_DYN if header.e_entry(endian).into() == 0 => return Ok(Role::SharedLibrary),
        elf::ET_DYN => {}
        _ => return Err(Error::NotBinary),
    }
    // A position-independent program has the type of a library.
    for segment in segments {
        let is_pie = |entry: &Elf::Dyn| {
            entry.tag(endian) == elf::DT_FLAGS_1 && entry.val(endian) & elf::DF_1_PIE.0 != 0
        };
        let dynamic = segment.dynamic(endian, data)?.unwrap_or_default();
        if segment.p_type(endian) == elf::PT_INTERP || dynamic.iter().any(is_pie) {
            return Ok(Role::Program);
        }
    }
    Ok(Role::SharedLibrary)
}

fn machine<Elf: FileHeader>(header: &Elf, endian: Elf::Endian) -> Machine {
    let architecture = match (header.e_machine(endian), header.is_class_64()) {
        (elf::EM_X86_64, _) => "x86_64",
        (elf::EM_386, _) => "x86",
        (elf::EM_AARCH64, _) => "aarch64",
        (elf::EM_ARM, _) => "arm",
        (elf::EM_RISCV, true) => "riscv64",
        (elf::EM_RISCV, false) => "riscv32",
        (elf::EM_PPC64, _) => "powerpc64",
        (elf::EM_PPC, _) => "powerpc",
        (elf::EM_LOONGARCH, true) => "loongarch64",
        (elf::EM_S390, true) => "s390x",
        _ => "unknown",
    };
    let bits = if header.is_class_64() { 64 } else { 32 };
    Machine { format: Format::Elf, architecture, bits, is_big_endian: header.is_big_endian() }
}
