//! Private copies of shared libraries, and opening them.
//!
//! A mapped file that is overwritten crashes the program, and a path that was opened before gives
//! the old code back. So the host checks and opens a copy that only it knows of.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(any(unix, windows)), path = "unsupported.rs")]
mod system;
#[cfg(any(unix, windows))]
mod temporary;

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::{ptr, slice};

use muster::raw;
use muster_plan::Catalogue;
use muster_record::{Kind, Record, Records};
use muster_scan::{Binary, Machine, Role};

use crate::runtime::Runtime;
use crate::survey::{self, Candidate, Described};
use crate::{FileFault, Sources, logging};

/// A checked copy of a library.
pub(crate) struct PrivateCopy {
    pub(crate) original: PathBuf,
    pub(crate) binary: Binary,
    /// The address of each module's pointer to its code, counted from the load address.
    references: Vec<usize>,
    file: Arc<system::Copy>,
}

/// A library that is mapped for good: safe code may have left threads or destructors behind.
pub(crate) struct Library {
    pub(crate) origin: String,
    /// Whether it and the program use the system's allocator.
    pub(crate) shares_heap: bool,
    pub(crate) runtime: &'static Runtime,
    base: usize,
    sections: Vec<&'static [u8]>,
    /// The file stays while its modules run, since backtraces and debuggers read it.
    _file: Arc<system::Copy>,
}

impl PrivateCopy {
    /// Describes a file's modules, and copies it if `sources` takes any of them.
    pub(crate) fn new(
        file: &Candidate,
        sources: &Sources,
        catalogue: &mut Catalogue,
    ) -> Result<(Option<Self>, Vec<Described>), FileFault> {
        // Looking first spares the copy of what is no module.
        let (seen, modules) = read(&file.path, &file.path, sources, catalogue)?;
        if modules.is_empty() && file.is_named {
            return Err(FileFault::NoModules);
        } else if modules.is_empty()
            && seen.records().flatten().any(|it| it.kind() == Kind::NAMED_ENTRY)
        {
            let path = file.path.display();
            logging::warning(format_args!(
                "{path} is passed over with its entries; put a module in it"
            ));
        }
        if !modules.iter().any(|found| sources.takes(&found.module)) {
            return Ok((None, modules));
        }
        let copy = system::copy(&file.path)?;
        let (binary, modules) = read(&copy, &file.path, sources, catalogue)?;
        if modules.is_empty() {
            return Err(FileFault::NoModules);
        }
        let references = modules.iter().map(|found| found.reference).collect();
        Ok((
            Some(Self { original: file.path.clone(), binary, references, file: Arc::new(copy) }),
            modules,
        ))
    }

    /// # Safety
    ///
    /// The library's constructors run, so it must be trusted.
    pub(crate) unsafe fn open(&self) -> Result<Arc<Library>, FileFault> {
        static USES_SYSTEM_ALLOCATOR: LazyLock<bool> = LazyLock::new(raw::uses_system_allocator);
        // SAFETY: the caller trusts the library. Its sections and references were read from the
        // file that is now mapped, and `attach` takes a runtime that is never freed.
        unsafe {
            let base = system::open(&self.file)?;
            let sections = self.binary.sections.iter().map(|section| {
                let start =
                    ptr::with_exposed_provenance(base.wrapping_add(section.address as usize));
                slice::from_raw_parts(start, section.bytes.len())
            });
            let runtime: &Runtime = Box::leak(Box::new(Runtime::new()));
            let mut shares_heap = true;
            // The modules of one library may be in several languages, each with its own logger.
            let mut attached: Vec<raw::Function> = Vec::new();
            for &reference in &self.references {
                let attach = code_at(base, reference).attach;
                if !attached.iter().any(|&known| ptr::fn_addr_eq(known, attach)) {
                    let uses_it = raw::outcome::<bool>(|out| {
                        attach(ptr::null(), ptr::from_ref(runtime).cast(), out)
                    });
                    shares_heap &= uses_it.map_err(|(_, cause)| FileFault::Open(cause))?;
                    attached.push(attach);
                }
            }
            Ok(Arc::new(Library {
                origin: self.original.display().to_string(),
                shares_heap: shares_heap && *USES_SYSTEM_ALLOCATOR,
                runtime,
                base,
                sections: sections.collect(),
                _file: self.file.clone(),
            }))
        }
    }
}

impl Library {
    pub(crate) fn base(&self) -> usize {
        self.base
    }

    pub(crate) fn records(&self) -> impl Iterator<Item = Record<'static>> {
        self.sections.iter().flat_map(|section| Records::new(section)).flatten()
    }
}

/// # Safety
///
/// `reference` is that of a module's record, in the trusted binary that is mapped at `base`.
pub(crate) unsafe fn code_at(base: usize, reference: usize) -> &'static raw::Code {
    // SAFETY: a module's record points to its code, and a binary is never unmapped.
    unsafe { ptr::with_exposed_provenance::<&raw::Code>(base.wrapping_add(reference)).read() }
}

fn read(
    path: &Path,
    original: &Path,
    sources: &Sources,
    catalogue: &mut Catalogue,
) -> Result<(Binary, Vec<Described>), FileFault> {
    let mut binaries = muster_scan::scan(path)?;
    let binary = binaries.swap_remove(survey::best_position(&binaries));
    if binary.role != Role::SharedLibrary {
        return Err(FileFault::NotLibrary);
    }
    let modules = survey::modules_in(&binary, original, catalogue)?;
    if !modules.is_empty() && binary.machine != Machine::CURRENT {
        return Err(FileFault::WrongMachine(binary.machine));
    }
    modules.iter().try_for_each(|found| survey::check_unwinds(&found.module, sources))?;
    Ok((binary, modules))
}
