//! What stands behind a module's `Context`.

use std::borrow::Cow;
use std::sync::{Arc, Weak};

use muster::raw::{self, Buffer, Span, Status, counted};
use muster_plan::Interface;
use muster_record::Node;

use crate::directory::Directory;
use crate::instance::Edition;
use crate::link::Importer;
use crate::{Error, logging};

/// Those of one instance.
#[repr(C)]
pub(crate) struct Services {
    raw: raw::Services,
    /// The module's name and gate.
    importer: Importer,
    folder: Arc<[u8]>,
    shares_heap: bool,
    /// Ends with the instance.
    life: Weak<()>,
    directory: Arc<Directory>,
}

// SAFETY: the raw pointers are to what its own fields keep alive, and never change.
unsafe impl Send for Services {}
// SAFETY: as for `Send`.
unsafe impl Sync for Services {}

impl Services {
    pub(crate) fn new(
        edition: &Edition,
        importer: Importer,
        life: Weak<()>,
        directory: Arc<Directory>,
    ) -> Arc<Self> {
        let folder: Arc<[u8]> = edition.code.folder.as_os_str().as_encoded_bytes().into();
        let raw = raw::Services {
            shared: counted::<Self>(),
            name: Span::new(importer.gate.name.as_bytes()),
            folder: Span::new(&folder),
            changes: &raw const directory.changes,
            log,
            exit,
            import,
            providers,
            get,
            set,
        };
        Arc::new(Self {
            raw,
            importer,
            folder,
            shares_heap: edition.code.shares_heap(),
            life,
            directory,
        })
    }

    fn name(&self) -> &str {
        &self.importer.gate.name
    }

    fn interface(&self, schema: &[u8]) -> Result<Arc<Interface>, Error> {
        let interface = read_interface(schema)?;
        match (interface.opaque_type(), self.importer.module.as_deref()) {
            _ if self.life.strong_count() == 0 => Err(Error::Retired(self.name().into())),
            (Some(ty), Some(module)) if !self.shares_heap => {
                Err(Error::OtherAllocator { module: module.into(), ty: ty.into() })
            }
            _ => Ok(interface),
        }
    }
}

pub(crate) fn read_interface(schema: &[u8]) -> Result<Arc<Interface>, Error> {
    Node::parse(schema).and_then(Interface::read).map(Arc::new).map_err(Error::Linked)
}

unsafe extern "C" fn log(services: *const raw::Services, level: u32, text: Span) {
    // SAFETY: a module passes back the services that it holds, and bytes that it lends.
    let (services, text) = unsafe { (&*services.cast::<Services>(), text.as_slice()) };
    logging::write(services.name(), logging::level_of(level), String::from_utf8_lossy(text));
}

unsafe extern "C" fn exit(services: *const raw::Services, status: u8) {
    // SAFETY: a module passes back the services that it holds.
    unsafe { &*services.cast::<Services>() }.directory.exit.get_or_init(|| status);
}

/// Ends a call that a module has made to the host, or the host to itself.
///
/// # Safety
///
/// `out` has room for a `Value` and for a buffer.
pub(crate) unsafe fn conclude<Value>(
    out: *mut (),
    outcome: Result<Value, impl ToString>,
) -> Status {
    // SAFETY: the caller has made room.
    unsafe {
        match outcome {
            Ok(value) => out.cast::<Value>().write(value),
            Err(error) => return raw::refuse(out, Status::FAILED, error.to_string()),
        }
    }
    Status::OK
}

/// Defines functions of the type `raw::Request`.
macro_rules! requests {
    ($($name:ident($services:ident, $first:pat, $second:pat) -> $value:ty $body:block)*) => {$(
        unsafe extern "C" fn $name(services: *const raw::Services, first: Span, second: Span, out: *mut ()) -> Status {
            fn answer($services: &Services, $first: &[u8], $second: Cow<'_, str>) -> Result<$value, Error> $body
            // SAFETY: a module passes back the services that it holds, bytes that it lends, and
            // room for the request's value or a message.
            unsafe {
                let second = String::from_utf8_lossy(second.as_slice());
                conclude(out, answer(&*services.cast(), first.as_slice(), second))
            }
        }
    )*};
}

requests! {
    import(services, schema, from) -> *const raw::Link {
        let Services { directory, importer, life, .. } = services;
        let from = Some(&*from).filter(|from| !from.is_empty());
        Ok(Arc::into_raw(directory.import_at_run_time(importer, life, services.interface(schema)?, from)?).cast())
    }

    providers(services, schema, _) -> Buffer {
        let links = services.directory.providers(&services.importer, &services.interface(schema)?);
        // A provider with other types has been refused, unless it is in the middle of its reload.
        Ok(Buffer::new(links.into_iter().flatten().map(Arc::into_raw).collect()))
    }

    get(services, param, _) -> Buffer {
        let param = String::from_utf8_lossy(param);
        let (node, name) = services.directory.param(services.name(), &param, false)?;
        Ok(Buffer::new(node.params.get(name)?.to_string().into_bytes()))
    }

    set(services, param, text) -> () {
        let param = String::from_utf8_lossy(param);
        let (node, name) = services.directory.param(services.name(), &param, true)?;
        node.set(name, Some(&text)).map(drop)
    }
}
