//! How a host drives a module, and what it gives the module in return.

use core::sync::atomic::AtomicU64;

use super::{Function, Link, Shared, Span, Status};

/// Holds a parameter's value. Any thread may use it.
#[repr(C)]
pub struct ParamCell {
    /// Counts references.
    pub shared: Shared,
    /// A number widened to `u64`, `i64` or `f64`, as bits. Only the host writes it.
    pub bits: AtomicU64,
    /// Takes the cell as its instance, and gives a buffer of the value's text.
    pub get: Function,
    /// Takes the cell and a span of text, and sets the value to what that spells.
    pub set: Function,
}

/// A value that a parameter is about to take.
#[repr(C)]
pub struct Change {
    /// The parameter's position in the record.
    pub position: usize,
    /// The value, if it is a number.
    pub bits: u64,
    /// The value, if it is text.
    pub text: Span,
}

/// Takes the services and two spans of bytes, and has an outcome as any call does.
pub type Request = unsafe extern "C" fn(*const Services, Span, Span, out: *mut ()) -> Status;

/// What the host does for one module. Any thread may use it.
#[repr(C)]
pub struct Services {
    /// Counts references.
    pub shared: Shared,
    /// The module's name.
    pub name: Span,
    /// The folder of its binary: the system's bytes on Unix, and UTF-8 elsewhere.
    pub folder: Span,
    /// Changes whenever a module comes or goes.
    pub changes: *const AtomicU64,
    /// Logs UTF-8 text at a level from 1 (error) to 5 (trace).
    pub log: unsafe extern "C" fn(services: *const Services, level: u32, text: Span),
    /// Asks the application to exit with this status.
    pub exit: unsafe extern "C" fn(services: *const Services, status: u8),
    /// Takes an interface's node and a provider's name, which may be empty. Gives a link, with a
    /// reference added.
    pub import: Request,
    /// Takes an interface's node. Gives a buffer of links, each with a reference added, that do
    /// not hold their providers back from unloading.
    pub providers: Request,
    /// Takes `module.parameter`, and gives a buffer of the value's text.
    pub get: Request,
    /// Takes `module.parameter` and the text of a value.
    pub set: Request,
}

/// What a module is created from. Each array follows the order of the module's record, and is
/// lent for the call: the module retains what it keeps.
#[repr(C)]
pub struct Setup {
    /// A link for each import; null for an optional one with no provider, and for one of many.
    pub imports: *const *const Link,
    /// A cell for each parameter.
    pub params: *const *const ParamCell,
    /// The saved CBOR of each state field; empty if there is none.
    pub state: *const Span,
    /// What `start` gets too.
    pub services: *const Services,
}

/// What serves an export, until its module stops.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Offer {
    /// The first argument of each function.
    pub instance: *const (),
    /// A function for each method, in the order of the record.
    pub functions: *const Function,
}

/// What a module record refers to. Only `change` runs beside calls.
#[repr(C)]
pub struct Code {
    /// Runs once for a library, before any other. Takes no instance and a
    /// [`Runtime`](super::Runtime), and gives whether the library uses the system's allocator.
    pub attach: Function,
    /// Takes no instance and a [`Setup`], and gives the instance.
    pub create: Function,
    /// Takes [`Services`]. If it fails, `stop` is not called.
    pub start: Function,
    /// Runs after `start`. Takes the `usize` position of an export, and gives an [`Offer`].
    pub export: Function,
    /// Takes a [`Change`] of a hooked parameter, and fails to refuse it.
    pub change: Function,
    /// Takes nothing.
    pub stop: Function,
    /// Takes the `usize` position of a state field, and gives a buffer of its CBOR.
    pub save: Function,
    /// Takes nothing, and frees the instance.
    pub destroy: Function,
}
