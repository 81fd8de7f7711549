//! What a method may take and return.

use muster_record::write::Type;

use super::{Abi, Scratch};
use crate::Result;

/// An owned value, or a borrow that ends with the call.
///
/// The callee gets a [`Lent`](Self::Lent) that borrows from a local, so no spelling of a longer
/// lifetime passes the borrow checker.
///
/// # Safety
///
/// `Wire` has the layout that the format gives for `TYPE`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an argument of an interface's method",
    label = "cannot cross between modules",
    note = "use a scalar, `String`, `Vec`, `Option`, a type with `#[derive(muster::Abi)]`, \
            `&str`, `&T`, `&[T]` or `&mut [T]`"
)]
pub unsafe trait Argument {
    /// What crosses.
    type Wire: Copy;
    /// What the callee keeps during the call.
    type Held;
    /// What the method gets.
    type Lent<'call>;
    /// Its type in the schema.
    const TYPE: &'static Type;

    /// The wire form, valid as long as the original borrow and `scratch`.
    fn send(self, scratch: &mut Scratch) -> Self::Wire;

    /// # Safety
    ///
    /// `wire` is a valid value of `TYPE` for as long as the result lives, and is not used again.
    unsafe fn hold(wire: Self::Wire) -> Self::Held;

    /// Gives the argument to the method. It is called once.
    fn lend(held: &mut Self::Held) -> Self::Lent<'_>;
}

/// What a method returns: an owned value, or a `muster::Result` of one.
///
/// # Safety
///
/// `Wire` has the layout that the format gives for `TYPE`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be returned from an interface's method",
    label = "cannot cross between modules",
    note = "return a scalar, `String`, `Vec`, `Option`, a type with `#[derive(muster::Abi)]`, \
            or a `muster::Result` of one; a borrow cannot outlive the call"
)]
pub unsafe trait Reply {
    /// What the caller gets if all goes well.
    type Value;
    /// What crosses.
    type Wire: Copy;
    /// Its type in the schema.
    const TYPE: &'static Type;
    /// Whether it can be an error.
    const FALLIBLE: bool;

    /// Gives the value away.
    fn send(self) -> Result<Self::Wire>;

    /// # Safety
    ///
    /// `wire` is a valid value of `TYPE`, and is not used again.
    unsafe fn receive(wire: Self::Wire) -> Self::Value;
}

/// Lets an `Abi` type be taken and returned. A blanket impl would overlap with those for
/// references and results.
#[doc(hidden)]
#[macro_export]
macro_rules! __by_value {
    (@argument [$($generics:tt)*] $ty:ty) => {
        // SAFETY: the wire form and the type are those of `Abi`.
        unsafe impl<$($generics)*> $crate::__private::Argument for $ty {
            type Wire = <Self as $crate::Abi>::Wire;
            type Held = ::core::option::Option<Self>;
            type Lent<'call> = Self;
            const TYPE: &'static $crate::__private::write::Type = <Self as $crate::Abi>::TYPE;

            #[inline]
            fn send(self, _: &mut $crate::__private::Scratch) -> <Self as $crate::Abi>::Wire {
                $crate::Abi::into_wire(self)
            }

            #[inline]
            unsafe fn hold(wire: <Self as $crate::Abi>::Wire) -> ::core::option::Option<Self> {
                // SAFETY: the caller's contract is the same.
                ::core::option::Option::Some(unsafe { $crate::Abi::from_wire(wire) })
            }

            #[inline]
            fn lend(held: &mut ::core::option::Option<Self>) -> Self {
                held.take().expect("an argument is lent once")
            }
        }
    };
    (@reply [$($generics:tt)*] $ty:ty) => {
        // SAFETY: the wire form and the type are those of `Abi`.
        unsafe impl<$($generics)*> $crate::__private::Reply for $ty {
            type Value = Self;
            type Wire = <Self as $crate::Abi>::Wire;
            const TYPE: &'static $crate::__private::write::Type = <Self as $crate::Abi>::TYPE;
            const FALLIBLE: bool = false;

            #[inline]
            fn send(self) -> $crate::Result<<Self as $crate::Abi>::Wire> {
                ::core::result::Result::Ok($crate::Abi::into_wire(self))
            }

            #[inline]
            unsafe fn receive(wire: <Self as $crate::Abi>::Wire) -> Self {
                // SAFETY: the caller's contract is the same.
                unsafe { $crate::Abi::from_wire(wire) }
            }
        }
    };
    ([$($generics:tt)*] $ty:ty) => {
        $crate::__by_value!(@argument [$($generics)*] $ty);
        $crate::__by_value!(@reply [$($generics)*] $ty);
    };
}

// SAFETY: the wire form and the type are those of `T`; an error goes by the status.
unsafe impl<T: Abi> Reply for Result<T> {
    type Value = T;
    type Wire = T::Wire;
    const TYPE: &'static Type = T::TYPE;
    const FALLIBLE: bool = true;

    #[inline]
    fn send(self) -> Result<T::Wire> {
        self.map(T::into_wire)
    }

    #[inline]
    unsafe fn receive(wire: T::Wire) -> T {
        // SAFETY: the caller's contract is the same.
        unsafe { T::from_wire(wire) }
    }
}
