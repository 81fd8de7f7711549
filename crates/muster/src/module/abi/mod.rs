//! What crosses between modules, and in what form.

mod argument;
mod borrows;
mod containers;
mod opaque;
mod reply;
mod scalars;
mod tuples;

use std::vec::Vec;

pub use argument::{Argument, ByValue};
pub use borrows::Pointee;
use muster_record::write::Type;
pub use opaque::{AnyReference, Extent, NoExtent};
pub use reply::{Outcome, Reply, Single};

use super::raw::{Buffer, Route, Span};

/// An owned value that can cross between modules, whatever compiler and allocator each has.
///
/// Muster implements it for `bool`, `char`, integers of up to 64 bits, floats, `()`, `String`,
/// [`Object`](crate::Object), [`Callback`](crate::Callback), and `Vec`, `Box`, `Option`, `Result`,
/// arrays and tuples of such values. [Derive](macro@crate::Abi) it for your own structs and enums.
///
/// # Safety
///
/// Only the derive implements it for other types.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot cross between modules",
    label = "not an owned `Abi` value",
    note = "use a scalar, `String`, a `Vec`, `Box`, `Option`, `Result`, array or tuple of those, \
            or a type with `#[derive(muster::Abi)]`; for a map, a `Vec` of pairs; for behaviour, \
            `muster::Object<dyn Trait>` or `muster::Callback<dyn Fn(..)>`"
)]
pub unsafe trait Abi: Sized + Send + Sync + 'static {
    /// Has the C layout that `docs/format.md` gives for `TYPE`.
    #[doc(hidden)]
    type Wire: Copy;

    #[doc(hidden)]
    const TYPE: &'static Type;

    /// Whether a value is its own wire form, and owns nothing.
    #[doc(hidden)]
    const PLAIN: bool = false;

    /// Gives the value away. A caller passes the route that it takes, and a callee passes none.
    #[doc(hidden)]
    fn into_wire(self, route: Route) -> Self::Wire;

    /// A wire form that owns nothing, and is valid as long as both borrows.
    #[doc(hidden)]
    fn view(&self, scratch: &mut Scratch) -> Self::Wire;

    /// Takes over what `wire` owns, and copies the rest.
    ///
    /// # Safety
    ///
    /// `wire` is a valid value of `TYPE`, and is not used again.
    #[doc(hidden)]
    unsafe fn from_wire(wire: Self::Wire, route: Route) -> Self;
}

/// Holds the arrays that views need, until the call ends.
pub struct Scratch {
    kept: Vec<Kept>,
    route: Route,
}

struct Kept {
    buffer: Buffer,
    align: usize,
}

impl Drop for Kept {
    fn drop(&mut self) {
        // SAFETY: `Scratch::view` made the buffer from elements with this alignment.
        unsafe { self.buffer.free(self.align) }
    }
}

impl Scratch {
    #[inline(always)]
    pub(super) fn new(route: Route) -> Self {
        Self { kept: Vec::new(), route }
    }

    /// From the caller to the callee.
    #[inline(always)]
    pub fn route(&self) -> Route {
        self.route
    }

    /// The wire forms of `values`, with no copy if they are plain.
    #[inline]
    fn view<T: Abi>(&mut self, values: &[T]) -> Span {
        if T::PLAIN {
            return Span::new(values);
        }
        let buffer = Buffer::new(values.iter().map(|value| value.view(self)).collect());
        self.kept.push(Kept { buffer, align: align_of::<T::Wire>() });
        buffer.span
    }
}
