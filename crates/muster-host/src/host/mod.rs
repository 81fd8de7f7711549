//! The application's handle to its modules.

mod queries;
mod using;

use std::cell::RefCell;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use muster::{Implements, Interface};
use parking_lot::{Mutex, ReentrantMutex};

pub use self::queries::Status;
use crate::directory::Directory;
use crate::joined::Collections;
use crate::runtime::Runtime;
use crate::transaction::{Roster, Staged, Verb};
use crate::{Error, Event, Loaded, Settings, Sources, logging, provided};

/// Runs modules. Dropping it stops them, in the reverse of their start order.
///
/// Any thread may use it. Loads, reloads and unloads happen one at a time, each whole or not at
/// all, and calls to other modules go on meanwhile.
pub struct Host {
    /// Held for a whole change. A thread that comes back for it finds the cell borrowed.
    roster: ReentrantMutex<RefCell<Roster>>,
    directory: Arc<Directory>,
    collections: Mutex<Collections>,
}

impl Host {
    /// A host with no modules.
    ///
    /// # Panics
    ///
    /// If the process already holds as many modules as it can.
    pub fn new() -> Self {
        Runtime::attach_program();
        let directory = Directory::new().unwrap_or_else(|error| panic!("{error}"));
        let roster = ReentrantMutex::new(RefCell::new(Roster::new(directory.clone())));
        Self { roster, directory, collections: Mutex::default() }
    }

    /// Sets how long a reload, an unload or the host's drop waits for the calls inside a module.
    /// The default is five seconds. After that the module is left running.
    #[must_use]
    pub fn with_drain_timeout(mut self, timeout: Duration) -> Self {
        self.roster.get_mut().get_mut().patience = timeout;
        self
    }

    /// Starts the modules of a library, a folder or a set of [`Sources`], providers first.
    ///
    /// # Errors
    ///
    /// If a file is no module, an import has no one fitting provider, or imports form a cycle,
    /// no code of the set has run. If a module fails to start, those before it are stopped again.
    ///
    /// # Safety
    ///
    /// A module is native code with all the rights of the program. The libraries must be trusted.
    pub unsafe fn load(&self, sources: impl Into<Sources>) -> Result<Loaded, Error> {
        // SAFETY: the caller's contract is the same.
        unsafe { self.apply(&sources.into(), Verb::Load) }
    }

    /// Starts the modules that are linked into this program. If they import from libraries, load
    /// both as one set with [`Sources::linked`].
    ///
    /// # Errors
    ///
    /// As for [`load`](Self::load).
    pub fn load_linked(&self) -> Result<Loaded, Error> {
        // SAFETY: these sources name no library.
        unsafe { self.load(Sources::new().linked()) }
    }

    /// Replaces running modules, with all their instances, by those of the same names in `sources`,
    /// and starts any others there.
    ///
    /// Calls wait meanwhile. `#[state]` fields and parameters keep their values, and importers go
    /// on with the imports that they have.
    ///
    /// # Errors
    ///
    /// If the new version does not fit its importers or the saved state, or fails to start, the
    /// old version runs on with its state.
    ///
    /// # Safety
    ///
    /// As for [`load`](Self::load).
    pub unsafe fn reload(&self, sources: impl Into<Sources>) -> Result<Loaded, Error> {
        // SAFETY: the caller's contract is the same.
        unsafe { self.apply(&sources.into(), Verb::Reload) }
    }

    /// Sets the parameters of running modules, and starts further instances of them.
    ///
    /// # Errors
    ///
    /// If a setting does not fit, a hook refuses it, or an instance fails to start. Then nothing
    /// has changed.
    pub fn configure(&self, settings: Settings) -> Result<Loaded, Error> {
        // SAFETY: these sources name no library.
        unsafe { self.load(Sources::new().settings(settings)) }
    }

    /// Offers a live value of the application's to modules: `provide::<dyn Clock>(clock)`.
    ///
    /// It runs as a module that has the interface's name, until that is unloaded.
    ///
    /// # Errors
    ///
    /// If a module has that name, or a running one gathers the interface and has other types.
    pub fn provide<I: ?Sized + Interface>(
        &self,
        value: Arc<impl Implements<I>>,
    ) -> Result<(), Error> {
        self.provide_as(I::NAME, value)
    }

