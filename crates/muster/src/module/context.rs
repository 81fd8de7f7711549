//! What a module can ask of its host.

use core::fmt;
use std::string::ToString;

use log::Level;

use super::handle::Handle;
use super::raw::{Services, Span};

/// A module's way to its host, given to its `start`. Clones are cheap, and may go to any thread.
#[derive(Clone)]
pub struct Context(Handle<Services>);

impl Context {
    /// # Safety
    ///
    /// `services` is a live object of a host.
    pub(super) unsafe fn new(services: *const Services) -> Self {
        // SAFETY: it begins with a `Shared`.
        Self(unsafe { Handle::retain(services) })
    }

    /// The name under which the module runs.
    pub fn name(&self) -> &str {
        // SAFETY: the services keep the name alive.
        unsafe { self.0.name.as_str() }
    }

    /// Writes to the application's logger, with the module's name as the target.
    pub fn log(&self, level: Level, message: impl fmt::Display) {
        let text = message.to_string();
        // SAFETY: the services are alive, and the text is UTF-8.
        unsafe { (self.0.log)(self.0.as_ptr(), level as u32, Span::new(text.as_bytes())) }
    }

    /// Asks the application to stop its modules and exit with `status`. It returns at once.
    pub fn request_exit(&self, status: u8) {
        // SAFETY: the services are alive.
        unsafe { (self.0.exit)(self.0.as_ptr(), status) }
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Context({})", self.name())
    }
}
