//! Opens a library with `LoadLibraryExW`.

use std::error::Error;
use std::path::Path;

use libloading::os::windows::{LOAD_LIBRARY_AS_DATAFILE, Library};

pub(super) use super::temporary::{Copy, copy};
use crate::FileFault;

/// Maps the library for good, and gives its load address, which is its handle.
///
/// # Safety
///
/// The library's constructors run, so it must be trusted.
pub(super) unsafe fn open(path: &Path) -> Result<usize, FileFault> {
    // SAFETY: the caller trusts the library.
    match unsafe { Library::new(path) } {
        Ok(library) => Ok(library.into_raw() as usize),
        Err(error) => Err(missing_dependency(path)
            .unwrap_or_else(|| FileFault::Open(error.source().unwrap_or(&error).to_string()))),
    }
}

/// Windows does not say which library it could not find.
fn missing_dependency(path: &Path) -> Option<FileFault> {
    let is_missing = |name: &String| {
        // SAFETY: a library that is loaded as data runs no code.
        Library::open_already_loaded(name).is_err()
            && unsafe { Library::load_with_flags(name, LOAD_LIBRARY_AS_DATAFILE) }.is_err()
    };
    muster_scan::imported_dlls(path).ok()?.into_iter().find(is_missing).map(FileFault::Dependency)
}
