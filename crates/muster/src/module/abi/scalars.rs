//! Types that are their own wire form.

use muster_record::Scalar;
use muster_record::write::Type;

use super::{Abi, Scratch};
use crate::raw::Route;

macro_rules! scalars {
    ($($ty:ty: $scalar:ident),* $(,)?) => {$(
        // SAFETY: the format gives this scalar the layout that Rust does.
        unsafe impl Abi for $ty {
            type Wire = Self;
            const TYPE: &'static Type = &Type::Scalar(Scalar::$scalar);
            const PLAIN: bool = true;

            #[inline]
            fn into_wire(self, _: Route) -> Self {
                self
            }

            #[inline]
            fn view(&self, _: &mut Scratch) -> Self {
                *self
            }

            #[inline]
            unsafe fn from_wire(wire: Self, _: Route) -> Self {
                wire
            }
        }

        crate::__by_value!([] $ty);
    )*};
}

scalars! {
    (): Unit, bool: Bool, char: Char, f32: F32, f64: F64,
    u8: U8, u16: U16, u32: U32, u64: U64, usize: Usize,
    i8: I8, i16: I16, i32: I32, i64: I64, isize: Isize,
}
