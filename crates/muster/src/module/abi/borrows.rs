//! Arguments that are borrowed for the call.

use std::vec::Vec;

use muster_record::write::Type;
use muster_record::{Scalar, Wrapper};

use super::containers::{Either, take_each};
use super::{Abi, Argument, Scratch};
use crate::raw::Span;

/// The caller's own values if they are plain, and otherwise a copy.
pub struct Borrowed<T> {
    theirs: *mut [T],
    copied: Vec<T>,
}

impl<T: Abi> Borrowed<T> {
    /// # Safety
    ///
    /// `span` holds valid views of `T` for as long as the result lives.
    #[inline]
    unsafe fn new(span: Span) -> Self {
        let data =
            if span.len == 0 { core::ptr::dangling_mut() } else { span.data.cast_mut().cast() };
        Self {
            theirs: core::ptr::slice_from_raw_parts_mut(data, span.len),
            // SAFETY: a view owns nothing, so taking it only copies.
            copied: if T::PLAIN { Vec::new() } else { unsafe { take_each(span) } },
        }
    }

    #[inline]
    fn get(&self) -> &[T] {
        // SAFETY: a plain view is the value itself, and `new` requires that it outlives `self`.
        if T::PLAIN { unsafe { &*self.theirs } } else { &self.copied }
    }
}

// SAFETY: a reference is a pointer to a view.
unsafe impl<T: Abi> Argument for &T {
    type Wire = *const ();
    type Held = Borrowed<T>;
    type Lent<'call> = &'call T;
    const TYPE: &'static Type = &Type::Wrapped(Wrapper::Ref, T::TYPE);

    #[inline]
    fn send(self, scratch: &mut Scratch) -> *const () {
        scratch.view(core::slice::from_ref(self)).data
    }

    #[inline]
    unsafe fn hold(data: *const ()) -> Borrowed<T> {
        // SAFETY: a valid reference points to one view.
        unsafe { Borrowed::new(Span { data, len: 1 }) }
    }

    #[inline]
    fn lend(held: &mut Borrowed<T>) -> &T {
        &held.get()[0]
    }
}

// SAFETY: a slice is a span of views.
unsafe impl<T: Abi> Argument for &[T] {
    type Wire = Span;
    type Held = Borrowed<T>;
    type Lent<'call> = &'call [T];
    const TYPE: &'static Type = &Type::Wrapped(Wrapper::Slice, T::TYPE);

    #[inline]
    fn send(self, scratch: &mut Scratch) -> Span {
        scratch.view(self)
    }

    #[inline]
    unsafe fn hold(wire: Span) -> Borrowed<T> {
        // SAFETY: a valid slice holds views.
        unsafe { Borrowed::new(wire) }
    }

    #[inline]
    fn lend(held: &mut Borrowed<T>) -> &[T] {
        held.get()
    }
}

/// Keeps safe code from making a `Held` of its own, or using one for another kind of argument.
pub struct Private<T>(T);

// SAFETY: a mutable slice is a span of plain values, which `TYPE` insists on.
unsafe impl<T: Abi> Argument for &mut [T] {
    type Wire = Span;
    type Held = Private<Borrowed<T>>;
    type Lent<'call> = &'call mut [T];
    const TYPE: &'static Type = {
        assert!(
            T::PLAIN,
            "`&mut [T]` needs plain data: scalars, arrays, and `#[repr(C)]` structs of those; \
             take a `Vec<T>` and return it"
        );
        &Type::Wrapped(Wrapper::SliceMut, T::TYPE)
    };

    #[inline]
    fn send(self, _: &mut Scratch) -> Span {
        Span { data: self.as_mut_ptr().cast(), len: self.len() }
    }

    #[inline]
    unsafe fn hold(wire: Span) -> Self::Held {
        // SAFETY: plain values are their own views.
        Private(unsafe { Borrowed::new(wire) })
    }

    #[inline]
    fn lend(held: &mut Self::Held) -> &mut [T] {
        // SAFETY: `hold` requires a valid mutable slice, which nothing else may use.
        unsafe { &mut *held.0.theirs }
    }
}

// SAFETY: text is a span of UTF-8.
unsafe impl Argument for &str {
    type Wire = Span;
    type Held = Private<Span>;
    type Lent<'call> = &'call str;
    const TYPE: &'static Type = &Type::Scalar(Scalar::Str);

    #[inline]
    fn send(self, _: &mut Scratch) -> Span {
        Span::new(self.as_bytes())
    }

    #[inline]
    unsafe fn hold(wire: Span) -> Private<Span> {
        Private(wire)
    }

    #[inline]
    fn lend(held: &mut Private<Span>) -> &str {
        // SAFETY: `hold` requires valid text that outlives `held`.
        unsafe { held.0.as_str() }
    }
}

// SAFETY: an option is an enum of `None` and `Some`.
unsafe impl<A: Argument> Argument for Option<A> {
    type Wire = Either<(), A::Wire>;
    type Held = Option<A::Held>;
    type Lent<'call> = Option<A::Lent<'call>>;
    const TYPE: &'static Type = &Type::Wrapped(Wrapper::Option, A::TYPE);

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
}
