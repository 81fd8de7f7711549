//! One importer's connection to one provider, and its table of methods.

use std::sync::Arc;
use std::sync::atomic::{AtomicPtr, Ordering};

use muster::raw::{self, Method, Route, Span, counted};
use muster_plan::{Interface, Module, Wanted};
use parking_lot::Mutex;

use crate::Event;
use crate::events::Events;
use crate::gate::{Gate, LOOSE};
use crate::instance::Serving;

#[repr(C)]
pub(crate) struct Link {
    pub(crate) raw: raw::Link,
    pub(crate) interface: Arc<Interface>,
    pub(crate) tie: Tie,
    /// These three own what `raw` points to.
    pub(crate) importer: Importer,
    provider: Arc<Gate>,
    table: Mutex<Vec<Method>>,
}

// SAFETY: the raw pointers are to its own fields, and to instances, which are `Send + Sync`.
unsafe impl Send for Link {}
// SAFETY: as for `Send`.
unsafe impl Sync for Link {}

/// Who calls through a link.
#[derive(Clone)]
pub(crate) struct Importer {
    /// None for the application.
    pub(crate) module: Option<Arc<Module>>,
    /// Owns the callbacks and objects that it passes.
    pub(crate) gate: Arc<Gate>,
}

/// How a link came about.
pub(crate) enum Tie {
    /// By a module's field, or by the application.
    Declared,
    /// By a module at run time.
    RunTime(Events),
    /// As one of many providers, which may go at any time.
    Loose,
}

impl Link {
    /// A link whose every method is missing, until it is bound.
    pub(crate) fn new(
        interface: Arc<Interface>,
        importer: Importer,
        provider: Arc<Gate>,
        tie: Tie,
    ) -> Arc<Self> {
        let mut table = vec![MISSING; interface.methods.len()];
        // A module that is not open yet is part of the trial.
        let is_starting = importer.module.is_some() && !importer.gate.is_open();
        let ticket = if is_starting { provider.ticket() } else { 0 };
        let raw = raw::Link {
            shared: counted::<Self>(),
            entrance: provider.for_calls(),
            table: AtomicPtr::new(table.as_mut_ptr()),
            provider: Span::new(provider.name.as_bytes()),
            ticket: if matches!(tie, Tie::Loose) { ticket | LOOSE } else { ticket },
            // SAFETY: the link keeps both gates alive.
            route: unsafe { Route::new(importer.gate.as_owner(), provider.as_owner()) },
        };
        Arc::new(Self { raw, interface, tie, importer, provider, table: Mutex::new(table) })
    }

    pub(crate) fn wanted(&self) -> Wanted<'_> {
        Wanted { importer: self.importer.module.as_deref(), interface: &self.interface, from: None }
    }

    /// Points the link at an instance. If their types differ, as they may for a link that retired
    /// code has kept, every method is missing.
    ///
    /// # Safety
    ///
    /// No call is using the link.
    pub(crate) unsafe fn bind(&self, serving: &Serving) {
        let mut table = vec![MISSING; self.interface.methods.len()];
        if let Ok(binding) = self.wanted().bind([(0, serving.module())]) {
            for (entry, position) in table.iter_mut().zip(binding.methods) {
                *entry =
                    position.map_or(MISSING, |position| serving.method(binding.export, position));
            }
        }
        self.raw.table.store(table.as_mut_ptr(), Ordering::Release);
        *self.table.lock() = table;
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        if let Tie::RunTime(events) = &self.tie {
            let (importer, provider) =
                (self.importer.gate.name.to_string(), self.provider.name.to_string());
            events.send(Event::ImportDropped { importer, provider });
        }
    }
}

const MISSING: Method = Method { function: None, instance: std::ptr::null() };
