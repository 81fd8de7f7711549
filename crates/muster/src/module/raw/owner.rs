//! Objects, callbacks and futures, and the module that each belongs to.
//!
//! An owner lends them out. The host keeps a list of these loans, and when the owner stops it waits
//! for calls to leave, makes every lease stale and destroys what was lent.

use core::ptr;
use core::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::string::String;

use super::{Entrance, Function, Mark, Shared, Span, Status, Visit, outcome};
use crate::{Error, ErrorKind, Result};

/// A module, or the application, as the owner of handles. Any thread may use it.
#[repr(C)]
pub struct Owner {
    /// Counts references.
    pub shared: Shared,
    /// What calls on its handles pass. It is closed only while the host waits for them to leave.
    pub entrance: Entrance,
    /// The module's name; empty for the application.
    pub name: Span,
    /// Leases below this are stale. It does not change while a thread is inside the gate.
    pub first_lease: AtomicU64,
    /// Puts a loan on the list, and gives its lease.
    pub lend: unsafe extern "C" fn(owner: *const Owner, loan: *const Loan) -> u64,
    /// Takes a loan off the list, from inside the gate. The caller then destroys it.
    pub end: unsafe extern "C" fn(owner: *const Owner, lease: u64),
}

/// What the host needs to destroy an object, a callback or a future.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Loan {
    /// The first argument of `destroy`.
    pub instance: *const (),
    /// Takes nothing, and frees the instance.
    pub destroy: Function,
    /// For a future, what tells its caller that it has ended. Otherwise null.
    pub wake: *const Wake,
    /// For a future, the name of its method. It lasts as long as the caller's code.
    pub label: Span,
}

/// The way from a caller to a callee. Either is null where it is not known, as in a unit test.
///
/// A handle that has no owner yet gets the one that it comes from, when it is first given away.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Route {
    pub(crate) from: *const Owner,
    pub(crate) to: *const Owner,
}

/// Tells a caller to poll again. Any thread may use it.
#[repr(C)]
pub struct Wake {
    /// Counts references.
    pub shared: Shared,
    /// Wakes.
    pub wake: unsafe extern "C" fn(wake: *const Wake),
}

/// What an async method gives.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Task {
    /// The first argument of both functions.
    pub instance: *const (),
    /// Takes a [`Wake`]. It gives [`Status::PENDING`] until it has the method's outcome.
    pub poll: Function,
    /// Takes nothing, and frees the task, whether or not it has ended.
    pub destroy: Function,
}

/// An object or a callback.
#[repr(C)]
pub struct ObjectCell {
    /// Counts references. With more than one, only the atomics here change.
    pub references: AtomicUsize,
    /// Its code.
    pub class: &'static Class,
    /// The first argument of its functions.
    pub instance: *const (),
    /// From its holder to its owner. It has a reference to each.
    pub route: Route,
    /// Its lease, if it has an owner.
    pub lease: u64,
    /// Set while a future of a method that takes `&mut self` exists. No call is made meanwhile.
    pub is_borrowed: AtomicBool,
}

/// The code of one type of object or callback.
#[repr(C)]
pub struct Class {
    /// The object's methods, as an interface's node. It is empty for a callback.
    pub schema: Span,
    /// A function for each method; for a callback, one.
    pub functions: Span,
    /// Takes nothing, and frees the instance.
    pub destroy: Function,
    /// Frees the cell.
    pub free: unsafe extern "C" fn(cell: *mut ObjectCell),
}

impl Route {
    /// Between parties that are not known.
    pub const NONE: Self = Self { from: ptr::null(), to: ptr::null() };

    /// # Safety
    ///
    /// Each owner is null, or is alive for as long as the route is used.
    pub const unsafe fn new(from: *const Owner, to: *const Owner) -> Self {
        Self { from, to }
    }

    #[inline(always)]
    pub(crate) fn back(self) -> Self {
        Self { from: self.to, to: self.from }
    }

    /// The error of a call to the method `label` along this route.
    #[cold]
    pub fn error(&self, fault: (Status, String), label: &str) -> Error {
        // SAFETY: a route's owners are alive, and keep their names alive.
        let module = unsafe { self.to.as_ref().map(|owner| owner.name.as_str()) };
        Error::from_fault(fault, module.filter(|name| !name.is_empty()), Some(label))
    }

    /// Enters the callee to use what it has lent under `lease`.
    ///
    /// # Safety
    ///
    /// Marks are cleared in the reverse of their order.
    #[inline]
    pub(crate) unsafe fn enter_loan(
        &self,
        lease: u64,
        label: &str,
        wake: *const Wake,
    ) -> Result<Mark> {
        // SAFETY: a route's owners are alive.
        let Some(owner) = (unsafe { self.to.as_ref() }) else { return Ok(Mark::NONE) };
        let visit = Visit { value: 1, ticket: 0, wake };
        // SAFETY: an owner keeps its gate alive.
        let mark = unsafe { owner.entrance.visit(visit, |fault| self.error(fault, label)) }?;
        if lease >= owner.first_lease.load(Ordering::Acquire) {
            return Ok(mark);
        }
        mark.clear();
        Err(self.stale(label))
    }

    #[cold]
    fn stale(&self, label: &str) -> Error {
        let reason = "the handle is stale, since its owner has stopped; get a new one";
        self.error((Status::STALE, reason.into()), label)
    }

    /// Ends a loan of the callee and destroys what was lent, unless the host has. If the host has yet
    /// to, this gives `false`.
    ///
    /// # Safety
    ///
    /// `lease` is that of `instance`, which `destroy` takes and nothing uses again.
    pub(crate) unsafe fn end_loan(
        &self,
        lease: u64,
        instance: *const (),
        destroy: Function,
    ) -> bool {
        // SAFETY: inside the gate, with a lease that is not stale, the host leaves the loan alone.
        unsafe {
            let mark = match self.enter_loan(lease, "", ptr::null()) {
                Ok(mark) => mark,
                Err(error) => return error.kind() == ErrorKind::Stale,
            };
            if let Some(owner) = self.to.as_ref() {
                (owner.end)(self.to, lease);
            }
            // The panic hook has reported any fault, and a destructor has no caller to tell.
            drop(outcome::<()>(|out| destroy(instance, ptr::null(), out)));
            mark.clear();
        }
        true
    }
}
