//! What a module can ask of its host.

use core::any::Any;
use core::fmt;
use core::str::FromStr;
use core::sync::atomic::Ordering;
use std::format;
use std::path::{Path, PathBuf};
use std::string::{String, ToString};
use std::sync::Arc;
use std::vec::Vec;

use log::Level;

use super::raw::{Buffer, Handle, Link, Request, Services, Span, outcome};
use crate::{Error, Import, Interface, Result};

/// A module's way to its host, given to its `start`. Clones are cheap, and may go to any thread.
#[derive(Clone)]
pub struct Context(Backing);

#[derive(Clone)]
enum Backing {
    Host(Handle<Services>),
    Fake { name: Arc<str>, imports: Vec<Arc<dyn Any + Send + Sync>> },
}

impl Context {
    /// # Safety
    ///
    /// `services` is a live object of a host.
    pub(super) unsafe fn new(services: *const Services) -> Self {
        // SAFETY: it begins with a `Shared`.
        Self(Backing::Host(unsafe { Handle::retain(services) }))
    }

    /// A context with no host, for a unit test. Its resources are in the current folder.
    #[inline]
    pub fn fake(name: &str) -> Self {
        Self(Backing::Fake { name: name.into(), imports: Vec::new() })
    }

    /// Lets a [fake](Self::fake) context give out this import.
    #[must_use]
    pub fn with_fake<I: ?Sized + Interface>(mut self, import: Import<I>) -> Self {
        if let Backing::Fake { imports, .. } = &mut self.0 {
            imports.push(Arc::new(import));
        }
        self
    }

    /// The name under which the module runs.
    #[inline]
    pub fn name(&self) -> &str {
        match &self.0 {
            // SAFETY: the services keep the name alive.
            Backing::Host(services) => unsafe { services.name.as_str() },
            Backing::Fake { name, .. } => name,
        }
    }

    /// Where `path` is, from the folder of the module's library, or of the program that has the
    /// module linked in.
    pub fn resource(&self, path: impl AsRef<Path>) -> PathBuf {
        let Backing::Host(services) = &self.0 else { return path.as_ref().into() };
        // SAFETY: the services keep the folder's name alive.
        let bytes = unsafe { services.folder.as_slice() };
        #[cfg(unix)]
        let folder = <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes);
        #[cfg(not(unix))]
        let folder = &*String::from_utf8_lossy(bytes);
        Path::new(folder).join(path)
    }

    /// Writes to the application's logger, with the module's name as the target.
    pub fn log(&self, level: Level, message: impl fmt::Display) {
        let Backing::Host(services) = &self.0 else {
            return log::log!(target: self.name(), level, "{message}");
        };
        let text = message.to_string();
        // SAFETY: the services are alive, and the text is UTF-8.
        unsafe { (services.log)(services.as_ptr(), level as u32, Span::new(text.as_bytes())) }
    }

    /// Asks the application to stop its modules and exit with `status`. It returns at once.
    #[inline]
    pub fn request_exit(&self, status: u8) {
        if let Backing::Host(services) = &self.0 {
            // SAFETY: the services are alive.
            unsafe { (services.exit)(services.as_ptr(), status) }
        }
    }

    /// Imports an interface now. The module depends on its provider until the last clone of the
    /// import is dropped.
    ///
    /// # Errors
    ///
    /// If there is not exactly one fitting provider, or that one depends on this module.
    pub fn import<I: ?Sized + Interface>(&self) -> Result<Import<I>> {
        self.import_from("")
    }

    /// The same, from the module of this name.
    ///
    /// # Errors
    ///
    /// If that module does not export the interface, or depends on this module.
    pub fn import_from<I: ?Sized + Interface>(&self, provider: &str) -> Result<Import<I>> {
        if let Backing::Fake { imports, .. } = &self.0
            && let Some(import) = (imports.iter().filter_map(|any| any.downcast_ref::<Import<I>>()))
                .find(|import| provider.is_empty() || Import::provider(import) == provider)
        {
            return Ok(import.clone());
        }
        // SAFETY: this request gives a link for the schema, with a reference added.
        unsafe { self.ask(|host| host.import, I::SCHEMA, provider).map(|link| Import::adopt(link)) }
    }

    /// The value of another module's parameter, named as `module.parameter`.
    ///
    /// # Errors
    ///
    /// If there is no such parameter, this module may not read it, or `T` cannot hold it.
    pub fn get<T: FromStr>(&self, param: &str) -> Result<T> {
        // SAFETY: this request gives text.
        let text =
            unsafe { self.ask::<Buffer>(|host| host.get, param.as_bytes(), "")?.into_string() };
        text.parse().map_err(|_| {
            let ty = core::any::type_name::<T>();
            Error::new(format!("parameter `{param}` is `{text}`, which `{ty}` cannot hold"))
        })
    }

    /// Sets another module's parameter, named as `module.parameter`, to what `value` spells.
    ///
    /// # Errors
    ///
    /// If there is no such parameter, this module may not set it, or it refuses the value.
    pub fn set(&self, param: &str, value: impl fmt::Display) -> Result<()> {
        // SAFETY: this request gives nothing.
        unsafe { self.ask(|host| host.set, param.as_bytes(), &value.to_string()) }
    }

    /// The host's count of changes to its set of modules.
    #[inline]
    pub(super) fn changes(&self) -> Option<u64> {
        let Backing::Host(services) = &self.0 else { return None };
        // SAFETY: the services keep the count alive.
        Some(unsafe { &*services.changes }.load(Ordering::Acquire))
    }

    pub(super) fn providers<I: ?Sized + Interface>(&self) -> Vec<Import<I>> {
        // SAFETY: this request gives links for the schema, each with a reference added.
        unsafe {
            let links = self.ask::<Buffer>(|host| host.providers, I::SCHEMA, "");
            let links = links.map_or(Vec::new(), |links| links.into_vec::<*const Link>());
            links.into_iter().map(|link| Import::adopt(link)).collect()
        }
    }

    /// # Safety
    ///
    /// The request takes these two, and gives a `Value`.
    unsafe fn ask<Value: Copy>(
        &self,
        request: fn(&Services) -> Request,
        first: &[u8],
        second: &str,
    ) -> Result<Value> {
        let Backing::Host(services) = &self.0 else {
            return Err(Error::new("a fake context has only what `with_fake` has given it"));
        };
        let (first, second) = (Span::new(first), Span::new(second.as_bytes()));
        // SAFETY: the services are alive, and the caller vouches for the rest.
        let answer =
            unsafe { outcome(|out| request(services)(services.as_ptr(), first, second, out)) };
        answer.map_err(|(_, message): (_, String)| Error::new(message))
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Context({})", self.name())
    }
}
