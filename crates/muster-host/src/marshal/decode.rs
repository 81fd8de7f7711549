//! From the wire to JSON, freeing what the value owned.

use muster::raw::{Buffer, HandleWire, Span};
use muster_plan::{Closure, Field, Members, Scalar, Type, Wrapper};
use serde_json::{Map, Value};

use super::layout::Layouts;

/// # Safety
///
/// `at` holds a valid value of `ty`, which is not used again.
pub(super) unsafe fn take(layouts: Layouts<'_>, ty: &Type, at: *const u8) -> Value {
    // SAFETY: each part is read where the schema puts it, as the type that it gives, once.
    unsafe {
        let variant = || (at.cast::<u32>().read() as usize, at.add(layouts.payload_offset(ty)));
        let discard = || {
            at.cast::<HandleWire>().read().discard();
            format!("<{}>", layouts.0.spell_type(ty)).into()
        };
        match ty {
            Type::Scalar(scalar) => take_scalar(*scalar, at),
            Type::Wrapped(Wrapper::Ref, inner) => {
                take(layouts, inner, at.cast::<*const u8>().read())
            }
            Type::Wrapped(Wrapper::Slice | Wrapper::SliceMut, element) => {
                take_elements(layouts, element, at.cast::<Span>().read())
            }
            Type::Wrapped(wrapper @ (Wrapper::Vec | Wrapper::Box), element) => {
                let buffer = at.cast::<Buffer>().read();
                let value = match wrapper {
                    Wrapper::Box => take(layouts, element, buffer.span.data.cast()),
                    _ => take_elements(layouts, element, buffer.span),
                };
                buffer.free(layouts.of(element).align);
                value
            }
            Type::Wrapped(Wrapper::Option, inner) => match variant() {
                (0, _) => Value::Null,
                (_, payload) => take(layouts, inner, payload),
            },
            Type::Array(length, element) => {
                take_elements(layouts, element, Span { data: at.cast(), len: *length as usize })
            }
            Type::Result(ok, err) => match variant() {
                (0, payload) => tagged("Ok", take(layouts, ok, payload)),
                (_, payload) => tagged("Err", take(layouts, err, payload)),
            },
            Type::Tuple(parts) => take_fields(layouts, parts, at),
            Type::Callback(Closure::Owned, ..) => discard(),
            Type::Callback(..) | Type::Opaque { .. } => Value::Null,
            Type::Named(position) => match &layouts.0.definitions[*position].members {
                Members::Fields(fields) => take_fields(layouts, fields, at),
                Members::Methods(_) => discard(),
                Members::Variants(variants) => match variant() {
                    (tag, _) if variants[tag].fields.is_empty() => {
                        variants[tag].name.as_str().into()
                    }
                    (tag, payload) => tagged(
                        &variants[tag].name,
                        take_fields(layouts, &variants[tag].fields, payload),
                    ),
                },
            },
        }
    }
}

unsafe fn take_elements(layouts: Layouts<'_>, element: &Type, span: Span) -> Value {
    let (first, size) = (span.data.cast::<u8>(), layouts.of(element).size);
    // SAFETY: the caller vouches for this many elements.
    (0..span.len).map(|at| unsafe { take(layouts, element, first.add(at * size)) }).collect()
}

unsafe fn take_fields(layouts: Layouts<'_>, fields: &[Field], at: *const u8) -> Value {
    let placed = fields.iter().zip(layouts.fields(fields).0);
    // SAFETY: the caller vouches for a struct of these fields.
    let mut values =
        placed.map(|(field, offset)| unsafe { take(layouts, &field.ty, at.add(offset)) });
    match fields {
        [] => Value::Null,
        [only] if only.is_positional() => values.next().unwrap_or_default(),
        [first, ..] if first.is_positional() => values.collect(),
        _ => Value::Object(fields.iter().map(|field| field.name.clone()).zip(values).collect()),
    }
}

unsafe fn take_scalar(scalar: Scalar, at: *const u8) -> Value {
    // SAFETY: the caller vouches for a value of this type.
    unsafe {
        match scalar {
            Scalar::Unit => Value::Null,
            Scalar::Bool => at.cast::<bool>().read().into(),
            Scalar::Char => at.cast::<char>().read().to_string().into(),
            Scalar::U8 => at.read().into(),
            Scalar::U16 => at.cast::<u16>().read().into(),
            Scalar::U32 => at.cast::<u32>().read().into(),
            Scalar::U64 => at.cast::<u64>().read().into(),
            Scalar::Usize => at.cast::<usize>().read().into(),
            Scalar::I8 => at.cast::<i8>().read().into(),
            Scalar::I16 => at.cast::<i16>().read().into(),
            Scalar::I32 => at.cast::<i32>().read().into(),
            Scalar::I64 => at.cast::<i64>().read().into(),
            Scalar::Isize => at.cast::<isize>().read().into(),
            Scalar::F32 => float(at.cast::<f32>().read()),
            Scalar::F64 => float(at.cast::<f64>().read()),
            Scalar::Str => at.cast::<Span>().read().as_str().into(),
            Scalar::String => at.cast::<Buffer>().read().into_string().into(),
        }
    }
}

/// By way of text, so that an `f32` keeps its short spelling, and infinity and NaN stay text.
fn float(number: impl std::fmt::Debug) -> Value {
    let text = format!("{number:?}");
    text.parse().map_or(Value::String(text), Value::Number)
}

fn tagged(name: &str, value: Value) -> Value {
    Value::Object(Map::from_iter([(name.to_owned(), value)]))
}
