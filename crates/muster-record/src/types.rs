//! Types in a schema: a code, followed by its operands.

use crate::{Error, Tag};

macro_rules! codes {
    ($(#[$docs:meta])* $name:ident { $($variant:ident = $code:literal, $spelling:literal;)* }) => {
        $(#[$docs])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum $name {
            $(#[doc = concat!("`", $spelling, "`")] $variant = $code,)*
        }

        impl $name {
            /// How Rust spells it.
            #[inline]
            pub const fn spelling(self) -> &'static str {
                match self {
                    $(Self::$variant => $spelling,)*
                }
            }

            #[inline]
            const fn from_code(code: u8) -> Option<Self> {
                match code {
                    $($code => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

codes! {
    /// A type with no operands.
    Scalar {
        Unit = 1, "()";
        Bool = 2, "bool";
        Char = 3, "char";
        U8 = 4, "u8";
        U16 = 5, "u16";
        U32 = 6, "u32";
        U64 = 7, "u64";
        Usize = 8, "usize";
        I8 = 9, "i8";
        I16 = 10, "i16";
        I32 = 11, "i32";
        I64 = 12, "i64";
        Isize = 13, "isize";
        F32 = 14, "f32";
        F64 = 15, "f64";
        Str = 16, "&str";
        String = 17, "String";
    }
}

codes! {
    /// A type whose one operand is another type.
    Wrapper {
        Ref = 32, "&T";
        Slice = 33, "&[T]";
        SliceMut = 34, "&mut [T]";
        Vec = 35, "Vec<T>";
        Box = 36, "Box<T>";
        Option = 37, "Option<T>";
    }
}

codes! {
    /// A type around another that only the element of a named collection can have.
    Modifier {
        ConstPointer = 48, "*const T";
        MutPointer = 49, "*mut T";
        StaticRef = 50, "&'static T";
        Terminated = 51, "CText";
        Nullable = 52, "Option<T>";
        Atomic = 53, "Atomic<T>";
        Unsafe = 54, "unsafe T";
    }
}

codes! {
    /// How a callback is held.
    Closure {
        Owned = 69, "Callback<dyn Fn>";
        Shared = 70, "&dyn Fn";
        Exclusive = 71, "&mut dyn FnMut";
    }
}

pub(crate) const ARRAY: u8 = 64;
pub(crate) const RESULT: u8 = 65;
pub(crate) const NAMED: u8 = 66;
pub(crate) const FUNCTION: u8 = 67;
pub(crate) const TUPLE: u8 = 68;
pub(crate) const OPAQUE: u8 = 72;
pub(crate) const OPAQUE_MUT: u8 = 73;

/// The bytes of exactly one type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type<'a> {
    bytes: &'a [u8],
}

/// The outermost level of a [`Type`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape<'a> {
    /// A type with no operands.
    Scalar(Scalar),
    /// A type around another.
    Wrapped(Wrapper, Type<'a>),
    /// `[T; N]`
    Array(u32, Type<'a>),
    /// `Result<T, E>`
    Result(Type<'a>, Type<'a>),
    /// The schema's definition at this position.
    Named(u32),
    /// A type around another, in an element.
    Modified(Modifier, Type<'a>),
    /// A pointer to a C function that returns this type, in an element.
    Function(Type<'a>),
    /// `(A, B)`
    Tuple(Types<'a>),
    /// A callback: what it returns, and what it takes.
    Callback(Closure, Type<'a>, Types<'a>),
    /// A borrow of a Rust type that only one build knows.
    Opaque {
        /// Whether it is `&mut`.
        is_mutable: bool,
        /// Stands for the type and the build.
        build: u64,
        /// The type as it was written.
        spelling: &'a str,
    },
}

/// Several types, which have been checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Types<'a> {
    bytes: &'a [u8],
}

impl<'a> Types<'a> {
    /// Each in turn.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Type<'a>> + use<'a> {
        let mut rest = self.bytes;
        core::iter::from_fn(move || Some(split(&mut rest, Type::MAX_DEPTH).ok()?.0))
    }
}

impl<'a> Type<'a> {
    /// How deep types may nest before a named type is reached.
    pub const MAX_DEPTH: usize = 32;

    /// Checks that `bytes` are one type and no more.
    #[inline]
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let mut rest = bytes;
        let ty = split(&mut rest, Self::MAX_DEPTH)?.0;
        if rest.is_empty() { Ok(ty) } else { Err(Error::Invalid(Tag::Type)) }
    }

    /// Its outermost level.
    #[inline]
    pub fn shape(&self) -> Result<Shape<'a>, Error> {
        Ok(split(&mut { self.bytes }, Self::MAX_DEPTH)?.1)
    }
}

/// Takes one type off the front.
#[inline]
fn split<'a>(rest: &mut &'a [u8], depth: usize) -> Result<(Type<'a>, Shape<'a>), Error> {
    let start = *rest;
    let depth = depth.checked_sub(1).ok_or(Error::Invalid(Tag::Type))?;
    let shape = match *rest.split_off_first().ok_or(Error::Truncated)? {
        ARRAY => Shape::Array(split_number(rest)?, split(rest, depth)?.0),
        RESULT => Shape::Result(split(rest, depth)?.0, split(rest, depth)?.0),
        NAMED => Shape::Named(split_number(rest)?),
        FUNCTION => {
            let returns = split(rest, depth)?.0;
            split_list(rest, depth)?;
            Shape::Function(returns)
        }
        TUPLE => Shape::Tuple(split_list(rest, depth)?),
        code @ (OPAQUE | OPAQUE_MUT) => {
            let build = u64::from(split_number(rest)?) | u64::from(split_number(rest)?) << 32;
            let length = split_number(rest)? as usize;
            let text = rest.split_off(..length).ok_or(Error::Truncated)?;
            let spelling = str::from_utf8(text).map_err(|_| Error::Text)?;
            Shape::Opaque { is_mutable: code == OPAQUE_MUT, build, spelling }
        }
        code if let Some(closure) = Closure::from_code(code) => {
            Shape::Callback(closure, split(rest, depth)?.0, split_list(rest, depth)?)
        }
        code if let Some(wrapper) = Wrapper::from_code(code) => {
            Shape::Wrapped(wrapper, split(rest, depth)?.0)
        }
        code if let Some(modifier) = Modifier::from_code(code) => {
            Shape::Modified(modifier, split(rest, depth)?.0)
        }
        code => Shape::Scalar(Scalar::from_code(code).ok_or(Error::Unknown(code))?),
    };
    Ok((Type { bytes: &start[..start.len() - rest.len()] }, shape))
}

#[inline]
fn split_list<'a>(rest: &mut &'a [u8], depth: usize) -> Result<Types<'a>, Error> {
    let count = split_number(rest)?;
    let start = *rest;
    for _ in 0..count {
        split(rest, depth)?;
    }
    Ok(Types { bytes: &start[..start.len() - rest.len()] })
}

#[inline]
fn split_number(rest: &mut &[u8]) -> Result<u32, Error> {
    let (number, after) = rest.split_first_chunk().ok_or(Error::Truncated)?;
    *rest = after;
    Ok(u32::from_le_bytes(*number))
}
