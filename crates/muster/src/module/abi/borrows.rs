//! Arguments that are borrowed for the call.

use std::vec::Vec;

use muster_record::write::Type;
use muster_record::{Scalar, Wrapper};

use super::containers::{Either, take_each};
use super::{Abi, Argument, Scratch};
use crate::raw::{Buffer, Route, Span};

/// What a shared reference in an argument can point to.
///
/// # Safety
///
/// `Wire` has the layout that the format gives for `TYPE`, which is that of the reference.
pub unsafe trait Pointee: 'static {
    /// What it is an array of.
    type Element: Abi;
    /// What crosses.
    type Wire: Copy;
    /// The reference's type in the schema.
    const TYPE: &'static Type;

    /// The wire form, valid as long as both borrows.
    fn send(&self, scratch: &mut Scratch) -> Self::Wire;

    /// The views of its elements.
    fn span(wire: Self::Wire) -> Span;

    /// # Safety
    ///
    /// They are the elements of a valid value.
    unsafe fn from_elements(elements: &[Self::Element]) -> &Self;
}

// SAFETY: a reference is a pointer to a view.
unsafe impl<T: Abi> Pointee for T {
    type Element = T;
    type Wire = *const ();
    const TYPE: &'static Type = &Type::Wrapped(Wrapper::Ref, <T as Abi>::TYPE);

    #[inline]
    fn send(&self, scratch: &mut Scratch) -> *const () {
        scratch.view(core::slice::from_ref(self)).data
    }

    #[inline]
    fn span(data: *const ()) -> Span {
        Span { data, len: 1 }
    }

    #[inline]
    unsafe fn from_elements(elements: &[T]) -> &T {
        &elements[0]
    }
}

// SAFETY: a slice is a span of views.
unsafe impl<T: Abi> Pointee for [T] {
    type Element = T;
    type Wire = Span;
    const TYPE: &'static Type = &Type::Wrapped(Wrapper::Slice, <T as Abi>::TYPE);

    #[inline]
    fn send(&self, scratch: &mut Scratch) -> Span {
        scratch.view(self)
    }

    #[inline]
    fn span(wire: Span) -> Span {
        wire
    }

    #[inline]
    unsafe fn from_elements(elements: &[T]) -> &[T] {
        elements
    }
}

// SAFETY: text is a span of UTF-8.
unsafe impl Pointee for str {
    type Element = u8;
    type Wire = Span;
    const TYPE: &'static Type = &Type::Scalar(Scalar::Str);

    #[inline]
    fn send(&self, _: &mut Scratch) -> Span {
        Span::new(self.as_bytes())
    }

    #[inline]
    fn span(wire: Span) -> Span {
        wire
    }

    #[inline]
    unsafe fn from_elements(elements: &[u8]) -> &str {
        // SAFETY: valid text is UTF-8.
        unsafe { str::from_utf8_unchecked(elements) }
    }
}

/// The caller's own elements if they are plain, and otherwise a copy. Safe code cannot make one.
pub struct Borrowed<P: Pointee + ?Sized> {
    theirs: *const [P::Element],
    copied: Option<Vec<P::Element>>,
}

// SAFETY: the wire form and the type are those of `Pointee`.
#[diagnostic::do_not_recommend]
unsafe impl<P: Pointee + ?Sized> Argument for &P {
    type Wire = P::Wire;
    type Held = Borrowed<P>;
    type Lent<'call> = &'call P;
    const TYPE: &'static Type = P::TYPE;

    #[inline]
    fn send(self, scratch: &mut Scratch) -> P::Wire {
        P::send(self, scratch)
    }

    #[inline]
    unsafe fn hold(wire: P::Wire) -> Borrowed<P> {
        let span = P::span(wire);
        // SAFETY: the span holds views. A view owns nothing, so taking it only copies.
        let copied = (!P::Element::PLAIN).then(|| unsafe { take_each(span, Route::NONE) });
        Borrowed { theirs: elements(span), copied }
    }

    #[inline]
    fn lend(held: &mut Borrowed<P>) -> &P {
        // SAFETY: a plain view is the value itself, and `hold` requires that it outlives `held`.
        unsafe { P::from_elements(held.copied.as_deref().unwrap_or_else(|| &*held.theirs)) }
    }

    fn detach(held: &mut Borrowed<P>) {
        let span = Span { data: held.theirs.cast(), len: held.theirs.len() };
        // SAFETY: what has not been copied is plain, and is still lent.
        held.copied.get_or_insert_with(|| unsafe { Buffer::lent(span).into_vec() });
    }
}

#[inline]
fn elements<T>(Span { data, len }: Span) -> *mut [T] {
    let data = if len == 0 { core::ptr::dangling_mut() } else { data.cast_mut().cast() };
    core::ptr::slice_from_raw_parts_mut(data, len)
}

/// The caller's own elements. Safe code cannot make one.
pub struct BorrowedMut<T>(*mut [T]);

// SAFETY: a mutable slice is a span of plain values, which `TYPE` insists on.
unsafe impl<T: Abi> Argument for &mut [T] {
    type Wire = Span;
    type Held = BorrowedMut<T>;
    type Lent<'call> = &'call mut [T];
    const CAN_DETACH: bool = false;
    const TYPE: &'static Type = {
        assert!(
            T::PLAIN,
            "`&mut [T]` needs plain data: scalars, arrays, and `#[repr(C)]` structs of those; \
             take a `Vec<T>` and return it"
        );
        &Type::Wrapped(Wrapper::SliceMut, <T as Abi>::TYPE)
    };

    #[inline]
    fn send(self, _: &mut Scratch) -> Span {
        Span { data: self.as_mut_ptr().cast(), len: self.len() }
    }

    #[inline]
    unsafe fn hold(wire: Span) -> Self::Held {
        BorrowedMut(elements(wire))
    }

    #[inline]
    fn lend(held: &mut Self::Held) -> &mut [T] {
        // SAFETY: `hold` requires a valid mutable slice, which nothing else may use.
        unsafe { &mut *held.0 }
    }
}

// SAFETY: an option is an enum of `None` and `Some`.
unsafe impl<A: Argument> Argument for Option<A> {
    type Wire = Either<(), A::Wire>;
    type Held = Option<A::Held>;
    type Lent<'call> = Option<A::Lent<'call>>;
    const TYPE: &'static Type = &Type::Wrapped(Wrapper::Option, A::TYPE);
    const CAN_DETACH: bool = A::CAN_DETACH;

    #[inline]
    fn send(self, scratch: &mut Scratch) -> Self::Wire {
        Either::from_option(self.map(|argument| argument.send(scratch)))
    }

    #[inline]
    unsafe fn hold(wire: Self::Wire) -> Self::Held {
        // SAFETY: the field of a valid option is valid.
        wire.into_option().map(|wire| unsafe { A::hold(wire) })
    }

    #[inline]
    fn lend(held: &mut Self::Held) -> Self::Lent<'_> {
        held.as_mut().map(A::lend)
    }

    fn detach(held: &mut Self::Held) {
        held.iter_mut().for_each(A::detach);
    }
}
