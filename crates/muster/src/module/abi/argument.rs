//! What a method may take.

use muster_record::write::Type;

use super::{Abi, Scratch};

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
            `&str`, `&T`, `&[T]`, `&mut [T]` or `&mut dyn FnMut(..)`; \
            mark a borrow of any other Rust type `#[opaque]`"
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
    /// Whether [`detach`](Self::detach) frees it from the caller, as an async method needs.
    const CAN_DETACH: bool = true;

    /// The wire form, valid as long as the original borrow and `scratch`.
    fn send(self, scratch: &mut Scratch) -> Self::Wire;

    /// # Safety
    ///
    /// `wire` is a valid value of `TYPE` for as long as the result lives, and is not used again.
    unsafe fn hold(wire: Self::Wire) -> Self::Held;

    /// Gives the argument to the method. It is called once.
    fn lend(held: &mut Self::Held) -> Self::Lent<'_>;

    /// Copies what it borrows. A future that was leaked is dropped after that borrow has ended.
    #[inline]
    fn detach(_: &mut Self::Held) {}
}

/// An argument that the callee gets as it was sent.
pub trait ByValue: Abi + for<'call> Argument<Lent<'call> = Self> {}

#[diagnostic::do_not_recommend]
impl<T: Abi + for<'call> Argument<Lent<'call> = T>> ByValue for T {}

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
            fn send(self, scratch: &mut $crate::__private::Scratch) -> <Self as $crate::Abi>::Wire {
                $crate::Abi::into_wire(self, scratch.route())
            }

            #[inline]
            unsafe fn hold(wire: <Self as $crate::Abi>::Wire) -> ::core::option::Option<Self> {
                // SAFETY: the caller's contract is the same.
                ::core::option::Option::Some(unsafe { $crate::Abi::from_wire(wire, $crate::raw::Route::NONE) })
            }

            #[inline]
            fn lend(held: &mut ::core::option::Option<Self>) -> Self {
                held.take().expect("an argument is lent once")
            }
        }
    };
    ([$($generics:tt)*] $ty:ty) => {
        $crate::__by_value!(@argument [$($generics)*] $ty);
        impl<$($generics)*> $crate::__private::Single for $ty {}
    };
}
