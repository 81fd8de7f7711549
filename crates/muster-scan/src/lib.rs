//! Reads Muster's records out of a binary without running it.
//!
//! It reads ELF, PE, COFF, Mach-O and WebAssembly, linked or not, and static archives and universal
//! files of those. The file is never mapped, so one that changes meanwhile gives an error and not a
//! crash.

#![forbid(unsafe_code)]

mod container;
mod elf;
mod file;
mod machine;
mod pe_macho;
#[cfg(feature = "wasm")]
mod wasm;

use std::io;
use std::path::Path;

pub use machine::{Format, Machine};
use muster_record::{Record, Records};
use object::ReadCache;

use crate::file::Reader;

/// What a file is, and the records in it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Binary {
    /// What it is for.
    pub role: Role,
    /// What it runs on.
    pub machine: Machine,
    /// Its sections of records.
    pub sections: Vec<Section>,
    /// The members of an archive that hold only a compiler's intermediate code, for link-time
    /// optimisation. Their records cannot be seen.
    pub opaque_members: Vec<String>,
}

/// What a binary is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It is run.
    Program,
    /// It is loaded into a program.
    SharedLibrary,
    /// It has yet to be linked.
    Object,
    /// It holds objects, of which a linker takes those that it needs.
    Archive,
}

/// A section of records.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Section {
    /// Where it lies once the file is loaded, counted from the load address.
    pub address: u64,
    /// Its bytes, with references not yet relocated.
    pub bytes: Vec<u8>,
    /// The member that holds it, in an archive; otherwise empty.
    pub member: String,
}

impl Binary {
    fn new(role: Role, machine: Machine, sections: Vec<Section>) -> Self {
        Self { role, machine, sections, opaque_members: Vec::new() }
    }

    /// The records of all its sections.
    pub fn records(
        &self,
    ) -> impl Iterator<Item = Result<Record<'_>, muster_record::Error>> + Clone {
        self.sections.iter().flat_map(Section::records)
    }
}

impl Section {
    fn new(address: u64, bytes: &[u8]) -> Self {
        Self { address, bytes: bytes.to_vec(), member: String::new() }
    }

    /// Its records, in link order.
    pub fn records(&self) -> Records<'_> {
        Records::new(&self.bytes)
    }
}

/// Why a file could not be scanned.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system refused.
    #[error("it cannot be read: {0}")]
    Io(#[from] io::Error),
    /// It is a folder, a pipe or a device.
    #[error("it is not a regular file")]
    NotFile,
    /// It does not begin as any binary does.
    #[error("it is not a program or a library; name a file that the linker made")]
    NotBinary,
    /// It is an object for link-time optimisation.
    #[error(
        "it holds only a compiler's intermediate code; build it without link-time optimisation"
    )]
    Opaque,
    /// It is an archive that only names its members.
    #[error("it is a thin archive; name its object files instead")]
    Thin,
    /// It begins as a binary, but its headers do not hold together.
    #[error("it is damaged or only partly written ({0}); build or copy it again")]
    Damaged(String),
}

impl From<object::Error> for Error {
    fn from(cause: object::Error) -> Self {
        Self::Damaged(cause.to_string())
    }
}

/// The names of the libraries that the PE file at `path` imports from.
///
/// # Errors
///
/// If it cannot be read, or is damaged.
pub fn imported_dlls(path: &Path) -> Result<Vec<String>, Error> {
    let reader = Reader::open(path)?;
    let length = reader.length;
    pe_macho::imported_libraries(ReadCache::new(reader).range(0, length))
}

/// Reads the records of the file at `path`. A universal Mach-O file gives a binary for each of its
/// machines, and any other file gives one.
///
/// # Errors
///
/// If it cannot be read, is no binary or is damaged. A binary with no records is not an error.
pub fn scan(path: &Path) -> Result<Vec<Binary>, Error> {
    let reader = Reader::open(path)?;
    match reader.length {
        0 => Err(Error::Damaged("it is empty".into())),
        length => container::Part::whole(&ReadCache::new(reader), length).binaries(),
    }
}
