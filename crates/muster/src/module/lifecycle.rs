//! The functions through which a host drives a module.

use std::boxed::Box;
use std::vec::Vec;

use super::call::answer::answer_with;
use super::call::task::destroy_boxed;
use super::context::Context;
use super::error::Result;
use super::raw::{Buffer, Change, Code, Offer, Setup, Status, attach, uses_system_allocator};

/// What `#[module]` implements.
///
/// # Safety
///
/// Every item agrees with the module's record.
pub unsafe trait Module: Send + Sync + Sized + 'static {
    /// # Safety
    ///
    /// A host made `setup` for this module's record.
    unsafe fn create(setup: &Setup, context: &Context) -> Result<Self>;

    /// Runs before the first call.
    fn start(&mut self, _context: &Context) -> Result<()> {
        Ok(())
    }

    /// Runs after the last call.
    fn stop(&mut self) {}

    /// What serves the export at this position, once the module has started.
    fn export(&self, position: usize) -> Result<Offer>;

    /// Asks the hook of a parameter.
    ///
    /// # Safety
    ///
    /// The value is of that parameter's type.
    unsafe fn change(&self, change: &Change) -> Result<()>;

    /// Encodes the state field at this position.
    fn save(&self, position: usize) -> Result<Vec<u8>>;
}

/// The type of a field that begins as its default.
#[diagnostic::on_unimplemented(
    message = "a module's field of type `{Self}` has no value to begin with",
    label = "mark it `#[import]` or `#[param]`, implement `Default`, or make it an `Option` that `start` fills"
)]
pub trait PlainField {
    /// That default.
    fn initial() -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Default> PlainField for T {
    fn initial() -> T {
        T::default()
    }
}

/// The table that a module's record refers to.
pub const fn code_of<M: Module>() -> Code {
    Code {
        attach: attach_library,
        create: create::<M>,
        start: start::<M>,
        stop: stop::<M>,
        save: save::<M>,
        destroy: destroy_boxed::<M>,
        export: export::<M>,
        change: change::<M>,
    }
}

unsafe extern "C" fn attach_library(_: *const (), runtime: *const (), out: *mut ()) -> Status {
    // SAFETY: the host passes a runtime that it never frees, and room for a `bool`.
    unsafe {
        answer_with(out, || {
            attach(runtime.cast());
            super::forward::install();
            Ok(uses_system_allocator())
        })
    }
}

unsafe extern "C" fn create<M: Module>(_: *const (), setup: *const (), out: *mut ()) -> Status {
    // SAFETY: the host passes a `Setup` for this module, and room for a pointer.
    unsafe {
        let setup = &*setup.cast::<Setup>();
        let context = Context::new(setup.services);
        answer_with(out, || Ok(Box::into_raw(Box::new(M::create(setup, &context)?))))
    }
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

unsafe extern "C" fn export<M: Module>(
    this: *const (),
    position: *const (),
    out: *mut (),
) -> Status {
    // SAFETY: the host passes what `create` gave, a `usize`, and room for an offer.
    unsafe { answer_with(out, || M::export(&*this.cast(), *position.cast())) }
}

unsafe extern "C" fn change<M: Module>(this: *const (), change: *const (), out: *mut ()) -> Status {
    // SAFETY: the host passes what `create` gave, and a value for one of its parameters.
    unsafe { answer_with(out, || M::change(&*this.cast(), &*change.cast())) }
}

unsafe extern "C" fn save<M: Module>(this: *const (), position: *const (), out: *mut ()) -> Status {
    // SAFETY: the host passes what `create` gave, a `usize`, and room for a buffer.
    unsafe { answer_with(out, || M::save(&*this.cast(), *position.cast()).map(Buffer::new)) }
}
