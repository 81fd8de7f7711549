//! Tells formats apart, and opens the files that hold other files.

use object::elf::{FileHeader32, FileHeader64};
use object::read::archive::ArchiveFile;
use object::read::macho::{FatArch, MachOFatFile};
use object::{FileKind, ReadCache, ReadCacheRange, ReadRef, macho};

use crate::file::Reader;
use crate::{Binary, Error, Machine, Role, Section, elf, pe_macho};

pub(crate) type Data<'a> = ReadCacheRange<'a, Reader>;

/// LLVM's bitcode, bare and as Apple wraps it.
const BITCODE: [&[u8]; 2] = [b"BC\xc0\xde", b"\xde\xc0\x17\x0b"];

/// A file, or a file within one.
#[derive(Clone, Copy)]
pub(crate) struct Part<'a> {
    file: &'a ReadCache<Reader>,
    offset: u64,
    size: u64,
}

impl<'a> Part<'a> {
    pub(crate) fn whole(file: &'a ReadCache<Reader>, size: u64) -> Self {
        Self { file, offset: 0, size }
    }

    pub(crate) fn binaries(self) -> Result<Vec<Binary>, Error> {
        self.slices()?.into_iter().map(Self::archive_or_binary).collect()
    }

    /// The part for each machine of a universal file; of any other, itself.
    fn slices(self) -> Result<Vec<Self>, Error> {
        match FileKind::parse(self.data()) {
            Ok(FileKind::MachOFat32) => self.universal::<macho::FatArch32>(),
            Ok(FileKind::MachOFat64) => self.universal::<macho::FatArch64>(),
            _ => Ok(vec![self]),
        }
    }

    fn data(self) -> Data<'a> {
        self.file.range(self.offset, self.size)
    }

    fn within(self, (offset, size): (u64, u64)) -> Result<Self, Error> {
        match offset.checked_add(size) {
            Some(end) if end <= self.size => {
                Ok(Self { offset: self.offset + offset, size, ..self })
            }
            _ => Err(Error::Damaged("a part of it reaches past the end".into())),
        }
    }

    fn universal<Arch: FatArch>(self) -> Result<Vec<Self>, Error> {
        let slices = MachOFatFile::<Arch>::parse(self.data())?.arches();
        // Java's class files begin with the same bytes, and then have a larger number.
        if !(1..45).contains(&slices.len()) {
            return Err(Error::NotBinary);
        }
        slices.iter().map(|slice| self.within(slice.file_range())).collect()
    }

    fn archive_or_binary(self) -> Result<Binary, Error> {
        let Ok(magic) = self.data().read_bytes_at(0, 8) else { return Err(Error::NotBinary) };
        match magic {
            b"!<arch>\n" => self.archive(),
            b"!<thin>\n" => Err(Error::Thin),
            _ => self.binary(),
        }
    }

    fn archive(self) -> Result<Binary, Error> {
        let mut archive = Binary::new(Role::Archive, Machine::UNKNOWN, Vec::new());
        for member in ArchiveFile::parse(self.data())?.members() {
            let member = member?;
            let name = String::from_utf8_lossy(member.name());
            // One machine of a universal member stands for the rest.
            match self.within(member.file_range())?.slices().and_then(|slices| slices[0].binary()) {
                Ok(object) => {
                    archive.machine = object.machine;
                    let named = |section| Section { member: name.to_string(), ..section };
                    archive.sections.extend(object.sections.into_iter().map(named));
                }
                Err(Error::Opaque) => archive.opaque_members.push(name.into()),
                // Import stubs and compilers' notes lie among the objects.
                Err(Error::NotBinary) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(archive)
    }

    fn binary(self) -> Result<Binary, Error> {
        use FileKind::{Coff, CoffBig, Elf32, Elf64, MachO32, MachO64, Pe32, Pe64};
        let data = self.data();
        match (FileKind::parse(data), data.read_bytes_at(0, 4).unwrap_or_default()) {
            (Ok(Elf32), _) => elf::scan::<FileHeader32<_>>(data),
            (Ok(Elf64), _) => elf::scan::<FileHeader64<_>>(data),
            (Ok(Coff | CoffBig | Pe32 | Pe64 | MachO32 | MachO64), _) => pe_macho::scan(data),
            #[cfg(feature = "wasm")]
            (_, b"\0asm") => crate::wasm::scan(data),
            (_, magic) if BITCODE.contains(&magic) => Err(Error::Opaque),
            _ => Err(Error::NotBinary),
        }
    }
}
