//! What crosses between modules, and in what form.

mod argument;
mod borrows;
mod containers;
mod scalars;

use std::vec::Vec;

pub use argument::{Argument, Reply};
use muster_record::write::Type;

use super::raw::{Buffer, Span};

/// An owned value that can cross between modules, whatever compiler and allocator each has.
///
/// Muster implements it for `bool`, `char`, integers of up to 64 bits, floats, `()`, `String`, and
/// `Vec`, `Box`, `Option`, `Result` and arrays of such values. [Derive](macro@crate::Abi) it for
/// your own structs and enums.
///
/// # Safety
///
/// Only the derive implements it for other types.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot cross between modules",
    label = "not an owned `Abi` value",
    note = "use a scalar, `String`, a `Vec`, `Box`, `Option`, `Result` or array of those, \
            or a type with `#[derive(muster::Abi)]`"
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

    /// Gives the value away.
    #[doc(hidden)]
    fn into_wire(self) -> Self::Wire;

    /// A wire form that owns nothing, and is valid as long as both borrows.
    #[doc(hidden)]
    fn view(&self, scratch: &mut Scratch) -> Self::Wire;

    /// Takes over what `wire` owns, and copies the rest.
    ///
    /// # Safety
    ///
    /// `wire` is a valid value of `TYPE`, and is not used again.
    #[doc(hidden)]
    unsafe fn from_wire(wire: Self::Wire) -> Self;
}

/// Holds the arrays that views need, until the call ends.
#[derive(Default)]
pub struct Scratch(Vec<Kept>);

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
    /// The wire forms of `values`, with no copy if they are plain.
    #[inline]
    fn view<T: Abi>(&mut self, values: &[T]) -> Span {
        if T::PLAIN {
            return Span::new(values);
        }
        let buffer = Buffer::new(values.iter().map(|value| value.view(self)).collect());
        self.0.push(Kept { buffer, align: align_of::<T::Wire>() });
        buffer.span
    }
}
