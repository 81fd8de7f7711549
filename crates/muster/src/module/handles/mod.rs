//! Objects and callbacks: values whose code stays with the module that made them.

pub(super) mod callback;
pub(super) mod object;

use core::ptr::{self, NonNull};
use core::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::boxed::Box;

use super::call::task::destroy_boxed;
use super::export::Implements;
use crate::raw::{Class, Function, Loan, ObjectCell, Owner, Pass, Route, Span, Status, Wake};
use crate::{Error, Result, raw};

/// A counted reference to the cell of an object or a callback.
///
/// Its user has one. Another exists only while the handle is lent, or has a future.
pub struct Held(NonNull<ObjectCell>);

// SAFETY: an instance is `Send + Sync`, and a cell changes only while it has one reference.
unsafe impl Send for Held {}
// SAFETY: as for `Send`.
unsafe impl Sync for Held {}

/// A future's hold on its object. Leaking the future ends its borrow, but not this.
pub struct Anchor {
    held: Held,
    is_exclusive: bool,
}

impl Drop for Anchor {
    fn drop(&mut self) {
        if self.is_exclusive {
            self.held.cell().is_borrowed.store(false, Ordering::Release);
        }
    }
}

/// The wire form of a handle.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct HandleWire {
    cell: *mut ObjectCell,
    /// If it is set, the sender keeps its reference.
    is_lent: bool,
}

/// What has a schema of methods: the `dyn` type of an object or a callback.
///
/// # Safety
///
/// Each table for the type agrees with its methods.
pub unsafe trait Kind {
    /// Its methods, as an interface's node; empty for a callback.
    const METHODS: &'static [u8];
}

impl Held {
    fn new<K: ?Sized + Kind, T: Implements<K>>(value: T) -> Self {
        unsafe extern "C" fn free(cell: *mut ObjectCell) {
            // SAFETY: the last reference passes the box that is made below.
            drop(unsafe { Box::from_raw(cell) });
        }
        let class = const {
            let (schema, functions) = (Span::new(K::METHODS), Span::new(T::TABLE));
            &Class { schema, functions, destroy: destroy_boxed::<T>, free }
        };
        let (references, instance) = (AtomicUsize::new(1), Box::into_raw(Box::new(value)).cast());
        let cell = ObjectCell {
            references,
            class,
            instance,
            route: Route::NONE,
            lease: 0,
            is_borrowed: AtomicBool::new(false),
        };
        Self(Box::leak(Box::new(cell)).into())
    }

    #[inline]
    fn cell(&self) -> &ObjectCell {
        // SAFETY: this reference keeps the cell alive.
        unsafe { self.0.as_ref() }
    }

    fn functions(&self) -> &'static [Function] {
        // SAFETY: a class is a constant of code that is never unmapped.
        unsafe { self.cell().class.functions.as_slice() }
    }

    #[inline]
    fn is_alone(&self) -> bool {
        self.cell().references.load(Ordering::Acquire) == 1
    }

    fn is_stale(&self) -> bool {
        let ObjectCell { route, lease, .. } = self.cell();
        // SAFETY: a cell has a reference to its owner.
        unsafe { route.to.as_ref() }
            .is_some_and(|it| *lease < it.first_lease.load(Ordering::Acquire))
    }

    #[cold]
    fn leaked(&self, label: &str) -> Error {
        let reason = "a future that borrows the object was leaked; drop futures, or await them";
        self.cell().route.error((Status::FAILED, reason.into()), label)
    }

    fn anchor(&self, is_exclusive: bool) -> Anchor {
        if is_exclusive {
            self.cell().is_borrowed.store(true, Ordering::Relaxed);
        }
        Anchor { held: self.share(), is_exclusive }
    }

    fn share(&self) -> Self {
        self.cell().references.fetch_add(1, Ordering::Relaxed);
        Self(self.0)
    }

    /// # Safety
    ///
    /// `function` is of this handle's class. Otherwise as for [`raw::Callee::enter_or_wait`].
    #[inline]
    unsafe fn enter(
        &self,
        function: Option<Function>,
        label: &str,
        wake: *const Wake,
    ) -> Result<Pass<'_>> {
        let ObjectCell { route, lease, instance, is_borrowed, .. } = self.cell();
        if is_borrowed.load(Ordering::Acquire) {
            return Err(self.leaked(label));
        }
        // SAFETY: the pass takes over the mark.
        let mark = unsafe { route.enter_loan(*lease, label, wake) }?;
        Pass::new(mark, function, *instance, route, label)
    }

    /// Notes that it goes along `route`. If it has no owner yet, it is of the one that it leaves.
    ///
    /// With a second reference, a call that passed no gate may be using it, so it stays as it is.
    fn hand_over(&mut self, route: Route) {
        if route.from.is_null() || !self.is_alone() {
            return;
        }
        // SAFETY: nothing else refers to the cell, and a route's owners are alive.
        unsafe {
            let cell = self.0.as_mut();
            if cell.route.to.is_null() {
                let (instance, destroy) = (cell.instance, cell.class.destroy);
                let loan =
                    Loan { instance, destroy, wake: ptr::null(), label: Span::new::<u8>(&[]) };
                cell.lease = ((*route.from).lend)(route.from, &loan);
                replace_owner(&mut cell.route.to, route.from);
            }
            replace_owner(&mut cell.route.from, route.to);
        }
    }

    fn into_wire(mut self, route: Route) -> HandleWire {
        self.hand_over(route);
        HandleWire { cell: core::mem::ManuallyDrop::new(self).0.as_ptr(), is_lent: false }
    }

    fn view(&self) -> HandleWire {
        HandleWire { cell: self.0.as_ptr(), is_lent: true }
    }

    /// # Safety
    ///
    /// `wire` is a valid handle, and is not used again.
    unsafe fn from_wire(wire: HandleWire, route: Route) -> Self {
        // SAFETY: a valid handle has a cell.
        let mut held = Self(unsafe { NonNull::new_unchecked(wire.cell) });
        if wire.is_lent {
            core::mem::forget(held.share());
        }
        held.hand_over(route);
        held
    }
}

impl HandleWire {
    /// Gives up a handle whose type is known only from a schema.
    ///
    /// # Safety
    ///
    /// It is a valid handle, and is not used again.
    pub unsafe fn discard(self) {
        // SAFETY: the caller's contract is the same.
        drop(unsafe { Held::from_wire(self, Route::NONE) });
    }
}

/// # Safety
///
/// Each owner is null or alive, and `place` has a reference to its own.
unsafe fn replace_owner(place: &mut *const Owner, owner: *const Owner) {
    // SAFETY: the caller vouches for both, and an owner begins with a `Shared`.
    unsafe {
        if !owner.is_null() {
            core::mem::forget(raw::Handle::retain(owner));
        }
        if !place.is_null() {
            drop(raw::Handle::adopt(*place));
        }
    }
    *place = owner;
}

impl Drop for Held {
    fn drop(&mut self) {
        if self.cell().references.fetch_sub(1, Ordering::AcqRel) != 1 {
            return;
        }
        // SAFETY: this was the last reference, so nothing uses the instance or the cell again.
        unsafe {
            let cell = self.0.as_mut();
            cell.route.end_loan(cell.lease, cell.instance, cell.class.destroy);
            replace_owner(&mut cell.route.from, ptr::null());
            replace_owner(&mut cell.route.to, ptr::null());
            (cell.class.free)(self.0.as_ptr());
        }
    }
}
