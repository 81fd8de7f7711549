//! What the application can learn about its modules. None of it waits for a reload.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::Receiver;

use crate::{Error, Event, Host, Interface, Module};

/// How one module stands.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Status {
    /// Its description.
    pub module: Arc<Module>,
    /// The modules that it imports from, in start order.
    pub providers: Vec<String>,
    /// The modules that import from it, and so keep it from being unloaded, sorted by name.
    pub dependents: Vec<String>,
    /// Whether it did not start again after a failed reload.
    pub has_failed: bool,
    /// Whether it is to be unloaded once nothing imports it.
    pub is_deferred: bool,
}

impl Host {
    /// The modules, providers first.
    pub fn modules(&self) -> Vec<Arc<Module>> {
        self.directory.nodes().iter().map(|node| node.module()).collect()
    }

    /// How a module stands.
    ///
    /// # Errors
    ///
    /// If there is no such module.
    pub fn status(&self, module: &str) -> Result<Status, Error> {
        let (node, mut providers) = (self.directory.find(module)?, self.directory.nodes());
        providers.retain(|provider| provider.dependents().contains(&node.name));
        Ok(Status {
            module: node.module(),
            providers: providers.iter().map(|provider| provider.name.to_string()).collect(),
            dependents: node.dependents().iter().map(|name| name.to_string()).collect(),
            has_failed: node.gate.is_refusing(),
            is_deferred: node.is_deferred.load(Ordering::Relaxed),
        })
    }

    /// The exports in a namespace, each with the name of its module. `storage` holds `storage`
    /// and `storage.blobs`, and `""` holds all.
    pub fn exports(&self, namespace: &str) -> Vec<(String, Arc<Interface>)> {
        let mut found = Vec::new();
        for module in self.modules() {
            let exports = module.exports.iter().filter(|export| export.is_in(namespace));
            found.extend(exports.map(|export| (module.name.clone(), export.clone())));
        }
        found
    }

    /// All that happens from now on, in order, until the host is dropped. Drop the receiver to stop.
    pub fn events(&self) -> Receiver<Event> {
        self.directory.events.subscribe()
    }
}
