//! Tells the application what happens to its modules.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use parking_lot::Mutex;

/// Something that has happened in a host. [`Host::events`](crate::Host::events) gives them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// This module was loaded and has started.
    Started(String),
    /// This module was replaced by a new version.
    Reloaded(String),
    /// This module did not start again after a failed reload, and calls to it fail.
    Failed(String),
    /// This module will be unloaded once nothing imports it.
    UnloadDeferred(String),
    /// This module has stopped for good.
    Unloaded(String),
    /// A file or a module was left out of a load, for this reason.
    Skipped(String),
    /// A load, a reload or an unload failed, for this reason.
    Refused(String),
    /// This `module.parameter` was set.
    ParamSet(String),
    /// A module has imported from another at run time.
    Imported {
        /// The one that imports.
        importer: String,
        /// The one that provides.
        provider: String,
    },
    /// Such an import was dropped.
    ImportDropped {
        /// The one that imported.
        importer: String,
        /// The one that provided.
        provider: String,
    },
}

/// Channels, since events arise under locks and on any thread, where no listener could safely run.
#[derive(Clone, Default)]
pub(crate) struct Events(Arc<Mutex<Vec<Sender<Event>>>>);

impl Events {
    pub(crate) fn subscribe(&self) -> Receiver<Event> {
        let (sender, receiver) = mpsc::channel();
        self.0.lock().push(sender);
        receiver
    }

    pub(crate) fn send(&self, event: Event) {
        self.0.lock().retain(|listener| listener.send(event.clone()).is_ok());
    }

    /// Ends each listener's stream, which a module's leftover threads could otherwise keep open.
    pub(crate) fn close(&self) {
        self.0.lock().clear();
    }
}
