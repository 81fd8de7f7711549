//! The C-layout boundary between a host and its modules, which `docs/format.md` specifies.
//!
//! It is for code that hosts modules. Authors of modules and applications do not need it.

mod buffer;
mod gate;
mod link;

use core::mem::MaybeUninit;
use core::sync::atomic::AtomicU64;
use std::string::String;

pub use buffer::{Buffer, Span};
pub use gate::{CELLS_PER_PAGE, Gate, Mark, PAGES, Page, Slot, ThreadCache};
pub use link::{Link, Method, Pass};
use muster_record::Record;

pub use super::answer::refuse;
pub use super::import::import_from;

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
            _ => Err((status, out.assume_init_ref().message.into_string())),
        }
    }
}

/// Begins each object that the host shares with modules, and counts references to it.
#[repr(C)]
pub struct Shared {
    /// Adds a reference. Any thread may call it.
    pub retain: unsafe extern "C" fn(object: *const ()),
    /// Gives one up. Any thread may call it.
    pub release: unsafe extern "C" fn(object: *const ()),
}

/// Holds a parameter's value.
#[repr(C)]
pub struct ParamCell {
    /// Counts references.
    pub shared: Shared,
    /// The value widened to `u64`, `i64` or `f64`, as bits. Only the host writes it.
    pub bits: AtomicU64,
}

/// What the host does for one module. Any thread may use it.
#[repr(C)]
pub struct Services {
    /// Counts references.
    pub shared: Shared,
    /// The module's name.
    pub name: Span,
    /// Logs UTF-8 text at a level from 1 (error) to 5 (trace).
    pub log: unsafe extern "C" fn(services: *const Services, level: u32, text: Span),
    /// Asks the application to exit with this status.
    pub exit: unsafe extern "C" fn(services: *const Services, status: u8),
}

/// What a module is created from. Each array follows the order of the module's record, and is
/// lent for the call: the module retains what it keeps.
#[repr(C)]
pub struct Setup {
    /// A link for each import.
    pub imports: *const *const Link,
    /// A cell for each parameter.
    pub params: *const *const ParamCell,
    /// The saved CBOR of each state field; empty if there is none.
    pub state: *const Span,
}

/// What a module record refers to. No call is running during any of its five functions.
#[repr(C)]
pub struct Code {
    /// Takes no instance and a [`Setup`], and gives the instance.
    pub create: Function,
    /// Takes [`Services`]. If it fails, `stop` is not called.
    pub start: Function,
    /// Takes nothing.
    pub stop: Function,
    /// Takes the `usize` position of a state field, and gives a [`Buffer`] of its CBOR.
    pub save: Function,
    /// Takes nothing, and frees the instance.
    pub destroy: Function,
    /// For each export, its functions in the order of its methods.
    pub exports: *const *const Function,
}

// SAFETY: it points only to constant tables.
unsafe impl Sync for Code {}

/// The records that are linked into the calling binary.
pub fn linked_records() -> impl Iterator<Item = Result<Record<'static>, muster_record::Error>> {
    crate::platform::records()
}
