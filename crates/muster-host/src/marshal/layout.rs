//! Where the parts of a value lie on the wire, by the rules of C.

use muster::raw::{AnyReference, Buffer, HandleWire, LentClosure, Span};
use muster_plan::{Closure, Field, Interface, Members, Scalar, Type, Wrapper};

#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub(super) size: usize,
    pub(super) align: usize,
}

impl Layout {
    const fn of<T>() -> Self {
        Self { size: size_of::<T>(), align: align_of::<T>() }
    }

    /// The offsets of a struct's parts, and its own layout.
    pub(super) fn of_struct(parts: impl IntoIterator<Item = Self>) -> (Vec<usize>, Self) {
        let (mut end, mut align) = (0_usize, 1);
        let offsets = parts.into_iter().map(|part| {
            let offset = end.next_multiple_of(part.align);
            (end, align) = (offset + part.size, align.max(part.align));
            offset
        });
        (offsets.collect(), Self { size: end.next_multiple_of(align), align })
    }

    /// An enum is a `u32` and then a union. This gives the union's offset, and the whole layout.
    fn of_enum(variants: impl IntoIterator<Item = Self>) -> (usize, Self) {
        let union = variants.into_iter().fold(Self::of::<()>(), |union, variant| Self {
            size: union.size.max(variant.size),
            align: union.align.max(variant.align),
        });
        let (offsets, layout) = Self::of_struct([Self::of::<u32>(), union]);
        (offsets[1], layout)
    }
}

/// The layouts of one interface's types.
#[derive(Clone, Copy)]
pub(super) struct Layouts<'a>(pub(super) &'a Interface);

impl Layouts<'_> {
    pub(super) fn of(self, ty: &Type) -> Layout {
        self.measure(ty).1
    }

    /// Where the fields of an enum's, an option's or a result's variants begin.
    pub(super) fn payload_offset(self, ty: &Type) -> usize {
        self.measure(ty).0
    }

    pub(super) fn fields(self, fields: &[Field]) -> (Vec<usize>, Layout) {
        Layout::of_struct(fields.iter().map(|field| self.of(&field.ty)))
    }

    fn measure(self, ty: &Type) -> (usize, Layout) {
        let layout = match ty {
            Type::Scalar(scalar) => scalar_layout(*scalar),
            Type::Wrapped(Wrapper::Ref, _) => Layout::of::<*const ()>(),
            Type::Wrapped(Wrapper::Slice | Wrapper::SliceMut, _) => Layout::of::<Span>(),
            Type::Wrapped(Wrapper::Vec | Wrapper::Box, _) => Layout::of::<Buffer>(),
            Type::Wrapped(Wrapper::Option, inner) => return Layout::of_enum([self.of(inner)]),
            Type::Result(value, error) => return Layout::of_enum([self.of(value), self.of(error)]),
            Type::Array(length, element) => {
                let element = self.of(element);
                Layout { size: element.size * *length as usize, ..element }
            }
            Type::Tuple(parts) => self.fields(parts).1,
            Type::Callback(Closure::Owned, ..) => Layout::of::<HandleWire>(),
            Type::Callback(..) => Layout::of::<LentClosure>(),
            Type::Opaque { .. } => Layout::of::<AnyReference>(),
            Type::Named(position) => match &self.0.definitions[*position].members {
                Members::Fields(fields) => self.fields(fields).1,
                Members::Methods(_) => Layout::of::<HandleWire>(),
                Members::Variants(variants) => {
                    return Layout::of_enum(
                        variants.iter().map(|variant| self.fields(&variant.fields).1),
                    );
                }
            },
        };
        (0, layout)
    }
}

fn scalar_layout(scalar: Scalar) -> Layout {
    match scalar {
        Scalar::Unit => Layout::of::<()>(),
        Scalar::Bool | Scalar::U8 | Scalar::I8 => Layout::of::<u8>(),
        Scalar::U16 | Scalar::I16 => Layout::of::<u16>(),
        Scalar::Char | Scalar::U32 | Scalar::I32 | Scalar::F32 => Layout::of::<u32>(),
        Scalar::U64 | Scalar::I64 | Scalar::F64 => Layout::of::<u64>(),
        Scalar::Usize | Scalar::Isize => Layout::of::<usize>(),
        Scalar::Str => Layout::of::<Span>(),
        Scalar::String => Layout::of::<Buffer>(),
    }
}
