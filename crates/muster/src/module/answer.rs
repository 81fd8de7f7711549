//! The callee's side of a call: nothing unwinds past here.

use core::panic::AssertUnwindSafe;

use std::panic::catch_unwind;
use std::string::{String, ToString};

use super::abi::Reply;
use super::error::Result;
use super::raw::{Buffer, Status};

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
pub(super) unsafe fn answer_with<Wire>(out: *mut (), run: impl FnOnce() -> Result<Wire>) -> Status {
    let (status, message) = match catch_unwind(AssertUnwindSafe(run)) {
        Ok(Ok(wire)) => {
            // SAFETY: the caller has made room.
            unsafe { out.cast::<Wire>().write(wire) };
            return Status::OK;
        }
        Ok(Err(error)) => (Status::FAILED, error.to_string()),
        Err(payload) => (Status::PANICKED, crate::panic::message(payload)),
    };
    // SAFETY: the caller has made room.
    unsafe { refuse(out, status, message) }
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
