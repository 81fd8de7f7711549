//! Makes a module of a value of the application's.

use std::path::Path;
use std::sync::Arc;

use muster::raw::{self, ExportField, Status};
use muster::{Export, Implements, Interface};
use muster_plan::Module;

use crate::Error;
use crate::instance::{Code, Home};
use crate::services::{conclude, read_interface};

pub(crate) fn code<I: ?Sized + Interface>(
    name: &str,
    value: Arc<impl Implements<I>>,
) -> Result<Code, Error> {
    let (mut export, interface) = (Export::<I>::default(), read_interface(I::SCHEMA)?);
    export.share(value);
    let version = interface.version.clone();
    let module =
        Module { version, exports: vec![interface], ..Module::bare(name, "the application") };
    let functions = const {
        &raw::Code {
            attach: nothing,
            create,
            start: nothing,
            export: offer::<I>,
            change: nothing,
            stop: nothing,
            save: nothing,
            destroy: nothing,
        }
    };
    let (home, folder) = (Home::Provided(Arc::new(export)), Path::new("").into());
    // SAFETY: the module has this one export, and no state or parameter to call the rest for.
    Ok(unsafe { Code::new(Arc::new(module), functions, home, folder) })
}

/// The instance is the `Export`, which the code keeps alive.
unsafe extern "C" fn create(export: *const (), _: *const (), out: *mut ()) -> Status {
    // SAFETY: the host has made room for a pointer.
    unsafe { out.cast::<*const ()>().write(export) };
    Status::OK
}

unsafe extern "C" fn offer<I: ?Sized + Interface>(
    export: *const (),
    _: *const (),
    out: *mut (),
) -> Status {
    // SAFETY: the host passes what `create` gave, and room for an offer or a message.
    unsafe { conclude(out, (*export.cast::<Export<I>>()).offer(I::NAME)) }
}

extern "C" fn nothing(_: *const (), _: *const (), _: *mut ()) -> Status {
    Status::OK
}
