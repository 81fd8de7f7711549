//! One importer's connection to one provider, and its table of methods.

use std::sync::Arc;
use std::sync::atomic::{AtomicPtr, Ordering};

use muster::raw::{self, Method, Span};
use muster_plan::{Interface, Module, Wanted};
use parking_lot::Mutex;

use crate::gate::Gate;
use crate::instance::Serving;
use crate::shared::counted;

#[repr(C)]
pub(crate) struct Link {
    pub(crate) raw: raw::Link,
    pub(crate) interface: Arc<Interface>,
    /// None for the application.
    pub(crate) importer: Option<Arc<Module>>,
    /// These three own what `raw` points to.
    gate: Arc<Gate>,
    provider: Arc<str>,
    table: Mutex<Vec<Method>>,
}

// SAFETY: the raw pointers are to its own fields, and to instances, which are `Send + Sync`.
unsafe impl Send for Link {}
// SAFETY: as for `Send`.
unsafe impl Sync for Link {}

impl Link {
    /// A link whose every method is missing, until it is bound.
    pub(crate) fn new(
        interface: Arc<Interface>,
        importer: Option<Arc<Module>>,
        gate: Arc<Gate>,
        provider: Arc<str>,
    ) -> Arc<Self> {
        let mut table = vec![MISSING; interface.methods.len()];
        let raw = raw::Link {
            shared: counted::<Self>(),
            gate: Arc::as_ptr(&gate).cast(),
            table: AtomicPtr::new(table.as_mut_ptr()),
            provider: Span::new(provider.as_bytes()),
            // A module makes its links as it starts, so these are part of the trial.
            ticket: if importer.is_some() { gate.ticket() } else { 0 },
        };
        Arc::new(Self { raw, interface, importer, gate, provider, table: Mutex::new(table) })
    }

    pub(crate) fn wanted(&self) -> Wanted<'_> {
        Wanted { importer: self.importer.as_deref(), interface: &self.interface }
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

const MISSING: Method = Method { function: None, instance: std::ptr::null() };
