//! What a method may return.

use muster_record::write::Type;

use super::Abi;
use crate::raw::Route;
use crate::{Error, Result, Untyped};

/// What a caller gets from a method that is declared to return `R`.
pub type Outcome<R> = Result<<R as Reply>::Value, Error<<R as Reply>::Returned>>;

/// What a method returns: an owned value, or a `Result` of one.
///
/// # Safety
///
/// `Wire` has the layout that the format gives for `TYPE`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be returned from an interface's method",
    label = "cannot cross between modules",
    note = "return a scalar, `String`, `Vec`, `Option`, a type with `#[derive(muster::Abi)]`, \
            a `muster::Object<dyn Trait>`, or a `Result` whose error is `muster::Error` or such \
            a type; a borrow cannot outlive the call"
)]
pub unsafe trait Reply: Sized + 'static {
    /// What the caller gets if all goes well.
    type Value;
    /// The method's own type of error.
    type Returned;
    /// What crosses.
    type Wire: Copy;
    /// Its type in the schema.
    const TYPE: &'static Type;
    /// Whether it can be a `muster::Error`.
    const FALLIBLE: bool = false;

    /// Gives the value away.
    fn send(self) -> Result<Self::Wire>;

    /// # Safety
    ///
    /// `wire` is a valid value of `TYPE`, and is not used again.
    unsafe fn receive(wire: Self::Wire, route: Route) -> Self;

    /// As its caller sees it. `blank` gives the error to put one of the method's own in.
    fn flatten(self, blank: impl FnOnce() -> Error) -> Outcome<Self>;

    /// As it was declared, if that type can hold the outcome.
    fn restore(outcome: Outcome<Self>) -> Result<Self>;
}

/// An `Abi` type that is not a `Result`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be returned from an interface's method",
    label = "cannot cross between modules"
)]
pub trait Single: Abi {}

// SAFETY: the wire form and the type are those of `Abi`.
#[diagnostic::do_not_recommend]
unsafe impl<T: Single> Reply for T {
    type Value = T;
    type Returned = Untyped;
    type Wire = T::Wire;
    const TYPE: &'static Type = <T as Abi>::TYPE;

    #[inline]
    fn send(self) -> Result<T::Wire> {
        Ok(self.into_wire(Route::NONE))
    }

    #[inline]
    unsafe fn receive(wire: T::Wire, route: Route) -> T {
        // SAFETY: the caller's contract is the same.
        unsafe { T::from_wire(wire, route) }
    }

    #[inline]
    fn flatten(self, _: impl FnOnce() -> Error) -> Result<T> {
        Ok(self)
    }

    fn restore(outcome: Result<T>) -> Result<T> {
        outcome
    }
}

// SAFETY: the wire form and the type are those of `T`; an error goes by the status.
#[diagnostic::do_not_recommend]
unsafe impl<T: Abi> Reply for Result<T> {
    type Value = T;
    type Returned = Untyped;
    type Wire = T::Wire;
    const TYPE: &'static Type = T::TYPE;
    const FALLIBLE: bool = true;

    #[inline]
    fn send(self) -> Result<T::Wire> {
        self.map(|value| value.into_wire(Route::NONE))
    }

    #[inline]
    unsafe fn receive(wire: T::Wire, route: Route) -> Self {
        // SAFETY: the caller's contract is the same.
        Ok(unsafe { T::from_wire(wire, route) })
    }

    #[inline]
    fn flatten(self, _: impl FnOnce() -> Error) -> Self {
        self
    }

    fn restore(outcome: Self) -> Result<Self> {
        Ok(outcome)
    }
}

// SAFETY: the wire form and the type are those of `Abi`.
#[diagnostic::do_not_recommend]
unsafe impl<T: Abi, E: Abi> Reply for Result<T, E> {
    type Value = T;
    type Returned = E;
    type Wire = <Self as Abi>::Wire;
    const TYPE: &'static Type = <Self as Abi>::TYPE;

    #[inline]
    fn send(self) -> Result<<Self as Abi>::Wire> {
        Ok(self.into_wire(Route::NONE))
    }

    #[inline]
    unsafe fn receive(wire: <Self as Abi>::Wire, route: Route) -> Self {
        // SAFETY: the caller's contract is the same.
        unsafe { Self::from_wire(wire, route) }
    }

    #[inline]
    fn flatten(self, blank: impl FnOnce() -> Error) -> Result<T, Error<E>> {
        self.map_err(|returned| blank().typed(Some(returned)))
    }

    fn restore(outcome: Result<T, Error<E>>) -> Result<Self> {
        outcome.map_or_else(|error| error.into_returned().map(Err), |value| Ok(Ok(value)))
    }
}
