//! From JSON to the wire. Everything is lent, so a refused argument leaves nothing to free.

use muster_plan::{Field, Members, Scalar, Type, Variant, Wrapper};
use serde_json::Value;

use super::layout::Layouts;

/// Memory that is aligned for any wire form.
pub(super) struct Block(Vec<u64>);

impl Block {
    pub(super) fn zeroed(size: usize) -> Self {
        Self(vec![0; size.div_ceil(8)])
    }

    fn holding(bytes: &[u8]) -> Self {
        let word = |chunk: &[u8]| {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            u64::from_ne_bytes(word)
        };
        Self(bytes.chunks(8).map(word).collect())
    }

    pub(super) fn as_mut_ptr(&mut self) -> *mut () {
        self.0.as_mut_ptr().cast()
    }
}

/// Writes into zeroed bytes, and owns all that they come to point to.
pub(super) struct Encoder<'a> {
    layouts: Layouts<'a>,
    blocks: Vec<Block>,
}

type Encoded<T = ()> = Result<T, String>;

impl<'a> Encoder<'a> {
    pub(super) fn new(layouts: Layouts<'a>) -> Self {
        Self { layouts, blocks: Vec::new() }
    }

    /// The struct of a call's arguments, valid as long as the encoder.
    pub(super) fn arguments(&mut self, wanted: &[Field], given: &[Value]) -> Encoded<*const ()> {
        if wanted.len() != given.len() {
            return Err(format!("expected {} arguments and got {}", wanted.len(), given.len()));
        }
        let mut bytes = vec![0; self.layouts.fields(wanted).1.size];
        self.each_field(wanted, given, &mut bytes)?;
        Ok(self.keep(&bytes))
    }

    fn value(&mut self, ty: &Type, value: &Value, out: &mut [u8]) -> Encoded {
        let interface = self.layouts.0;
        let misfit = || {
            format!(
                "expected `{}` and got {value:.60}",
                interface.spell_type(ty),
                value = value.to_string()
            )
        };
        let not_data = || Err(format!("`{}` cannot be written in JSON", interface.spell_type(ty)));
        match ty {
            Type::Scalar(scalar) => self.scalar(*scalar, value, out).ok_or_else(misfit),
            Type::Wrapped(Wrapper::Option, _) if value.is_null() => Ok(()),
            Type::Wrapped(Wrapper::Option, inner) => {
                self.value(inner, value, self.select(ty, 1, out))
            }
            Type::Wrapped(Wrapper::Ref, inner) => {
                let data = self.array(inner, std::slice::from_ref(value))?;
                put(out, &data.expose_provenance().to_ne_bytes());
                Ok(())
            }
            Type::Wrapped(wrapper, element) => {
                let values = match wrapper {
                    Wrapper::Box => std::slice::from_ref(value),
                    _ => value.as_array().ok_or_else(misfit)?,
                };
                put_span(out, self.array(element, values)?, values.len());
                Ok(())
            }
            Type::Array(length, element) => {
                let values = value.as_array().filter(|values| values.len() == *length as usize);
                self.each_element(element, values.ok_or_else(misfit)?, out)
            }
            Type::Result(ok, err) => match tagged(value) {
                Some(("Ok", value)) => self.value(ok, value, self.select(ty, 0, out)),
                Some(("Err", value)) => self.value(err, value, self.select(ty, 1, out)),
                _ => Err(misfit()),
            },
            Type::Tuple(parts) => self.fields(parts, value, out),
            Type::Callback(..) | Type::Opaque { .. } => not_data(),
            Type::Named(position) => match &interface.definitions[*position].members {
                Members::Fields(fields) => self.fields(fields, value, out),
                Members::Methods(_) => not_data(),
                Members::Variants(variants) => {
                    let (name, value) = tagged(value).ok_or_else(misfit)?;
                    let (variant, tag) = find_variant(variants, name)?;
                    self.fields(&variant.fields, value, self.select(ty, tag, out))
                }
            },
        }
    }

    fn scalar(&mut self, scalar: Scalar, value: &Value, out: &mut [u8]) -> Option<()> {
        macro_rules! integer {
            ($ty:ty) => {
                put(out, &<$ty>::try_from(value.as_number()?.as_i128()?).ok()?.to_ne_bytes())
            };
        }
        match scalar {
            Scalar::Unit => value.as_null()?,
            Scalar::Bool => out[0] = value.as_bool()?.into(),
            Scalar::Char => {
                put(out, &u32::from(value.as_str()?.parse::<char>().ok()?).to_ne_bytes())
            }
            Scalar::U8 => integer!(u8),
            Scalar::U16 => integer!(u16),
            Scalar::U32 => integer!(u32),
            Scalar::U64 => integer!(u64),
            Scalar::Usize => integer!(usize),
            Scalar::I8 => integer!(i8),
            Scalar::I16 => integer!(i16),
            Scalar::I32 => integer!(i32),
            Scalar::I64 => integer!(i64),
            Scalar::Isize => integer!(isize),
            Scalar::F32 => {
                let wide =
                    float(value).filter(|&wide| (wide as f32).is_finite() == wide.is_finite())?;
                put(out, &(wide as f32).to_ne_bytes());
            }
            Scalar::F64 => put(out, &float(value)?.to_ne_bytes()),
            Scalar::Str | Scalar::String => {
                let text = value.as_str()?;
                put_span(out, self.keep(text.as_bytes()), text.len());
            }
        }
        Some(())
    }

