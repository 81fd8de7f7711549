//! Values that the host sets while a module runs.

use core::fmt;
use core::mem::transmute_copy;
use core::ptr;
use core::sync::atomic::Ordering;
use std::string::{String, ToString};
use std::sync::{Arc, Mutex, PoisonError};

use muster_record::Scalar;
use muster_record::write::Literal;

use super::raw::{Buffer, Change, Handle, ParamCell, Span, outcome};
use crate::{Error, Result};

/// A value that can be set while the module runs. A value that was set outlasts reloads.
///
/// A module gets one through a `#[param]` field. Clones are cheap, and see the same value.
#[derive(Clone)]
pub struct Param<T: ParamValue>(Backing<T>);

#[derive(Clone)]
enum Backing<T> {
    Host(Handle<ParamCell>),
    Fake(Arc<Mutex<T>>),
}

impl<T: ParamValue> Param<T> {
    /// A parameter with no host and no range, for a unit test.
    pub fn fake(value: T) -> Self {
        Self(Backing::Fake(Arc::new(Mutex::new(value))))
    }

    /// The present value.
    #[inline]
    pub fn get(&self) -> T {
        match &self.0 {
            Backing::Host(cell) => T::from_parts(cell.bits.load(Ordering::Acquire), || {
                // SAFETY: `get` takes the cell, and gives text.
                unsafe {
                    let text =
                        outcome::<Buffer>(|out| (cell.get)(cell.as_ptr().cast(), ptr::null(), out));
                    text.map_or(String::new(), |text| text.into_string())
                }
            }),
            Backing::Fake(value) => value.lock().unwrap_or_else(PoisonError::into_inner).clone(),
        }
    }

    /// Sets it from inside the module, whatever its access. Its hook is not called.
    ///
    /// # Errors
    ///
    /// If the value is out of its range.
    pub fn set(&self, value: T) -> Result<()> {
        match &self.0 {
            Backing::Host(cell) => {
                let text = value.to_string();
                let span = Span::new(text.as_bytes());
                // SAFETY: `set` takes the cell and text, and gives nothing.
                unsafe {
                    outcome(|out| (cell.set)(cell.as_ptr().cast(), (&raw const span).cast(), out))
                }
                .map_err(|(_, message)| Error::new(message))
            }
            Backing::Fake(place) => {
                *place.lock().unwrap_or_else(PoisonError::into_inner) = value;
                Ok(())
            }
        }
    }
}

impl<T: ParamValue + fmt::Debug> fmt::Debug for Param<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Param").field(&self.get()).finish()
    }
}

/// What a [`Param`] can hold: `bool`, an integer of up to 64 bits, a float, or `String`.
#[diagnostic::on_unimplemented(
    message = "a parameter cannot hold `{Self}`",
    label = "use `bool`, an integer of up to 64 bits, a float or `String`"
)]
pub trait ParamValue: sealed::Parts {}

mod sealed {
    pub trait Parts: Clone + core::fmt::Display + Send + Sync + 'static {
        /// How a constant of it is written.
        type Literal: Copy;
        const SCALAR: super::Scalar;
        const ZERO: Self::Literal;

        fn from_parts(bits: u64, text: impl FnOnce() -> super::String) -> Self;
    }
}

impl ParamValue for String {}

impl sealed::Parts for String {
    type Literal = &'static str;
    const SCALAR: Scalar = Scalar::String;
    const ZERO: &'static str = "";

    fn from_parts(_: u64, text: impl FnOnce() -> Self) -> Self {
        text()
    }
}

macro_rules! numbers {
    ($($ty:ty as $scalar:ident: $zero:expr, |$value:ident| $widen:expr, |$bits:ident| $narrow:expr;)*) => {
        $(
            impl ParamValue for $ty {}

            impl sealed::Parts for $ty {
                type Literal = Self;
                const SCALAR: Scalar = Scalar::$scalar;
                const ZERO: Self = $zero;

                #[inline]
                fn from_parts($bits: u64, _: impl FnOnce() -> String) -> Self {
                    $narrow
                }
            }
        )*

        /// A constant as the record has it. A `const fn` cannot call a trait's method, so it looks
        /// at the type.
        pub const fn param_literal<T: ParamValue>(literal: T::Literal) -> Literal {
            // SAFETY: the trait is sealed, and only one type has each scalar.
            unsafe {
                match T::SCALAR {
                    $(Scalar::$scalar => {
                        let $value: $ty = transmute_copy(&literal);
                        Literal::Bits($widen)
                    })*
                    _ => Literal::Text(transmute_copy(&literal)),
                }
            }
        }
    };
}

numbers! {
    bool as Bool: false, |value| value as u64, |bits| bits != 0;
    u8 as U8: 0, |value| value as u64, |bits| bits as u8;
    u16 as U16: 0, |value| value as u64, |bits| bits as u16;
    u32 as U32: 0, |value| value as u64, |bits| bits as u32;
    u64 as U64: 0, |value| value, |bits| bits;
    usize as Usize: 0, |value| value as u64, |bits| bits as usize;
    i8 as I8: 0, |value| value as u64, |bits| bits as i8;
    i16 as I16: 0, |value| value as u64, |bits| bits as i16;
    i32 as I32: 0, |value| value as u64, |bits| bits as i32;
    i64 as I64: 0, |value| value as u64, |bits| bits as i64;
    isize as Isize: 0, |value| value as u64, |bits| bits as isize;
    f32 as F32: 0.0, |value| (value as f64).to_bits(), |bits| f64::from_bits(bits) as f32;
    f64 as F64: 0.0, |value| value.to_bits(), |bits| f64::from_bits(bits);
}

/// The type of a `#[param]` field.
#[diagnostic::on_unimplemented(
    message = "`#[param]` cannot fill a field of type `{Self}`",
    label = "use `muster::Param<T>`"
)]
pub trait ParamField {
    /// What it holds.
    type Value: ParamValue;
    /// That type's code.
    const SCALAR: Scalar = <Self::Value as sealed::Parts>::SCALAR;
    /// The default, where none is given.
    const ZERO: <Self::Value as sealed::Parts>::Literal = <Self::Value as sealed::Parts>::ZERO;

    /// # Safety
    ///
    /// `cell` is a live object of a host.
    unsafe fn from_cell(cell: *const ParamCell) -> Self;

    /// # Safety
    ///
    /// The change is of a parameter of this type.
    unsafe fn new_value(change: &Change) -> Self::Value {
        // SAFETY: the text is UTF-8, and is lent for the call.
        sealed::Parts::from_parts(change.bits, || unsafe { change.text.as_str() }.into())
    }
}

impl<T: ParamValue> ParamField for Param<T> {
    type Value = T;

    unsafe fn from_cell(cell: *const ParamCell) -> Self {
        // SAFETY: a cell begins with a `Shared`.
        Self(Backing::Host(unsafe { Handle::retain(cell) }))
    }
}
