//! Parameters and their values.

use alloc::format;
use alloc::string::String;
use core::fmt;
use core::str::FromStr;

use muster_record::{Access, Error, Node, Scalar, Shape, Tag};

/// A value that can be set while a module runs.
#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    /// Its name.
    pub name: String,
    /// Its doc comment.
    pub docs: String,
    /// Its type.
    pub ty: Scalar,
    /// Its value until it is set.
    pub default: Value,
    /// Its least value.
    pub minimum: Option<Value>,
    /// Its greatest value.
    pub maximum: Option<Value>,
    /// Who may read it.
    pub readers: Access,
    /// Who may set it.
    pub writers: Access,
    /// Whether its module is asked before it changes.
    pub is_hooked: bool,
}

/// The value of a parameter.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
#[non_exhaustive]
pub enum Value {
    /// Of a `bool`.
    Bool(bool),
    /// Of an unsigned integer.
    Unsigned(u64),
    /// Of a signed integer.
    Signed(i64),
    /// Of a float.
    Float(f64),
    /// Of a `String`.
    Text(String),
}

impl Param {
    pub(super) fn read(node: Node<'_>) -> Result<Self, Error> {
        let Shape::Scalar(ty) = node.ty()?.shape()? else { return Err(Error::Invalid(Tag::Param)) };
        let bound = |tag| node.flag(tag).then(|| Value::read(ty, &node, tag)).transpose();
        let access = |tag| match node.number(tag)? {
            0 => Ok(Access::Public),
            1 => Ok(Access::Dependents),
            2 => Ok(Access::Private),
            _ => Err(Error::Invalid(tag)),
        };
        Ok(Self {
            name: node.name()?.into(),
            docs: node.text(Tag::Docs)?.into(),
            ty,
            default: Value::read(ty, &node, Tag::Default)?,
            minimum: bound(Tag::Minimum)?,
            maximum: bound(Tag::Maximum)?,
            readers: access(Tag::Readers)?,
            writers: access(Tag::Writers)?,
            is_hooked: node.flag(Tag::Hooked),
        })
    }

    /// The value that `text` spells, if it is of the parameter's type and in its range.
    pub fn parse(&self, text: &str) -> Option<Value> {
        self.parse_type(text).filter(|value| {
            self.minimum.as_ref().is_none_or(|least| value >= least)
                && self.maximum.as_ref().is_none_or(|greatest| value <= greatest)
        })
    }

    /// Its type and range: `u32 in 1..=8`.
    pub fn spell_type(&self) -> String {
        let ty = self.ty.spelling();
        match (&self.minimum, &self.maximum) {
            (None, None) => ty.into(),
            (Some(least), None) => format!("{ty} in {least}.."),
            (None, Some(greatest)) => format!("{ty} in ..={greatest}"),
            (Some(least), Some(greatest)) => format!("{ty} in {least}..={greatest}"),
        }
    }

    fn parse_type(&self, text: &str) -> Option<Value> {
        fn fits<T: FromStr, Wide: TryFrom<T>>(text: &str) -> Option<Wide> {
            text.parse::<T>().ok()?.try_into().ok()
        }
        // A number that is too large parses as infinity.
        let is_meant = |is_finite: bool| is_finite || !text.contains(|c: char| c.is_ascii_digit());
        match self.ty {
            Scalar::Bool => text.parse().ok().map(Value::Bool),
            Scalar::U8 => fits::<u8, _>(text).map(Value::Unsigned),
            Scalar::U16 => fits::<u16, _>(text).map(Value::Unsigned),
            Scalar::U32 => fits::<u32, _>(text).map(Value::Unsigned),
            Scalar::U64 => fits::<u64, _>(text).map(Value::Unsigned),
            Scalar::Usize => fits::<usize, _>(text).map(Value::Unsigned),
            Scalar::I8 => fits::<i8, _>(text).map(Value::Signed),
            Scalar::I16 => fits::<i16, _>(text).map(Value::Signed),
            Scalar::I32 => fits::<i32, _>(text).map(Value::Signed),
            Scalar::I64 => fits::<i64, _>(text).map(Value::Signed),
            Scalar::Isize => fits::<isize, _>(text).map(Value::Signed),
            Scalar::F32 => {
                text.parse().ok().filter(|n: &f32| is_meant(n.is_finite())).map(Value::single)
            }
            Scalar::F64 => {
                text.parse().ok().filter(|n: &f64| is_meant(n.is_finite())).map(Value::Float)
            }
            Scalar::String => Some(Value::Text(text.into())),
            _ => None,
        }
    }
}

impl Value {
    fn read(ty: Scalar, node: &Node<'_>, tag: Tag) -> Result<Self, Error> {
        let bits = node.number(tag);
        Ok(match ty {
            Scalar::Bool => Self::Bool(bits? != 0),
            Scalar::U8 | Scalar::U16 | Scalar::U32 | Scalar::U64 | Scalar::Usize => {
                Self::Unsigned(bits?)
            }
            Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64 | Scalar::Isize => {
                Self::Signed(bits?.cast_signed())
            }
            Scalar::F32 => Self::single(f64::from_bits(bits?) as f32),
            Scalar::F64 => Self::Float(f64::from_bits(bits?)),
            Scalar::String => Self::Text(node.text(tag)?.into()),
            _ => return Err(Error::Unknown(ty as u8)),
        })
    }

    /// The `f64` that reads as this `f32` does: 0.1, not 0.10000000149011612.
    fn single(number: f32) -> Self {
        let shortest = format!("{number}").parse().ok();
        Self::Float(shortest.filter(|&wide: &f64| wide as f32 == number).unwrap_or(number.into()))
    }

    /// A number widened to `u64`, `i64` or `f64`, as bits. Text has none.
    pub fn bits(&self) -> u64 {
        match *self {
            Self::Bool(value) => value.into(),
            Self::Unsigned(value) => value,
            Self::Signed(value) => value.cast_unsigned(),
            Self::Float(value) => value.to_bits(),
            Self::Text(_) => 0,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Unsigned(value) => value.fmt(f),
            Self::Signed(value) => value.fmt(f),
            Self::Float(value) => value.fmt(f),
            Self::Text(value) => value.fmt(f),
        }
    }
}
