//! The functions through which a host drives a module.

use std::boxed::Box;
use std::vec::Vec;

use super::answer::answer_with;
use super::context::Context;
use super::error::Result;
use super::raw::{Buffer, Code, Function, Setup, Status};

/// What `#[module]` implements.
///
/// # Safety
///
/// Every item agrees with the module's record.
pub unsafe trait Module: Send + Sync + Sized + 'static {
    /// The table of each export.
    const EXPORTS: &'static [*const Function];

    /// # Safety
    ///
    /// A host made `setup` for this module's record.
    unsafe fn create(setup: &Setup) -> Result<Self>;

    /// Runs before the first call.
    fn start(&mut self, _context: &Context) -> Result<()> {
        Ok(())
    }

    /// Runs after the last call.
    fn stop(&mut self) {}

    /// Encodes the state field at this position.
    fn save(&self, position: usize) -> Result<Vec<u8>>;
}

/// The table that a module's record refers to.
pub const fn code_of<M: Module>() -> Code {
    Code {
        create: create::<M>,
        start: start::<M>,
        stop: stop::<M>,
        save: save::<M>,
        destroy: destroy::<M>,
        exports: M::EXPORTS.as_ptr(),
    }
}

unsafe extern "C" fn create<M: Module>(_: *const (), setup: *const (), out: *mut ()) -> Status {
    // SAFETY: the host passes a `Setup` for this module, and room for a pointer.
    unsafe { answer_with(out, || Ok(Box::into_raw(Box::new(M::create(&*setup.cast())?)))) }
}

unsafe extern "C" fn start<M: Module>(
    this: *const (),
    services: *const (),
    out: *mut (),
) -> Status {
    // SAFETY: the host passes what `create` gave, which nothing else is using, and its services.
    unsafe {
        answer_with(out, || M::start(&mut *this.cast_mut().cast(), &Context::new(services.cast())))
    }
}

unsafe extern "C" fn stop<M: Module>(this: *const (), _: *const (), out: *mut ()) -> Status {
    // SAFETY: the host passes what `create` gave, which nothing else is using.
    unsafe {
        answer_with(out, || {
            M::stop(&mut *this.cast_mut().cast());
            Ok(())
        })
    }
}

unsafe extern "C" fn save<M: Module>(this: *const (), position: *const (), out: *mut ()) -> Status {
    // SAFETY: the host passes what `create` gave, a `usize`, and room for a buffer.
    unsafe { answer_with(out, || M::save(&*this.cast(), *position.cast()).map(Buffer::new)) }
}

unsafe extern "C" fn destroy<M: Module>(this: *const (), _: *const (), out: *mut ()) -> Status {
    // SAFETY: the host passes what `create` gave, for the last time.
    unsafe {
        answer_with(out, || {
            drop(Box::<M>::from_raw(this.cast_mut().cast()));
            Ok(())
        })
    }
}