    /// An object for named fields, an array for several unnamed ones, the value itself for one.
    fn fields(&mut self, fields: &[Field], value: &Value, out: &mut [u8]) -> Encoded {
        let is_tuple = fields.first().is_some_and(Field::is_positional);
        match (value, fields.len()) {
            (_, 1) if is_tuple => self.each_field(fields, [value], out),
            (Value::Array(values), count) if is_tuple && values.len() == count => {
                self.each_field(fields, values, out)
            }
            (Value::Null, 0) => Ok(()),
            (Value::Array(values), 0) if values.is_empty() => Ok(()),
            (Value::Object(object), _) if !is_tuple => {
                if let Some(extra) =
                    object.keys().find(|key| fields.iter().all(|field| field.name != **key))
                {
                    return Err(format!("there is no field `{extra}`"));
                }
                self.each_field(fields, fields.iter().map(|field| &value[&field.name]), out)
            }
            _ if is_tuple => Err(format!("expected an array of {} values", fields.len())),
            _ => {
                let names: Vec<_> =
                    fields.iter().map(|field| format!("{:?}: ...", field.name)).collect();
                Err(format!("expected {{{}}}", names.join(", ")))
            }
        }
    }

    fn each_field<'v>(
        &mut self,
        fields: &[Field],
        values: impl IntoIterator<Item = &'v Value>,
        out: &mut [u8],
    ) -> Encoded {
        let offsets = self.layouts.fields(fields).0;
        fields.iter().zip(values).zip(offsets).try_for_each(|((field, value), offset)| {
            let written = self.value(&field.ty, value, &mut out[offset..]);
            written.map_err(|cause| format!("in `{}`: {cause}", field.name))
        })
    }

    fn each_element(&mut self, element: &Type, values: &[Value], out: &mut [u8]) -> Encoded {
        let size = self.layouts.of(element).size;
        values
            .iter()
            .enumerate()
            .try_for_each(|(at, value)| self.value(element, value, &mut out[at * size..]))
    }

    fn array(&mut self, element: &Type, values: &[Value]) -> Encoded<*const ()> {
        let mut bytes = vec![0; self.layouts.of(element).size * values.len()];
        self.each_element(element, values, &mut bytes)?;
        Ok(self.keep(&bytes))
    }

    /// Writes an enum's tag, and gives the place of its fields.
    fn select<'out>(&self, ty: &Type, tag: u32, out: &'out mut [u8]) -> &'out mut [u8] {
        put(out, &tag.to_ne_bytes());
        &mut out[self.layouts.payload_offset(ty)..]
    }

    fn keep(&mut self, bytes: &[u8]) -> *const () {
        let mut block = Block::holding(bytes);
        let data = block.as_mut_ptr();
        self.blocks.push(block);
        data
    }
}

fn put(out: &mut [u8], bytes: &[u8]) {
    out[..bytes.len()].copy_from_slice(bytes);
}

/// With the zeros after it, a span is also a lent buffer.
fn put_span(out: &mut [u8], data: *const (), length: usize) {
    put(out, [data.expose_provenance(), length].map(usize::to_ne_bytes).as_flattened());
}

/// JSON has no infinity and no NaN, so those are text.
fn float(value: &Value) -> Option<f64> {
    match value.as_str() {
        Some(text @ ("NaN" | "inf" | "-inf")) => text.parse().ok(),
        _ => value.as_f64(),
    }
}

/// `"Name"` or `{"Name": fields}`
fn tagged(value: &Value) -> Option<(&str, &Value)> {
    match value {
        Value::String(name) => Some((name, &Value::Null)),
        Value::Object(object) if object.len() == 1 => {
            object.iter().next().map(|(name, value)| (name.as_str(), value))
        }
        _ => None,
    }
}

fn find_variant<'a>(variants: &'a [Variant], name: &str) -> Encoded<(&'a Variant, u32)> {
    variants.iter().zip(0..).find(|(variant, _)| variant.name == name).ok_or_else(|| {
        let known: Vec<_> = variants.iter().map(|variant| variant.name.as_str()).collect();
        format!("there is no variant `{name}`, only `{}`", known.join("`, `"))
    })
}
