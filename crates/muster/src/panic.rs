//! Reads a caught panic.

use core::any::Any;
use core::panic::AssertUnwindSafe;
use std::boxed::Box;
use std::panic::catch_unwind;
use std::string::String;

#[cold]
#[inline]
pub(crate) fn message(payload: Box<dyn Any + Send>) -> String {
    let literal = payload.downcast_ref::<&str>().copied();
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    let message = literal.or(formatted).unwrap_or("the panic has no message").into();
    // A payload's destructor may panic too, with a payload of the same kind.
    catch_unwind(AssertUnwindSafe(|| drop(payload))).unwrap_or_else(core::mem::forget);
    message
}
