//! The wire forms of the standard library's containers.

use std::boxed::Box;
use std::string::String;
use std::vec::Vec;

use muster_record::write::Type;
use muster_record::{Scalar, Wrapper};

use super::{Abi, Scratch, Single};
use crate::raw::{Buffer, Route, Span};

// SAFETY: a string is a buffer of UTF-8.
unsafe impl Abi for String {
    type Wire = Buffer;
    const TYPE: &'static Type = &Type::Scalar(Scalar::String);

    #[inline]
    fn into_wire(self, _: Route) -> Buffer {
        Buffer::new(self.into_bytes())
    }

    #[inline]
    fn view(&self, _: &mut Scratch) -> Buffer {
        Buffer::lent(Span::new(self.as_bytes()))
    }

    #[inline]
    unsafe fn from_wire(wire: Buffer, _: Route) -> Self {
        // SAFETY: a valid string holds UTF-8.
        unsafe { wire.into_string() }
    }
}

// SAFETY: a vector is a buffer of its elements' wire forms.
unsafe impl<T: Abi> Abi for Vec<T> {
    type Wire = Buffer;
    const TYPE: &'static Type = &Type::Wrapped(Wrapper::Vec, T::TYPE);

    fn into_wire(self, route: Route) -> Buffer {
        if T::PLAIN {
            Buffer::new(self)
        } else {
            Buffer::new(self.into_iter().map(|value| value.into_wire(route)).collect())
        }
    }

    fn view(&self, scratch: &mut Scratch) -> Buffer {
        Buffer::lent(scratch.view(self))
    }

    unsafe fn from_wire(wire: Buffer, route: Route) -> Self {
        // SAFETY: the elements are valid wire forms. Each is taken once, and then the array freed.
        unsafe {
            if T::PLAIN {
                return wire.into_vec();
            }
            let values = take_each(wire.span, route);
            wire.free(align_of::<T::Wire>());
            values
        }
    }
}

/// # Safety
///
/// `span` holds valid wire forms of `T`, which are not used again.
pub(super) unsafe fn take_each<T: Abi>(span: Span, route: Route) -> Vec<T> {
    // SAFETY: the caller vouches for the elements.
    unsafe { span.as_slice().iter().map(|&wire| T::from_wire(wire, route)).collect() }
}

// SAFETY: a box is a buffer of one element.
unsafe impl<T: Abi> Abi for Box<T> {
    type Wire = Buffer;
    const TYPE: &'static Type = &Type::Wrapped(Wrapper::Box, T::TYPE);

    fn into_wire(self, route: Route) -> Buffer {
        Buffer::new(std::vec![(*self).into_wire(route)])
    }

    fn view(&self, scratch: &mut Scratch) -> Buffer {
        Buffer::lent(scratch.view(core::slice::from_ref(&**self)))
    }

    unsafe fn from_wire(wire: Buffer, route: Route) -> Self {
        // SAFETY: a valid box has one element. It is taken once, and then the array freed.
        unsafe {
            let value = T::from_wire(*wire.span.data.cast(), route);
            wire.free(align_of::<T::Wire>());
            Box::new(value)
        }
    }
}

// SAFETY: an array is an array of its elements' wire forms.
unsafe impl<T: Abi, const N: usize> Abi for [T; N] {
    type Wire = [T::Wire; N];
    const TYPE: &'static Type = &Type::array(N, T::TYPE);
    const PLAIN: bool = T::PLAIN;

    fn into_wire(self, route: Route) -> Self::Wire {
        self.map(|value| value.into_wire(route))
    }

    fn view(&self, scratch: &mut Scratch) -> Self::Wire {
        self.each_ref().map(|value| value.view(scratch))
    }

    unsafe fn from_wire(wire: Self::Wire, route: Route) -> Self {
        // SAFETY: each element is valid, and is taken once.
        wire.map(|element| unsafe { T::from_wire(element, route) })
    }
}

/// An enum of two variants with one field each. An `Option` is one whose first field is `()`.
#[derive(Clone, Copy)]
#[repr(C, u32)]
pub enum Either<First, Second> {
    First(First),
    Second(Second),
}

impl<Wire> Either<(), Wire> {
    #[inline]
    pub(super) fn from_option(option: Option<Wire>) -> Self {
        option.map_or(Self::First(()), Self::Second)
    }

    #[inline]
    pub(super) fn into_option(self) -> Option<Wire> {
        match self {
            Self::First(()) => None,
            Self::Second(wire) => Some(wire),
        }
    }
}

// SAFETY: an option is an enum of `None` and `Some`.
unsafe impl<T: Abi> Abi for Option<T> {
    type Wire = Either<(), T::Wire>;
    const TYPE: &'static Type = &Type::Wrapped(Wrapper::Option, T::TYPE);

    fn into_wire(self, route: Route) -> Self::Wire {
        Either::from_option(self.map(|value| value.into_wire(route)))
    }

    fn view(&self, scratch: &mut Scratch) -> Self::Wire {
        Either::from_option(self.as_ref().map(|value| value.view(scratch)))
    }

    unsafe fn from_wire(wire: Self::Wire, route: Route) -> Self {
        // SAFETY: the field of a valid option is valid.
        wire.into_option().map(|wire| unsafe { T::from_wire(wire, route) })
    }
}

// SAFETY: a result is an enum of `Ok` and `Err`.
unsafe impl<T: Abi, E: Abi> Abi for Result<T, E> {
    type Wire = Either<T::Wire, E::Wire>;
    const TYPE: &'static Type = &Type::Result(T::TYPE, E::TYPE);

    fn into_wire(self, route: Route) -> Self::Wire {
        match self {
            Ok(value) => Either::First(value.into_wire(route)),
            Err(error) => Either::Second(error.into_wire(route)),
        }
    }

    fn view(&self, scratch: &mut Scratch) -> Self::Wire {
        match self {
            Ok(value) => Either::First(value.view(scratch)),
            Err(error) => Either::Second(error.view(scratch)),
        }
    }

    unsafe fn from_wire(wire: Self::Wire, route: Route) -> Self {
        // SAFETY: the field of a valid result is valid.
        unsafe {
            match wire {
                Either::First(value) => Ok(T::from_wire(value, route)),
                Either::Second(error) => Err(E::from_wire(error, route)),
            }
        }
    }
}

crate::__by_value!([] String);
crate::__by_value!([T: Abi] Vec<T>);
crate::__by_value!([T: Abi] Box<T>);
crate::__by_value!([T: Abi, const N: usize] [T; N]);
crate::__by_value!(@argument [T: Abi, E: Abi] Result<T, E>);
impl<T: Abi> Single for Option<T> {}
