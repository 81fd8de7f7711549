//! Values that the host sets while a module runs.

use core::fmt;
use core::marker::PhantomData;
use core::mem::transmute_copy;
use core::sync::atomic::Ordering;

use muster_record::Scalar;

use super::handle::Handle;
use super::raw::ParamCell;

/// A value that the host can set while the module runs. A value that was set outlasts reloads.
///
/// A module gets one through a `#[param]` field. Clones are cheap, and see the same value.
#[derive(Clone)]
pub struct Param<T: ParamValue>(Handle<ParamCell>, PhantomData<T>);

impl<T: ParamValue> Param<T> {
    /// The present value.
    #[inline]
    pub fn get(&self) -> T {
        T::from_bits(self.0.bits.load(Ordering::Acquire))
    }
}

impl<T: ParamValue + fmt::Debug> fmt::Debug for Param<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Param").field(&self.get()).finish()
    }
}

/// What a [`Param`] can hold: `bool`, an integer of up to 64 bits, or a float.
#[diagnostic::on_unimplemented(
    message = "a parameter cannot hold `{Self}`",
    label = "use `bool`, an integer of up to 64 bits, or a float"
)]
pub trait ParamValue: sealed::Bits {}

mod sealed {
    pub trait Bits: Copy + Send + Sync + 'static {
        const SCALAR: super::Scalar;

        fn from_bits(bits: u64) -> Self;
    }
}

macro_rules! values {
    ($($ty:ty as $scalar:ident: |$value:ident| $widen:expr, |$bits:ident| $narrow:expr;)*) => {
        $(
            impl ParamValue for $ty {}

            impl sealed::Bits for $ty {
                const SCALAR: Scalar = Scalar::$scalar;

                #[inline]
                fn from_bits($bits: u64) -> Self {
                    $narrow
                }
            }
        )*

        /// The bits of a default. A `const fn` cannot call a trait's method, so it looks at the type.
        pub const fn param_bits<T: ParamValue>(default: T) -> u64 {
            match T::SCALAR {
                $(Scalar::$scalar => {
                    // SAFETY: the trait is sealed, and only this type has this scalar.
                    let $value: $ty = unsafe { transmute_copy(&default) };
                    $widen
                })*
                _ => unreachable!(),
            }
        }
    };
}

values! {
    bool as Bool: |value| value as u64, |bits| bits != 0;
    u8 as U8: |value| value as u64, |bits| bits as u8;
    u16 as U16: |value| value as u64, |bits| bits as u16;
    u32 as U32: |value| value as u64, |bits| bits as u32;
    u64 as U64: |value| value, |bits| bits;
    usize as Usize: |value| value as u64, |bits| bits as usize;
    i8 as I8: |value| value as u64, |bits| bits as i8;
    i16 as I16: |value| value as u64, |bits| bits as i16;
    i32 as I32: |value| value as u64, |bits| bits as i32;
    i64 as I64: |value| value as u64, |bits| bits as i64;
    isize as Isize: |value| value as u64, |bits| bits as isize;
    f32 as F32: |value| (value as f64).to_bits(), |bits| f64::from_bits(bits) as f32;
    f64 as F64: |value| value.to_bits(), |bits| f64::from_bits(bits);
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
    const SCALAR: Scalar = <Self::Value as sealed::Bits>::SCALAR;

    /// # Safety
    ///
    /// `cell` is a live object of a host.
    unsafe fn from_cell(cell: *const ParamCell) -> Self;
}

impl<T: ParamValue> ParamField for Param<T> {
    type Value = T;

    unsafe fn from_cell(cell: *const ParamCell) -> Self {
        // SAFETY: a cell begins with a `Shared`.
        Self(unsafe { Handle::retain(cell) }, PhantomData)
    }
}
