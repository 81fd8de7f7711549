//! The steps of a load that run no module: copy, describe, and then open.

use std::path::Path;
use std::sync::Arc;

use muster_plan::{Catalogue, Module};

use crate::instance::{Code, Home};
use crate::library::{self, Library, PrivateCopy};
use crate::survey::{self, Described};
use crate::{Error, Sources};

/// Checked modules whose code has not been opened.
#[derive(Default)]
pub(crate) struct Staged {
    pub(super) modules: Vec<Arc<Module>>,
    /// Where each of those is.
    addresses: Vec<Address>,
    origins: Vec<Origin>,
    /// The modules that a filter has left out.
    pub(super) passed_over: Vec<Arc<Module>>,
    /// The files that cannot be loaded.
    pub(super) errors: Vec<Error>,
}

enum Address {
    Record { origin: usize, reference: usize },
    Ready(Code),
}

/// The program, or one library.
struct Origin {
    file: Option<PrivateCopy>,
    folder: Arc<Path>,
    /// Once it has been tried: nothing if that failed.
    opened: Option<Option<Arc<Library>>>,
}

impl Staged {
    /// # Safety
    ///
    /// Every library in `sources` is trusted: the result lets its code run.
    pub(crate) unsafe fn new(sources: &Sources) -> Result<Self, Error> {
        let mut staged = Self::default();
        if sources.linked {
            staged.add(None, survey::linked_modules(&mut Catalogue::default())?, sources);
        }
        let files = survey::candidates(sources, &mut staged.errors);
        for outcome in
            survey::read_each(files, |file, known| PrivateCopy::new(file, sources, known))
        {
            match outcome {
                Ok((Some(copy), modules)) => staged.add(Some(copy), modules, sources),
                Ok((None, modules)) => {
                    staged.passed_over.extend(modules.into_iter().map(|it| it.module.into()))
                }
                Err(error) => staged.errors.push(error),
            }
        }
        Ok(staged)
    }

    pub(crate) fn ready(code: Code) -> Self {
        Self {
            modules: vec![code.declared.clone()],
            addresses: vec![Address::Ready(code)],
            ..Self::default()
        }
    }

    fn add(&mut self, file: Option<PrivateCopy>, modules: Vec<Described>, sources: &Sources) {
        for Described { module, reference } in modules {
            if sources.takes(&module) {
                self.modules.push(module.into());
                self.addresses.push(Address::Record { origin: self.origins.len(), reference });
            } else {
                self.passed_over.push(module.into());
            }
        }
        let folder = survey::folder_of(file.as_ref().map(|file| &*file.original)).into();
        self.origins.push(Origin { file, folder, opened: None });
    }

    pub(super) fn folder(&self, module: usize) -> &Path {
        match &self.addresses[module] {
            Address::Record { origin, .. } => &self.origins[*origin].folder,
            Address::Ready(code) => &code.folder,
        }
    }

    pub(super) fn file(&self, module: usize) -> Option<&PrivateCopy> {
        let Address::Record { origin, .. } = self.addresses[module] else { return None };
        self.origins[origin].file.as_ref()
    }

    /// Opens a module's library, unless it is open. Only the first failure has its reason.
    pub(super) fn open(&mut self, module: usize) -> Result<Code, Option<Error>> {
        let (origin, reference) = match &self.addresses[module] {
            Address::Record { origin, reference } => (&mut self.origins[*origin], *reference),
            Address::Ready(code) => return Ok(code.clone()),
        };
        if let (Some(file), None) = (&origin.file, &origin.opened) {
            // SAFETY: `new` requires trusted libraries.
            let opened = unsafe { file.open() };
            origin.opened = Some(opened.as_ref().ok().cloned());
            opened.map_err(|fault| fault.at(&file.original))?;
        }
        let (base, home) = match &origin.opened {
            Some(Some(library)) => (library.base(), Home::Library(library.clone())),
            Some(None) => return Err(None),
            None => (0, Home::Program),
        };
        // SAFETY: the module and its address were read from the binary that is now mapped.
        Ok(unsafe {
            Code::new(
                self.modules[module].clone(),
                library::code_at(base, reference),
                home,
                origin.folder.clone(),
            )
        })
    }
}
