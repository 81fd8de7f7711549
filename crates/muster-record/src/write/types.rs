//! Types and methods, as the compiler knows them.

use super::Deferred;
use crate::{Closure, Modifier, Scalar, Wrapper};

/// A type, as the compiler knows it.
pub enum Type {
    /// A type with no operands.
    Scalar(Scalar),
    /// A type around another.
    Wrapped(Wrapper, &'static Type),
    /// `[T; N]`
    Array(u32, &'static Type),
    /// `Result<T, E>`
    Result(&'static Type, &'static Type),
    /// A struct, an enum or an object.
    Named(Deferred<Definition>),
    /// A type around another, in an element.
    Modified(Modifier, &'static Type),
    /// A pointer to a C function, in an element: what it returns, and what it takes.
    Function(&'static Type, &'static [&'static Type]),
    /// `(A, B)`
    Tuple(&'static [&'static Type]),
    /// A callback: what it returns, and what it takes.
    Callback(Closure, &'static Type, &'static [&'static Type]),
    /// A borrow of a Rust type that only one build knows.
    Opaque {
        /// Whether it is `&mut`.
        is_mutable: bool,
        /// Stands for the type and the build.
        build: u64,
        /// The type as it was written.
        spelling: &'static str,
    },
}

impl Type {
    /// `[element; length]`
    #[inline]
    pub const fn array(length: usize, element: &'static Self) -> Self {
        assert!(length <= u32::MAX as usize, "an array is too long; use a slice or a `Vec`");
        Self::Array(length as u32, element)
    }
}

/// A struct, an enum or an object. It lives in a static, so that it can refer to itself.
pub struct Definition {
    /// Tells it from other definitions, since addresses cannot be compared at compile time.
    pub id: u64,
    /// Its name.
    pub name: &'static str,
    /// Its doc comment.
    pub docs: &'static str,
    /// Its alignment in memory. Only an element's schema has it.
    pub align: usize,
    /// Whether it may have rules of its own, so that as an element no other definition is its like.
    pub has_private_fields: bool,
    /// What it is made of.
    pub members: Members,
}

/// What a [`Definition`] is made of.
pub enum Members {
    /// The fields of a struct.
    Fields(&'static [Field]),
    /// The variants of an enum.
    Variants(&'static [Variant]),
    /// The methods of an object.
    Methods(&'static [Method]),
}

/// A field, or an argument of a method.
pub struct Field {
    /// Its name.
    pub name: &'static str,
    /// Its doc comment.
    pub docs: &'static str,
    /// Its type.
    pub ty: &'static Type,
}

/// A variant of an enum.
pub struct Variant {
    /// Its name.
    pub name: &'static str,
    /// Its doc comment.
    pub docs: &'static str,
    /// Its fields.
    pub fields: &'static [Field],
}

/// A method of an interface.
pub struct Method {
    /// Its name.
    pub name: &'static str,
    /// Its doc comment.
    pub docs: &'static str,
    /// Its arguments, without `self`.
    pub arguments: &'static [Field],
    /// The type of its value.
    pub returns: &'static Type,
    /// Whether it is declared to return errors.
    pub fallible: bool,
    /// Whether it is `async`.
    pub is_async: bool,
    /// Whether it takes `&mut self`.
    pub is_exclusive: bool,
    /// Whether the trait gives it a body.
    pub has_default: bool,
}
