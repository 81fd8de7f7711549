//! The application's handle to its modules.

use std::cell::RefCell;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use muster::{Import, Interface};
use muster_plan::{Module, Value, Wanted};
use muster_record::Node as RecordNode;
use parking_lot::{ReentrantMutex, RwLock};

use crate::link::Link;
use crate::node::Node;
use crate::services::ExitRequest;
use crate::transaction::{Roster, Staged, Verb};
use crate::{Error, Sources, marshal};

/// Runs modules. Dropping it stops them, in the reverse of their start order.
///
/// Any thread may use it. Loads, reloads and unloads happen one at a time, each whole or not at
/// all, and calls to other modules go on meanwhile.
pub struct Host {
    /// Held for a whole change. A thread that comes back for it finds the cell borrowed.
    roster: ReentrantMutex<RefCell<Roster>>,
    /// The roster's nodes as of the last change, for lookups that must not wait for the next.
    nodes: RwLock<Arc<[Arc<Node>]>>,
    exit: ExitRequest,
}

impl Host {
    /// A host with no modules.
    pub fn new() -> Self {
        let exit = ExitRequest::default();
        let roster = ReentrantMutex::new(RefCell::new(Roster::new(exit.clone())));
        Self { roster, nodes: RwLock::default(), exit }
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
    pub unsafe fn load(&self, sources: impl Into<Sources>) -> Result<(), Error> {
        // SAFETY: the caller's contract is the same.
        unsafe { self.apply(&sources.into(), Verb::Load) }
    }

    /// Starts the modules that are linked into this program. If they import from libraries, load
    /// both as one set with [`Sources::linked`].
    ///
    /// # Errors
    ///
    /// As for [`load`](Self::load).
    pub fn load_linked(&self) -> Result<(), Error> {
        // SAFETY: these sources name no library.
        unsafe { self.load(Sources::new().linked()) }
    }

    /// Replaces running modules with those of the same names in `sources`, and starts any others
    /// there.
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
    pub unsafe fn reload(&self, sources: impl Into<Sources>) -> Result<(), Error> {
        // SAFETY: the caller's contract is the same.
        unsafe { self.apply(&sources.into(), Verb::Reload) }
    }

    /// Stops a module. Later calls to it fail with [`ErrorKind::Gone`](muster::ErrorKind::Gone).
    ///
    /// # Errors
    ///
    /// If another module imports it, or a call stays inside it for too long.
    pub fn unload(&self, module: &str) -> Result<(), Error> {
        self.change(|roster| roster.unload(module))
    }

    /// Connects the application to the module that exports an interface: `import::<dyn Counter>()`.
    ///
    /// Keep the result: it follows reloads, and calling it is far quicker than getting it.
    ///
    /// # Errors
    ///
    /// If there is not exactly one fitting provider.
    pub fn import<I: ?Sized + Interface>(&self) -> Result<Import<I>, Error> {
        let interface = RecordNode::parse(I::SCHEMA).and_then(muster_plan::Interface::read);
        let link = self.link(Arc::new(interface.map_err(Error::Linked)?))?;
        // SAFETY: the link is alive, and was made for `I::SCHEMA`.
        Ok(unsafe { muster::raw::import_from(Arc::as_ptr(&link).cast()) })
    }

    /// Calls a method by name, with arguments and value as JSON in the shapes that serde gives
    /// them. A method that returns `()` gives `None`.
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
        let modules = self.modules();
        let exports = modules.iter().flat_map(|module| &module.exports);
        // Of several versions take the oldest, which every provider that could be meant satisfies.
        let named = exports.clone().filter(|export| export.name == interface);
        let Some(export) = named.min_by_key(|export| &export.version) else {
            return Err(Error::unknown("interface", interface, exports.map(|export| &export.name)));
        };
        marshal::call(&*self.link(export.clone())?, method, arguments)
    }

    /// The value of a parameter, named as `module.parameter`.
    ///
    /// # Errors
    ///
    /// If there is no such parameter.
    pub fn get(&self, param: &str) -> Result<Value, Error> {
        let (node, name) = self.owner_of(param)?;
        node.get(name)
    }

    /// Sets a parameter, named as `module.parameter`, to what `value` spells.
    ///
    /// # Errors
    ///
    /// If there is no such parameter, or its type cannot hold the value.
    pub fn set(&self, param: &str, value: impl fmt::Display) -> Result<(), Error> {
        let (node, name) = self.owner_of(param)?;
        node.set(name, value.to_string())
    }

    /// The modules, in start order.
    pub fn modules(&self) -> Vec<Arc<Module>> {
        self.nodes().iter().map(|node| node.module()).collect()
    }

    /// Asks for an exit, as a module's `Context::request_exit` does. The first request counts.
    pub fn request_exit(&self, status: u8) {
        self.exit.get_or_init(|| status);
    }

    /// The status that was asked for, if an exit has been.
    pub fn requested_exit(&self) -> Option<u8> {
        self.exit.get().copied()
    }

    /// Waits until an exit is asked for, and gives its status.
    pub fn wait_for_exit(&self) -> u8 {
        *self.exit.wait()
    }

    unsafe fn apply(&self, sources: &Sources, verb: Verb) -> Result<(), Error> {
        // SAFETY: the caller trusts the libraries.
        self.change(|roster| roster.apply(&unsafe { Staged::new(sources) }?, verb))
    }

    fn change(&self, change: impl FnOnce(&mut Roster) -> Result<(), Error>) -> Result<(), Error> {
        let roster = self.roster.lock();
        let mut roster = roster.try_borrow_mut().map_err(|_| Error::Reentered)?;
        change(&mut roster)?;
        *self.nodes.write() = roster.nodes().into();
        Ok(())
    }

    fn nodes(&self) -> Arc<[Arc<Node>]> {
        self.nodes.read().clone()
    }

    fn link(&self, interface: Arc<muster_plan::Interface>) -> Result<Arc<Link>, Error> {
        let nodes = self.nodes();
        let modules: Vec<_> = nodes.iter().map(|node| node.module()).collect();
        let wanted = Wanted { importer: None, interface: &interface };
        let binding = wanted.bind(modules.iter().map(Arc::as_ref).enumerate())?;
        Ok(nodes[binding.provider].link(interface, None))
    }

    fn owner_of<'a>(&self, param: &'a str) -> Result<(Arc<Node>, &'a str), Error> {
        let (nodes, (module, name)) = (self.nodes(), param.rsplit_once('.').unwrap_or((param, "")));
        match nodes.iter().find(|node| &*node.name == module) {
            Some(node) => Ok((node.clone(), name)),
            None => Err(Error::unknown("module", module, nodes.iter().map(|node| &*node.name))),
        }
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
        f.debug_list().entries(self.nodes().iter().map(|node| &node.name)).finish()
    }
}
