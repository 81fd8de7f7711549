//! Links with no host behind them, for unit tests.

use core::any::Any;
use core::ptr;
use core::sync::atomic::{AtomicPtr, AtomicU32};
use std::string::String;
use std::sync::Arc;
use std::vec::Vec;

use super::raw::{Entrance, Function, Gate, Handle, Link, Mark, Method, Route, Span, Status};
use super::raw::{ThreadCache, Visit, counted};

#[repr(C)]
struct FakeLink {
    raw: Link,
    table: Vec<Method>,
    provider: String,
    value: Arc<dyn Any + Send + Sync>,
}

// SAFETY: the raw pointers are to its own fields, and nothing changes.
unsafe impl Send for FakeLink {}
// SAFETY: as for `Send`.
unsafe impl Sync for FakeLink {}

/// `functions` take the `value`.
#[inline]
pub(super) fn link(
    provider: &str,
    value: Arc<dyn Any + Send + Sync>,
    functions: &[Function],
) -> Handle<Link> {
    let instance = Arc::as_ptr(&value).cast();
    let mut table: Vec<_> =
        functions.iter().map(|&function| Method { function: Some(function), instance }).collect();
    let provider = String::from(provider);
    let raw = Link {
        shared: counted::<FakeLink>(),
        entrance: Entrance { gate: &raw const OPEN.0, cell: 0 },
        table: AtomicPtr::new(table.as_mut_ptr()),
        provider: Span::new(provider.as_bytes()),
        ticket: 0,
        route: Route::NONE,
    };
    // SAFETY: it begins with a link, and this gives its one reference away.
    unsafe {
        Handle::adopt(Arc::into_raw(Arc::new(FakeLink { raw, table, provider, value })).cast())
    }
}

struct OpenGate(Gate);

// SAFETY: its one raw pointer is an identity, and is never followed.
unsafe impl Sync for OpenGate {}

/// No thread has a slot of its registry, so every call goes to `let_in`.
static OPEN: OpenGate =
    OpenGate(Gate { flags: AtomicU32::new(0), registry: ptr::dangling(), enter: let_in });

unsafe extern "C" fn let_in(
    _: *const Gate,
    _: *const Visit,
    _: *mut ThreadCache,
    out: *mut (),
) -> Status {
    // SAFETY: the caller has room for a mark.
    unsafe { out.cast::<Mark>().write(Mark::NONE) };
    Status::OK
}
