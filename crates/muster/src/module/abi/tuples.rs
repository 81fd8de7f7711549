//! The wire forms of tuples.

use muster_record::write::Type;

use super::{Abi, Scratch};
use crate::raw::Route;

macro_rules! tuples {
    ($($wire:ident($($part:ident $position:tt),*);)*) => {$(
        #[derive(Clone, Copy)]
        #[repr(C)]
        pub struct $wire<$($part),*>($($part),*);

        // SAFETY: a tuple is a struct of its parts' wire forms.
        unsafe impl<$($part: Abi),*> Abi for ($($part),*) {
            type Wire = $wire<$($part::Wire),*>;
            const TYPE: &'static Type = &Type::Tuple(&[$($part::TYPE),*]);

            fn into_wire(self, route: Route) -> Self::Wire {
                $wire($(self.$position.into_wire(route)),*)
            }

            fn view(&self, scratch: &mut Scratch) -> Self::Wire {
                $wire($(self.$position.view(scratch)),*)
            }

            unsafe fn from_wire(wire: Self::Wire, route: Route) -> Self {
                // SAFETY: each part of a valid tuple is valid, and is taken once.
                unsafe { ($($part::from_wire(wire.$position, route)),*) }
            }
        }

        crate::__by_value!([$($part: Abi),*] ($($part),*));
    )*};
}

tuples! {
    Pair(A 0, B 1);
    Triple(A 0, B 1, C 2);
    Quadruple(A 0, B 1, C 2, D 3);
}
