//! Named collections, with the entries of the loaded libraries.

use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;

use muster::collection::Joined;
use muster::raw::Joinable;

use crate::Error;
use crate::library::Library;

/// The libraries as of the last whole change, and each collection that has been asked for since.
#[derive(Default)]
pub(crate) struct Collections {
    libraries: Vec<Arc<Library>>,
    by_address: HashMap<usize, Arc<dyn Any + Send + Sync>>,
}

impl Collections {
    pub(crate) fn new(libraries: Vec<Arc<Library>>) -> Self {
        Self { libraries, by_address: HashMap::new() }
    }

    pub(crate) fn get<C: Joinable>(
        &mut self,
        collection: &'static C,
    ) -> Result<Arc<Joined<C::Element>>, Error> {
        let address = std::ptr::from_ref(collection).addr();
        if let Some(known) =
            self.by_address.get(&address).and_then(|any| any.clone().downcast().ok())
        {
            return Ok(known);
        }
        let mut records = self.libraries.iter().flat_map(|library| library.records());
        // SAFETY: the libraries are trusted, and are never unmapped.
        let joined = Arc::new(unsafe { collection.join(&mut records) }.map_err(Error::Unnamed)?);
        self.by_address.insert(address, joined.clone());
        Ok(joined)
    }
}
