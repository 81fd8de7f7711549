//! The callee's side of a call: nothing unwinds past here.

use core::any::Any;
use core::panic::AssertUnwindSafe;

use std::boxed::Box;
use std::panic::catch_unwind;
use std::string::{String, ToString};

use crate::module::abi::Reply;
use crate::raw::{Buffer, Status};
use crate::{Error, Result};

/// Runs a method and writes its outcome.
///
/// # Safety
///
/// `out` has room for the wire form of `R` and for a [`Buffer`].
#[inline(always)]
pub unsafe fn answer<R: Reply>(out: *mut (), method: impl FnOnce() -> R) -> Status {
    // SAFETY: the caller's contract is the same.
    unsafe { answer_with(out, || method().send()) }
}

/// # Safety
///
/// `out` has room for a `Wire` and for a [`Buffer`].
#[inline(always)]
pub(in crate::module) unsafe fn answer_with<Wire>(
    out: *mut (),
    run: impl FnOnce() -> Result<Wire>,
) -> Status {
    let (status, message) = match catch_unwind(AssertUnwindSafe(run)) {
        Ok(Ok(wire)) => {
            // SAFETY: the caller has made room.
            unsafe { out.cast::<Wire>().write(wire) };
            return Status::OK;
        }
        Ok(Err(error)) => (Status::FAILED, error.to_string()),
        Err(payload) => (Status::PANICKED, panic_message(payload)),
    };
    // SAFETY: the caller has made room.
    unsafe { refuse(out, status, message) }
}

/// A borrowed callback that fails unwinds with its error.
#[cold]
pub(super) fn panic_message(payload: Box<dyn Any + Send>) -> String {
    payload.downcast::<Error>().map_or_else(crate::panic::message, |error| error.to_string())
}

/// Ends a call with a status other than [`Status::OK`].
///
/// # Safety
///
/// `out` has room for a [`Buffer`].
#[cold]
pub unsafe fn refuse(out: *mut (), status: Status, message: String) -> Status {
    // SAFETY: the caller has made room.
    unsafe { out.cast::<Buffer>().write(Buffer::new(message.into_bytes())) };
    status
}
