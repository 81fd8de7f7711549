//! Private copies of shared libraries, and opening them.
//!
//! A mapped file that is overwritten crashes the program, and a path that was opened before gives
//! the old code back. So the host checks and opens a copy that only it knows of.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
use muster_scan::{Machine, Role};
use tempfile::TempPath;

use crate::FileFault;
use crate::survey::{self, Candidate, Described};

/// A checked copy of a library. The file stays while this does, since backtraces and debuggers
/// read it.
pub(crate) struct PrivateCopy {
    pub(crate) original: PathBuf,
    copy: TempPath,
}

impl PrivateCopy {
    /// Copies a file and describes the copy's modules. A file that was found in a folder and
    /// holds none gives nothing.
    pub(crate) fn new(file: &Candidate) -> Result<Option<(Self, Vec<Described>)>, FileFault> {
        // Looking first spares the copy of what is no module.
        if loadable_modules(&file.path, &file.path)?.is_empty() {
            return if file.is_named { Err(FileFault::NoModules) } else { Ok(None) };
        }
        let mut source = File::open(&file.path).map_err(muster_scan::Error::Io)?;
        let folder = std::env::temp_dir();
        let copy = copy_into(&folder, &mut source, &file.path)
            .map_err(|cause| FileFault::Copy { folder, cause })?;
        let modules = loadable_modules(&copy, &file.path)?;
        if modules.is_empty() {
            return Err(FileFault::NoModules);
        }
        Ok(Some((Self { original: file.path.clone(), copy }, modules)))
    }

    /// Maps the library for good, and gives its load address. It is never unmapped, since safe
    /// code may have left threads or destructors behind.
    ///
    /// # Safety
    ///
    /// The library's constructors run, so it must be trusted.
    pub(crate) unsafe fn open(&self) -> Result<usize, FileFault> {
        // SAFETY: the caller trusts the library.
        let library = unsafe { Library::open(Some(&*self.copy), RTLD_NOW | RTLD_LOCAL) };
        let handle = library.map_err(|error| self.open_fault(&error))?.into_raw();
        // The load address is the first member of `struct link_map`.
        let mut link_map: *const usize = std::ptr::null();
        // SAFETY: the handle is open, and this request writes one pointer, which stays valid.
        unsafe {
            if libc::dlinfo(handle, libc::RTLD_DI_LINKMAP, (&raw mut link_map).cast()) != 0 {
                return Err(FileFault::Open("it has no load address".into()));
            }
            Ok(*link_map)
        }
    }

    fn open_fault(&self, error: &dyn std::error::Error) -> FileFault {
        let cause = error.source().unwrap_or(error).to_string();
        FileFault::Open(cause.replace(&format!("{}: ", self.copy.display()), ""))
    }
}

fn loadable_modules(path: &Path, original: &Path) -> Result<Vec<Described>, FileFault> {
    let binaries = muster_scan::scan(path)?;
    let binary = survey::best_fit(&binaries);
    if binary.role != Role::SharedLibrary {
        return Err(FileFault::NotLibrary);
    }
    let modules = survey::modules_in(binary, original)?;
    if !modules.is_empty() && binary.machine != Machine::CURRENT {
        return Err(FileFault::WrongMachine(binary.machine));
    }
    Ok(modules)
}

fn copy_into(folder: &Path, source: &mut File, original: &Path) -> io::Result<TempPath> {
    // The loader remembers the names of deleted copies too, so no name may come twice.
    static COPIES: AtomicU64 = AtomicU64::new(0);
    let prefix = format!("muster-{}-", COPIES.fetch_add(1, Ordering::Relaxed));
    let suffix = format!("-{:.50}", original.file_name().unwrap_or_default().to_string_lossy());
    let mut copy = tempfile::Builder::new().prefix(&prefix).suffix(&suffix).tempfile_in(folder)?;
    io::copy(source, copy.as_file_mut())?;
    Ok(copy.into_temp_path())
}
