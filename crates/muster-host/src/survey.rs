//! Finds and describes modules, and runs none of them.

use std::collections::HashSet;
use std::env::consts::DLL_EXTENSION;
use std::path::{Path, PathBuf};
use std::{fs, io};

use muster_plan::Module;
use muster_record::{Form, Record};
use muster_scan::{Binary, Machine, Role};

use crate::{Error, FileFault, Sources};

/// A file to look at.
pub(crate) struct Candidate {
    pub(crate) path: PathBuf,
    /// Whether the caller named it, and not just its folder.
    pub(crate) is_named: bool,
}

/// A module, and the address of its record's pointer to its code.
pub(crate) struct Described {
    pub(crate) module: Module,
    pub(crate) reference: usize,
}

/// The files of `sources`, each once. A folder's are sorted, so that the start order is stable.
pub(crate) fn candidates(sources: &Sources, errors: &mut Vec<Error>) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for &(ref path, is_named) in &sources.paths {
        if !path.is_dir() {
            candidates.push(Candidate { path: path.clone(), is_named });
            continue;
        }
        match libraries_in(path) {
            Ok(paths) => {
                candidates.extend(paths.into_iter().map(|path| Candidate { path, is_named: false }))
            }
            Err(cause) => errors.push(FileFault::Scan(cause.into()).at(path)),
        }
    }
    let mut seen = HashSet::new();
    candidates.retain(|file| file.path.canonicalize().map_or(true, |real| seen.insert(real)));
    candidates
}

fn libraries_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        // Editors, copiers and macOS keep their own files under names that begin with a dot.
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        let path = entry.path();
        if !is_hidden && path.extension() == Some(DLL_EXTENSION.as_ref()) && !path.is_dir() {
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths)
}

/// The modules that are linked into this program.
pub(crate) fn linked_modules() -> Result<Vec<Described>, Error> {
    describe(muster::raw::linked_records(), "the program").map_err(Error::Linked)
}

/// Of the binaries in one file, the one for this machine, or else the first.
pub(crate) fn best_fit(binaries: &[Binary]) -> &Binary {
    binaries.iter().find(|binary| binary.machine == Machine::CURRENT).unwrap_or(&binaries[0])
}

/// The modules of a file, with addresses counted from its load address.
pub(crate) fn modules_in(binary: &Binary, path: &Path) -> Result<Vec<Described>, FileFault> {
    let mut modules = Vec::new();
    for section in &binary.sections {
        for Described { module, reference } in describe(section.records(), &path.to_string_lossy())?
        {
            if module.aborts && binary.role == Role::SharedLibrary {
                return Err(FileFault::Aborts(module.name));
            }
            let offset = reference - section.bytes.as_ptr().addr();
            modules.push(Described {
                module,
                reference: offset.wrapping_add(section.address as usize),
            });
        }
    }
    Ok(modules)
}

fn describe<'a>(
    records: impl Iterator<Item = Result<Record<'a>, muster_record::Error>>,
    origin: &str,
) -> Result<Vec<Described>, muster_record::Error> {
    let locate = |(module, record): (Module, Record<'_>)| {
        let references = record.references()?;
        if record.form() != Form::POINTER || references.is_empty() {
            return Err(muster_record::Error::Unknown(record.form().0));
        }
        Ok(Described { module, reference: references.as_ptr().expose_provenance() })
    };
    Module::read_all(records, origin)?.into_iter().map(locate).collect()
}