    /// The same, under another name.
    ///
    /// # Errors
    ///
    /// As for [`provide`](Self::provide).
    pub fn provide_as<I: ?Sized + Interface>(
        &self,
        name: &str,
        value: Arc<impl Implements<I>>,
    ) -> Result<(), Error> {
        let staged = Staged::ready(provided::code(name, value)?);
        self.change(|roster| roster.apply(staged, &Sources::new(), Verb::Load)).map(drop)
    }

    /// Stops a module. Later calls to it fail with [`Gone`](muster::ErrorKind::Gone), and its
    /// objects, callbacks and pending futures with [`Stale`](muster::ErrorKind::Stale).
    ///
    /// # Errors
    ///
    /// If another module imports it, or a call stays inside it for too long.
    pub fn unload(&self, module: &str) -> Result<(), Error> {
        self.change(|roster| roster.unload(module))
    }

    /// Stops a module, after all that depend on it, and gives their names in that order.
    ///
    /// # Errors
    ///
    /// If a call stays inside one for too long. Those that have stopped by then stay stopped.
    pub fn unload_with_dependents(&self, module: &str) -> Result<Vec<String>, Error> {
        self.change(|roster| roster.unload_with_dependents(module))
    }

    /// Has a module unloaded once neither a module nor the application imports it: now, at the end
    /// of a later load or unload, or in [`unload_deferred`](Self::unload_deferred).
    ///
    /// # Errors
    ///
    /// If there is no such module.
    pub fn defer_unload(&self, module: &str) -> Result<(), Error> {
        self.change(|_| {
            self.directory.find(module)?.is_deferred.store(true, Ordering::Relaxed);
            self.directory.events.send(Event::UnloadDeferred(module.into()));
            Ok(())
        })
    }

    /// Stops the deferred modules whose last import has been dropped, and gives their names.
    ///
    /// # Errors
    ///
    /// If a call stays inside one for too long.
    pub fn unload_deferred(&self) -> Result<Vec<String>, Error> {
        self.change(Roster::unload_deferred)
    }

    /// Stops the modules that export something and that nothing uses, and gives their names.
    ///
    /// A module is in use while a module or the application imports it, or holds one of its
    /// objects, callbacks or futures. What the application provides stays.
    ///
    /// # Errors
    ///
    /// If a call stays inside one for too long.
    pub fn prune(&self) -> Result<Vec<String>, Error> {
        self.change(Roster::prune)
    }

    /// Asks for an exit, as a module's `Context::request_exit` does. The first request counts.
    pub fn request_exit(&self, status: u8) {
        self.directory.exit.get_or_init(|| status);
    }

    /// The status that was asked for, if an exit has been.
    pub fn requested_exit(&self) -> Option<u8> {
        self.directory.exit.get().copied()
    }

    /// Waits until an exit is asked for, and gives its status.
    pub fn wait_for_exit(&self) -> u8 {
        *self.directory.exit.wait()
    }

    unsafe fn apply(&self, sources: &Sources, verb: Verb) -> Result<Loaded, Error> {
        // SAFETY: the caller trusts the libraries.
        self.change(|roster| roster.apply(unsafe { Staged::new(sources) }?, sources, verb))
    }

    fn change<T>(&self, change: impl FnOnce(&mut Roster) -> Result<T, Error>) -> Result<T, Error> {
        let roster = self.roster.lock();
        let mut roster = roster.try_borrow_mut().map_err(|_| Error::Reentered)?;
        roster.sort();
        let outcome = change(&mut roster);
        roster.sort();
        match &outcome {
            Ok(_) if let Err(error) = roster.unload_deferred() => {
                logging::error(error);
                roster.sort();
            }
            Ok(_) => {}
            Err(error) => self.directory.events.send(Event::Refused(error.to_string())),
        }
        *self.collections.lock() = Collections::new(roster.libraries());
        outcome
    }
}

impl Default for Host {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Host ")?;
        f.debug_list().entries(self.directory.nodes().iter().map(|node| &node.name)).finish()
    }
}
