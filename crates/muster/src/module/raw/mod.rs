//! The C-layout boundary between a host and its modules, which `docs/format.md` specifies.
//!
//! It is for code that hosts modules. Authors of modules and applications do not need it.

mod buffer;
mod code;
mod gate;
mod link;
mod owner;
mod runtime;

use core::mem::MaybeUninit;
use std::string::String;

pub use buffer::{Buffer, Span};
pub use code::{Change, Code, Offer, ParamCell, Request, Services, Setup};
pub use gate::{CELLS, Entrance, Gate, Mark, Slot, ThreadCache, Visit};
pub use link::{Link, Method};
use muster_record::Record;
pub use owner::{Class, Loan, ObjectCell, Owner, Route, Task, Wake};
pub use runtime::{Event, Runtime, attach, uses_system_allocator};

pub use super::abi::AnyReference;
pub use super::call::answer::refuse;
pub use super::call::{Callee, Pass};
pub use super::export::ExportField;
pub use super::handle::{Handle, counted};
pub use super::handles::HandleWire;
pub use super::handles::callback::LentClosure;
pub use super::import::import_from;
pub use crate::collection::joined::Joinable;

/// How a call ended. With any but [`Status::OK`], the call's `out` holds a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Status(pub u32);

impl Status {
    /// `out` holds the value.
    pub const OK: Self = Self(0);
    /// The callee returned an error.
    pub const FAILED: Self = Self(1);
    /// The callee panicked.
    pub const PANICKED: Self = Self(2);
    /// The callee is not running.
    pub const GONE: Self = Self(3);
    /// The callee has no such method.
    pub const MISSING: Self = Self(4);
    /// The owner of the handle has stopped.
    pub const STALE: Self = Self(5);
    /// There is no outcome yet, and the caller's [`Wake`] will be called. The message is empty.
    pub const PENDING: Self = Self(6);
}

/// The one shape of every call.
///
/// `arguments` points to a C struct of the arguments, whose owned parts pass to the callee. `out`
/// has room for the value and for a [`Buffer`]. The function never unwinds.
pub type Function =
    unsafe extern "C" fn(instance: *const (), arguments: *const (), out: *mut ()) -> Status;

#[repr(C)]
union Outcome<Value: Copy> {
    value: Value,
    message: Buffer,
}

/// Gives `call` a place for its outcome, and reads that.
///
/// # Safety
///
/// `call` writes a `Value` if it returns [`Status::OK`], and otherwise a buffer of UTF-8.
#[inline(always)]
pub unsafe fn outcome<Value: Copy>(
    call: impl FnOnce(*mut ()) -> Status,
) -> Result<Value, (Status, String)> {
    let mut out = MaybeUninit::<Outcome<Value>>::uninit();
    let status = call(out.as_mut_ptr().cast());
    // SAFETY: the status says which of the two the call wrote.
    unsafe {
        match status {
            Status::OK => Ok(out.assume_init_ref().value),
            _ => Err((status, take_message(&out.assume_init_ref().message))),
        }
    }
}

/// # Safety
///
/// As for [`Buffer::into_string`].
#[cold]
#[inline(never)]
unsafe fn take_message(message: &Buffer) -> String {
    // SAFETY: the caller's contract is the same.
    unsafe { message.into_string() }
}

/// Begins each object that the host shares with modules, and counts references to it.
#[repr(C)]
pub struct Shared {
    /// Adds a reference. Any thread may call it.
    pub retain: unsafe extern "C" fn(object: *const ()),
    /// Gives one up. Any thread may call it.
    pub release: unsafe extern "C" fn(object: *const ()),
}

/// The records that are linked into the calling binary.
pub fn linked_records() -> impl Iterator<Item = Result<Record<'static>, muster_record::Error>> {
    crate::platform::records()
}
