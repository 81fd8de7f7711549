//! Reads Muster's records out of a binary without running it.
//!
//! Only the file's headers and the one section are read. The file is never mapped, so one that
//! changes meanwhile gives an error and not a crash.

#![forbid(unsafe_code)]

mod elf;
mod machine;

use std::fs::File;
use std::io;
use std::path::Path;

pub use machine::Machine;
use muster_record::Records;
use object::elf::{FileHeader32, FileHeader64};
use object::{FileKind, ReadCache};

/// What a file is, and the records in it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Binary {
    /// What it is for.
    pub role: Role,
    /// What it runs on.
    pub machine: Machine,
    /// Its sections of records. A linked file has at most one.
    pub sections: Vec<Section>,
}

/// What a binary is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// It is run.
    Program,
    /// It is loaded into a program.
    SharedLibrary,
    /// It has yet to be linked.
    Object,
}

/// A section of records.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Section {
    /// Where it lies once the file is loaded, counted from the load address.
    pub address: u64,
    /// Its bytes, with references not yet relocated.
    pub bytes: Vec<u8>,
}

impl Section {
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
    /// It begins as a binary, but its headers do not hold together.
    #[error("it is damaged or only partly written ({0}); build or copy it again")]
    Damaged(String),
}

impl From<object::Error> for Error {
    fn from(cause: object::Error) -> Self {
        Self::Damaged(cause.to_string())
    }
}

/// Reads the records of the file at `path`.
///
/// # Errors
///
/// If it cannot be read, is no binary or is damaged. A binary with no records is not an error.
pub fn scan(path: &Path) -> Result<Binary, Error> {
    // Opening a pipe would wait for a writer.
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(Error::NotFile);
    }
    if metadata.len() == 0 {
        return Err(Error::Damaged("it is empty".into()));
    }
    let data = &ReadCache::new(File::open(path)?);
    match FileKind::parse(data) {
        Ok(FileKind::Elf32) => elf::scan::<FileHeader32<_>>(data),
        Ok(FileKind::Elf64) => elf::scan::<FileHeader64<_>>(data),
        _ => Err(Error::NotBinary),
    }
}
