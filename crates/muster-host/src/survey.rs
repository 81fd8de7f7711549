//! Finds and describes modules, and runs none of them.

use std::collections::HashSet;
use std::env::consts::DLL_EXTENSION;

use std::path::{Path, PathBuf};

use std::{fs, io};

use muster_plan::{Catalogue, Module};
use muster_record::{Form, Record};
use muster_scan::{Binary, Machine};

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

/// The modules in the files and folders of `sources`, in that order. It runs none of them, and does
/// not check that they fit together, as [`check`](crate::check) does.
///
/// # Errors
///
/// If a file cannot be read, or is damaged.
pub fn describe(sources: impl Into<Sources>) -> Result<Vec<Module>, Error> {
    let (sources, mut errors, mut found) = (sources.into(), Vec::new(), Vec::new());
    let mut take = |all: Vec<Described>| {
        found.extend(all.into_iter().map(|it| it.module).filter(|it| sources.takes(it)))
    };
    if sources.linked {
        take(linked_modules(&mut Catalogue::default())?);
    }
    let read = |Candidate { path, .. }: &Candidate, catalogue: &mut Catalogue| {
        modules_in(best_fit(&muster_scan::scan(path)?), path, catalogue)
    };
    for modules in read_each(candidates(&sources, &mut errors), read) {
        modules.map_or_else(|error| errors.push(error), &mut take);
    }
    Error::unless_empty(errors).map(|()| found)
}

/// The outcome for each file, in order.
pub(crate) fn read_each<T>(
    files: Vec<Candidate>,
    read: impl Fn(&Candidate, &mut Catalogue) -> Result<T, FileFault>,
) -> impl Iterator<Item = Result<T, Error>> {
    let mut catalogue = Catalogue::default();
    files
        .into_iter()
        .map(move |file| read(&file, &mut catalogue).map_err(|fault| fault.at(&file.path)))
}

/// Refuses a library whose panics would end the program, unless that is allowed.
pub(crate) fn check_unwinds(module: &Module, sources: &Sources) -> Result<(), FileFault> {
    let is_refused = module.aborts && !sources.allows_abort && sources.takes(module);
    if is_refused { Err(FileFault::Aborts(module.name.clone())) } else { Ok(()) }
}

/// The folder of a binary, or else of this program, whatever the current folder becomes.
pub(crate) fn folder_of(binary: Option<&Path>) -> PathBuf {
    let path = binary.map_or_else(std::env::current_exe, std::path::absolute).unwrap_or_default();
    path.parent().map(Into::into).unwrap_or_default()
}

/// The resources of a module that are not in `folder`.
pub(crate) fn missing_resources(module: &Module, folder: &Path) -> impl Iterator<Item = Error> {
    let paths = module.resources.iter().map(|resource| folder.join(resource));
    paths
        .filter(|path| !path.exists())
        .map(move |path| Error::NoResource { module: module.into(), path })
}

/// The files of `sources`, each once. A folder's are sorted, so that the start order is stable.
pub(crate) fn candidates(sources: &Sources, errors: &mut Vec<Error>) -> Vec<Candidate> {
    let (mut candidates, mut seen) = (Vec::new(), HashSet::new());
    for &(ref path, is_named) in &sources.paths {
        let files = match path.is_dir() {
            true => libraries_in(path),
            false => {
                Ok(vec![(Candidate { path: path.clone(), is_named }, path.canonicalize().ok())])
            }
        };
        match files {
            Ok(files) => candidates.extend(files.into_iter().filter_map(|(file, real)| {
                real.is_none_or(|real| seen.insert(real)).then_some(file)
            })),
            Err(cause) => errors.push(FileFault::Scan(cause.into()).at(path)),
        }
    }
    candidates
}

/// Each with its real path. Only a link needs the system to be asked for that.
fn libraries_in(folder: &Path) -> io::Result<Vec<(Candidate, Option<PathBuf>)>> {
    let (mut files, real_folder) = (Vec::new(), folder.canonicalize()?);
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (path, name, kind) = (entry.path(), entry.file_name(), entry.file_type()?);
        // Editors, copiers and macOS keep their own files under names that begin with a dot.
        let is_hidden = name.as_encoded_bytes().starts_with(b".");
        let is_library = path.extension().is_some_and(|it| it.eq_ignore_ascii_case(DLL_EXTENSION));
        if is_hidden || !is_library || kind.is_dir() || kind.is_symlink() && path.is_dir() {
            continue;
        }
        let real =
            if kind.is_symlink() { path.canonicalize().ok() } else { Some(real_folder.join(name)) };
        files.push((Candidate { path, is_named: false }, real));
    }
    files.sort_by(|left, right| left.0.path.as_os_str().cmp(right.0.path.as_os_str()));
    Ok(files)
}

/// The modules that are linked into this program.
pub(crate) fn linked_modules(catalogue: &mut Catalogue) -> Result<Vec<Described>, Error> {
    locate(muster::raw::linked_records(), "the program", catalogue).map_err(Error::Linked)
}

/// Of the binaries in one file, the one for this machine, or else the first.
pub(crate) fn best_fit(binaries: &[Binary]) -> &Binary {
    &binaries[best_position(binaries)]
}

pub(crate) fn best_position(binaries: &[Binary]) -> usize {
    binaries.iter().position(|binary| binary.machine == Machine::CURRENT).unwrap_or(0)
}

/// The modules of a file, with addresses counted from its load address.
pub(crate) fn modules_in(
    binary: &Binary,
    path: &Path,
    catalogue: &mut Catalogue,
) -> Result<Vec<Described>, FileFault> {
    let mut modules = Vec::new();
    for section in &binary.sections {
        for Described { module, reference } in
            locate(section.records(), &path.to_string_lossy(), catalogue)?
        {
            let offset = reference - section.bytes.as_ptr().addr();
            modules.push(Described {
                module,
                reference: offset.wrapping_add(section.address as usize),
            });
        }
    }
    Ok(modules)
}

fn locate<'a>(
    records: impl Iterator<Item = Result<Record<'a>, muster_record::Error>>,
    origin: &str,
    catalogue: &mut Catalogue,
) -> Result<Vec<Described>, muster_record::Error> {
    let locate_one = |(module, record): (Module, Record<'_>)| {
        let references = record.references()?;
        if record.form() != Form::POINTER || references.is_empty() {
            return Err(muster_record::Error::Unknown(record.form().0));
        }
        Ok(Described { module, reference: references.as_ptr().expose_provenance() })
    };
    Module::read_all(records, origin, catalogue)?.into_iter().map(locate_one).collect()
}
