//! The application's use of its modules: calls, parameters and collections.

use std::fmt;
use std::sync::Arc;

use muster::collection::Joined;
use muster::raw::Joinable;
use muster::{Import, Interface};
use muster_plan::Value;

use crate::link::Link;
use crate::services::read_interface;
use crate::{Error, Host, marshal};

impl Host {
    /// Connects the application to the module that exports an interface: `import::<dyn Counter>()`.
    ///
    /// Keep the result: it follows reloads, and calling it is far quicker than getting it.
    ///
    /// # Errors
    ///
    /// If there is not exactly one fitting provider.
    pub fn import<I: ?Sized + Interface>(&self) -> Result<Import<I>, Error> {
        // SAFETY: the link is made for `I`.
        self.directory.import(read_interface(I::SCHEMA)?, None).map(|link| unsafe { typed(&link) })
    }

    /// The same, from the module of this name.
    ///
    /// # Errors
    ///
    /// If that module does not export a fitting version.
    pub fn import_from<I: ?Sized + Interface>(&self, module: &str) -> Result<Import<I>, Error> {
        self.directory.find(module)?;
        let link = self.directory.import(read_interface(I::SCHEMA)?, Some(module))?;
        // SAFETY: the link was made for `I`.
        Ok(unsafe { typed(&link) })
    }

    /// An import from each module that now exports a fitting version, sorted by name.
    ///
    /// # Errors
    ///
    /// If the types of one differ.
    pub fn providers<I: ?Sized + Interface>(&self) -> Result<Vec<Import<I>>, Error> {
        let links =
            self.directory.providers(&self.directory.application, &read_interface(I::SCHEMA)?);
        // SAFETY: the links were made for `I`.
        links.into_iter().map(|link| Ok(unsafe { typed(&link?) })).collect()
    }

    /// Calls a method by name, with arguments and value as JSON in the shapes that serde gives
    /// them. A method that returns `()` gives `None`. An async method is waited for.
    ///
    /// `interface@module` chooses among several providers.
    ///
    /// # Errors
    ///
    /// If there is no such method, if an argument does not fit, or if the call fails.
    pub fn call(
        &self,
        interface: &str,
        method: &str,
        arguments: &[serde_json::Value],
    ) -> Result<Option<serde_json::Value>, Error> {
        let (interface, from) =
            interface.split_once('@').map_or((interface, None), |(it, from)| (it, Some(from)));
        let modules = match from {
            Some(module) => vec![self.directory.find(module)?.module()],
            None => self.modules(),
        };
        let exports = modules.iter().flat_map(|module| &module.exports);
        // Of several versions take the oldest, which every provider that could be meant satisfies.
        let named = exports.clone().filter(|export| export.name == interface);
        let Some(export) = named.min_by_key(|export| &export.version) else {
            return Err(Error::unknown("interface", interface, exports.map(|export| &export.name)));
        };
        marshal::call(&*self.directory.import(export.clone(), from)?, method, arguments)
    }

    /// The value of a parameter, named as `module.parameter`.
    ///
    /// # Errors
    ///
    /// If there is no such parameter, or it is not public.
    pub fn get(&self, param: &str) -> Result<Value, Error> {
        let (node, name) = self.directory.param("", param, false)?;
        node.params.get(name)
    }

    /// Sets a parameter, named as `module.parameter`, to what `value` spells.
    ///
    /// # Errors
    ///
    /// If there is no such parameter or it is not public, if the value is not of its type and in
    /// its range, or if its hook refuses.
    pub fn set(&self, param: &str, value: impl fmt::Display) -> Result<(), Error> {
        let (node, name) = self.directory.param("", param, true)?;
        node.set(name, Some(&value.to_string())).map(drop)
    }

    /// A named collection as it is now, with the entries of the program and of every library that
    /// has a running module. Asking again is cheap until modules are loaded, reloaded or unloaded.
    ///
    /// # Errors
    ///
    /// If the collection has no name.
    pub fn collection<C: Joinable>(
        &self,
        collection: &'static C,
    ) -> Result<Arc<Joined<C::Element>>, Error> {
        self.collections.lock().get(collection)
    }
}

/// # Safety
///
/// The link was made for `I::SCHEMA`.
unsafe fn typed<I: ?Sized + Interface>(link: &Arc<Link>) -> Import<I> {
    // SAFETY: the link is alive, and the caller vouches for its interface.
    unsafe { muster::raw::import_from(Arc::as_ptr(link).cast()) }
}
