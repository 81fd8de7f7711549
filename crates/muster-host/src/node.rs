//! A module as the rest of the program sees it: the part that outlasts its reloads.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Weak};

use muster_plan::{Interface, Module};
use parking_lot::Mutex;

use crate::Error;
use crate::events::Events;
use crate::gate::Gate;
use crate::instance::Serving;
use crate::link::{Importer, Link, Tie};
use crate::params::Params;

pub(crate) struct Node {
    pub(crate) name: Arc<str>,
    pub(crate) gate: Arc<Gate>,
    pub(crate) params: Arc<Params>,
    /// Whether it is to be unloaded once nothing imports it.
    pub(crate) is_deferred: AtomicBool,
    /// Never held while a module's code runs.
    inner: Mutex<Inner>,
}

struct Inner {
    /// What links are bound to. It may dangle while the gate is closed.
    serving: Option<Serving>,
    links: Vec<Weak<Link>>,
    bonds: Vec<Bond>,
}

/// Another module's dependence on this one.
pub(crate) struct Bond {
    pub(crate) importer: Arc<str>,
    /// It ends with this: the importer's wiring, or its instance.
    pub(crate) life: Weak<()>,
    /// For an import at run time, it also ends with this.
    pub(crate) link: Option<Weak<Link>>,
}

impl Bond {
    fn holds(&self) -> bool {
        self.life.strong_count() > 0
            && self.link.as_ref().is_none_or(|link| link.strong_count() > 0)
    }
}

impl Node {
    pub(crate) fn new(module: Arc<Module>, events: &Events) -> Result<Arc<Self>, Error> {
        let name: Arc<str> = module.name.as_str().into();
        Ok(Arc::new(Self {
            gate: Gate::new(name.clone())?,
            name,
            params: Params::new(module, events.clone()),
            is_deferred: AtomicBool::new(false),
            inner: Mutex::new(Inner { serving: None, links: Vec::new(), bonds: Vec::new() }),
        }))
    }

    /// The description of the version that was last started.
    pub(crate) fn module(&self) -> Arc<Module> {
        self.params.module()
    }

    /// Connects an importer to this module.
    pub(crate) fn link(
        &self,
        interface: Arc<Interface>,
        importer: Importer,
        tie: Tie,
    ) -> Arc<Link> {
        let link = Link::new(interface, importer, self.gate.clone(), tie);
        let mut inner = self.inner.lock();
        if let Some(serving) = &inner.serving {
            // SAFETY: nobody else has the link yet.
            unsafe { link.bind(serving) };
        }
        push_and_sweep(&mut inner.links, Arc::downgrade(&link), |link| link.strong_count() > 0);
        link
    }

    pub(crate) fn links(&self) -> Vec<Arc<Link>> {
        self.inner.lock().links.iter().filter_map(Weak::upgrade).collect()
    }

    pub(crate) fn add_bond(&self, bond: Bond) {
        push_and_sweep(&mut self.inner.lock().bonds, bond, Bond::holds);
    }

    /// The modules that depend on it, sorted by name.
    pub(crate) fn dependents(&self) -> Vec<Arc<str>> {
        let inner = self.inner.lock();
        let mut names: Vec<_> = inner
            .bonds
            .iter()
            .filter(|bond| bond.holds())
            .map(|bond| bond.importer.clone())
            .collect();
        names.sort();
        names.dedup();
        names
    }

    pub(crate) fn is_imported_by_application(&self) -> bool {
        self.links().iter().any(|link| link.importer.module.is_none())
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
        let earlier = inner.serving.replace(serving);
        // It may have the last reference to a value of the application's.
        drop(inner);
        drop(earlier);
    }

    /// Sets a parameter, or with no text gives it back its default, if its hook agrees. It gives
    /// what had been set before.
    pub(crate) fn set(&self, param: &str, text: Option<&str>) -> Result<Option<String>, Error> {
        let ask_hook = || {
            let serving = self.inner.lock().serving.clone();
            // SAFETY: this runs inside the gate, where the instance is alive.
            serving.map(|serving| unsafe { self.params.set_with_hook(param, text, &serving) })
        };
        // A module that is not running has no hook to ask, and may need the value to start.
        let asked = self.params.is_hooked(param).then(|| self.gate.inside(ask_hook));
        asked.flatten().flatten().unwrap_or_else(|| self.params.set(param, text))
    }
}

/// Sweeps only when the list would grow, so that adding takes constant time on average.
fn push_and_sweep<T>(list: &mut Vec<T>, item: T, is_alive: impl Fn(&T) -> bool) {
    if list.len() == list.capacity() {
        list.retain(is_alive);
        list.reserve(list.len());
    }
    list.push(item);
}
