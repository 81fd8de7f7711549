//! The steps of a load that run no module: copy, describe, and then open.

use std::sync::Arc;

use muster_plan::Module;

use crate::instance::Edition;
use crate::library::PrivateCopy;
use crate::survey::{self, Described};
use crate::{Error, Sources};

/// Checked modules whose code has not been opened.
pub(crate) struct Staged(Vec<Origin>);

/// The program, or one library.
struct Origin {
    file: Option<Arc<PrivateCopy>>,
    modules: Vec<(Arc<Module>, usize)>,
}

impl Origin {
    fn new(file: Option<PrivateCopy>, modules: Vec<Described>) -> Self {
        let modules = modules.into_iter().map(|found| (Arc::new(found.module), found.reference));
        Self { file: file.map(Arc::new), modules: modules.collect() }
    }
}

impl Staged {
    /// # Safety
    ///
    /// Every library in `sources` is trusted: the result lets its code run.
    pub(crate) unsafe fn new(sources: &Sources) -> Result<Self, Error> {
        let (mut origins, mut errors) = (Vec::new(), Vec::new());
        if sources.linked {
            origins.push(Origin::new(None, survey::linked_modules()?));
        }
        for file in survey::candidates(sources, &mut errors) {
            match PrivateCopy::new(&file) {
                Ok(found) => {
                    origins.extend(found.map(|(copy, modules)| Origin::new(Some(copy), modules)))
                }
                Err(fault) => errors.push(fault.at(&file.path)),
            }
        }
        Error::unless_empty(errors).map(|()| Self(origins))
    }

    pub(super) fn modules(&self) -> impl Iterator<Item = &Arc<Module>> {
        self.0.iter().flat_map(|origin| &origin.modules).map(|(module, _)| module)
    }

    /// An edition for each of [`modules`](Self::modules), in that order.
    pub(super) fn open(&self) -> Result<Vec<Edition>, Error> {
        let mut editions = Vec::new();
        for Origin { file, modules } in &self.0 {
            let base = match file {
                // SAFETY: `new` requires trusted libraries.
                Some(file) => unsafe { file.open() }.map_err(|fault| fault.at(&file.original))?,
                None => 0,
            };
            editions.extend(modules.iter().map(|(module, reference)| {
                // SAFETY: the module and its address were read from the file that is now mapped.
                unsafe { Edition::new(module.clone(), base.wrapping_add(*reference), file.clone()) }
            }));
        }
        Ok(editions)
    }
}
