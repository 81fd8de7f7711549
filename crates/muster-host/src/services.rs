//! What stands behind a module's `Context`.

use std::sync::{Arc, OnceLock};

use log::Level;
use muster::raw::{self, Span};

use crate::logging;
use crate::shared::counted;

/// The status that the first module to ask for an exit gave.
pub(crate) type ExitRequest = Arc<OnceLock<u8>>;

#[repr(C)]
pub(crate) struct Services {
    raw: raw::Services,
    name: Arc<str>,
    exit: ExitRequest,
}

// SAFETY: the one raw pointer is to `name`, which never changes.
unsafe impl Send for Services {}
// SAFETY: as for `Send`.
unsafe impl Sync for Services {}

impl Services {
    pub(crate) fn new(name: Arc<str>, exit: ExitRequest) -> Arc<Self> {
        let raw = raw::Services {
            shared: counted::<Self>(),
            name: Span::new(name.as_bytes()),
            log: write_log,
            exit: request_exit,
        };
        Arc::new(Self { raw, name, exit })
    }
}

unsafe extern "C" fn write_log(services: *const raw::Services, level: u32, text: Span) {
    // SAFETY: a module passes back the services that it holds, and bytes that it lends.
    let (services, text) = unsafe { (&*services.cast::<Services>(), text.as_slice()) };
    let level = Level::iter().find(|&known| known as u32 == level).unwrap_or(Level::Info);
    logging::write(&services.name, level, String::from_utf8_lossy(text));
}

unsafe extern "C" fn request_exit(services: *const raw::Services, status: u8) {
    // SAFETY: a module passes back the services that it holds.
    unsafe { &*services.cast::<Services>() }.exit.get_or_init(|| status);
}
