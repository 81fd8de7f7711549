//! A module as the rest of the program sees it: the part that outlasts its reloads.

use std::sync::{Arc, Weak};

use muster::raw::ParamCell;
use muster_plan::{Interface, Module, Value};
use parking_lot::Mutex;

use crate::Error;
use crate::gate::Gate;
use crate::instance::Serving;
use crate::link::Link;
use crate::params::Params;

pub(crate) struct Node {
    pub(crate) name: Arc<str>,
    pub(crate) gate: Arc<Gate>,
    /// Never held while a module's code runs.
    inner: Mutex<Inner>,
}

struct Inner {
    module: Arc<Module>,
    /// What links are bound to. It may dangle while the gate is closed.
    serving: Option<Serving>,
    links: Vec<Weak<Link>>,
    params: Params,
}

impl Node {
    pub(crate) fn new(module: Arc<Module>) -> Result<Arc<Self>, Error> {
        let name = module.name.as_str().into();
        let inner = Inner { module, serving: None, links: Vec::new(), params: Params::default() };
        Ok(Arc::new(Self { name, gate: Gate::new()?, inner: Mutex::new(inner) }))
    }

    pub(crate) fn module(&self) -> Arc<Module> {
        self.inner.lock().module.clone()
    }

    /// Connects an importer to this module.
    pub(crate) fn link(
        &self,
        interface: Arc<Interface>,
        importer: Option<Arc<Module>>,
    ) -> Arc<Link> {
        let link = Link::new(interface, importer, self.gate.clone(), self.name.clone());
        let mut inner = self.inner.lock();
        if let Some(serving) = &inner.serving {
            // SAFETY: nobody else has the link yet.
            unsafe { link.bind(serving) };
        }
        if inner.links.len() == inner.links.capacity() {
            inner.links.retain(|link| link.strong_count() > 0);
        }
        inner.links.push(Arc::downgrade(&link));
        link
    }

    pub(crate) fn links(&self) -> Vec<Arc<Link>> {
        self.inner.lock().links.iter().filter_map(Weak::upgrade).collect()
    }

    /// Points every link at another instance.
    ///
    /// # Safety
    ///
    /// The gate is closed and drained.
    pub(crate) unsafe fn serve(&self, serving: Serving) {
        let mut inner = self.inner.lock();
        for link in inner.links.iter().filter_map(Weak::upgrade) {
            // SAFETY: a link is used only inside the gate.
            unsafe { link.bind(&serving) };
        }
        inner.serving = Some(serving);
    }

    /// Takes on a version's description, and gives the parameters for an instance of it.
    pub(crate) fn adopt(&self, module: Arc<Module>) -> Vec<Arc<ParamCell>> {
        let mut inner = self.inner.lock();
        let cells = inner.params.new_cells(&module);
        inner.module = module;
        cells
    }

    pub(crate) fn get(&self, param: &str) -> Result<Value, Error> {
        let inner = self.inner.lock();
        inner.params.get(&inner.module, param)
    }

    pub(crate) fn set(&self, param: &str, text: String) -> Result<(), Error> {
        let Inner { module, params, .. } = &mut *self.inner.lock();
        params.set(module, param, text)
    }

    pub(crate) fn misfit_params(&self, replacement: &Module) -> Vec<Error> {
        self.inner.lock().params.misfits(replacement).collect()
    }
}
