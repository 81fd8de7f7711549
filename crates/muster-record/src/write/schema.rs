//! Interfaces and the types that they use.

use super::writer::Writer;
use super::{Deferred, each};
use crate::types::{ARRAY, FUNCTION, NAMED, RESULT};
use crate::{Modifier, Scalar, Tag, Wrapper};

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
    /// A struct or an enum.
    Named(Deferred<Definition>),
    /// A type around another, in an element.
    Modified(Modifier, &'static Type),
    /// A pointer to a C function, in an element: what it returns, and what it takes.
    Function(&'static Type, &'static [&'static Type]),
}

impl Type {
    /// `[element; length]`
    #[inline]
    pub const fn array(length: usize, element: &'static Self) -> Self {
        assert!(length <= u32::MAX as usize, "an array is too long; use a slice or a `Vec`");
        Self::Array(length as u32, element)
    }
}

/// A struct or an enum. It lives in a static, so that it can refer to itself.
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
}

/// A named, versioned set of methods.
pub struct Interface {
    /// Its name.
    pub name: &'static str,
    /// Its semantic version.
    pub version: &'static str,
    /// Its doc comment.
    pub docs: &'static str,
    /// Its methods, in the order of a provider's table.
    pub methods: &'static [Method],
}

impl Interface {
    /// Writes the interface's node and returns its length.
    #[inline]
    pub const fn write(&self, out: &mut [u8]) -> usize {
        let mut schema = Schema::new(out, false);
        schema.title(self.name, self.docs);
        schema.writer.text(Tag::Version, self.version);
        each!(method in self.methods => {
            let open = schema.writer.open(Tag::Method);
            schema.title(method.name, method.docs);
            schema.fields(method.arguments);
            schema.type_attribute(method.returns);
            schema.writer.flag(Tag::Fallible, method.fallible);
            schema.writer.close(open);
        });
        schema.finish()
    }
}

/// The element of a named collection.
#[derive(Clone, Copy)]
pub struct Element {
    name: &'static str,
    size: usize,
    align: usize,
    ty: &'static Type,
}

impl Element {
    /// The element `T`, which `ty` describes.
    pub const fn of<T>(ty: &'static Type) -> Self {
        assert!(
            size_of::<T>() <= u32::MAX as usize,
            "an element is too large; hold a reference to it"
        );
        Self { name: "", size: size_of::<T>(), align: align_of::<T>(), ty }
    }

    /// The same, in the collection of this name.
    #[inline]
    pub const fn named(self, name: &'static str) -> Self {
        assert!(!name.is_empty(), "a collection's name cannot be empty");
        each!(byte in name.as_bytes() => assert!(*byte != 0, "a collection's name cannot hold a NUL"));
        Self { name, ..self }
    }

    /// Writes the membership block of the collection's entries, and returns its length.
    #[inline]
    pub const fn write(&self, out: &mut [u8]) -> usize {
        let mut schema = Schema::new(out, true);
        schema.writer.word(self.size as u32);
        schema.writer.word(self.align as u32);
        schema.writer.bytes(self.name.as_bytes());
        schema.writer.byte(0);
        schema.type_attribute(self.ty);
        schema.finish()
    }
}

const MAX_DEFINITIONS: usize = 2048;
const BUCKETS: usize = 2 * MAX_DEFINITIONS;

/// Writes types, and then each named type that they reach, once.
struct Schema<'a> {
    writer: Writer<'a>,
    /// Elements are compared as bytes, so their schemas leave out doc comments.
    is_element: bool,
    definitions: [Option<&'static Definition>; MAX_DEFINITIONS],
    count: usize,
    /// A hash table from a definition's id to its position plus one.
    buckets: [u16; BUCKETS],
}

impl<'a> Schema<'a> {
    #[inline]
    const fn new(out: &'a mut [u8], is_element: bool) -> Self {
        let writer = Writer::new(out);
        Self {
            writer,
            is_element,
            definitions: [None; MAX_DEFINITIONS],
            count: 0,
            buckets: [0; BUCKETS],
        }
    }

    #[inline]
    const fn title(&mut self, name: &str, docs: &str) {
        self.writer.text(Tag::Name, name);
        if !self.is_element {
            self.writer.text(Tag::Docs, docs);
        }
    }

    #[inline]
    const fn fields(&mut self, fields: &[Field]) {
        each!(field in fields => {
            let open = self.writer.open(Tag::Field);
            self.title(field.name, field.docs);
            self.type_attribute(field.ty);
            self.writer.close(open);
        });
    }

    #[inline]
    const fn type_attribute(&mut self, ty: &Type) {
        let open = self.writer.open(Tag::Type);
        self.ty(ty, crate::Type::MAX_DEPTH);
        self.writer.close(open);
    }

    #[inline]
    const fn ty(&mut self, ty: &Type, depth: usize) {
        assert!(depth > 0, "a type nests more than 32 deep; make a part of it a struct");
        match *ty {
            Type::Scalar(scalar) => self.writer.byte(scalar as u8),
            Type::Wrapped(wrapper, inner) => {
                self.writer.byte(wrapper as u8);
                self.ty(inner, depth - 1);
            }
            Type::Modified(modifier, inner) => {
                self.writer.byte(modifier as u8);
                self.ty(inner, depth - 1);
            }
            Type::Function(returns, arguments) => {
                self.writer.byte(FUNCTION);
                self.ty(returns, depth - 1);
                self.writer.word(arguments.len() as u32);
                each!(argument in arguments => self.ty(argument, depth - 1));
            }
            Type::Array(length, element) => {
                self.writer.byte(ARRAY);
                self.writer.word(length);
                self.ty(element, depth - 1);
            }
            Type::Result(value, error) => {
                self.writer.byte(RESULT);
                self.ty(value, depth - 1);
                self.ty(error, depth - 1);
            }
            Type::Named(ref definition) => {
                let position = self.position_of(definition.get());
                self.writer.byte(NAMED);
                self.writer.word(position as u32);
            }
        }
    }

    #[inline]
    const fn position_of(&mut self, definition: &'static Definition) -> usize {
        let mut bucket = (definition.id >> 32) as usize % BUCKETS;
        while let taken @ 1.. = self.buckets[bucket] as usize {
            if matches!(self.definitions[taken - 1], Some(known) if known.id == definition.id) {
                return taken - 1;
            }
            bucket = (bucket + 1) % BUCKETS;
        }
        assert!(self.count < MAX_DEFINITIONS, "an interface uses over 2048 named types; split it");
        self.definitions[self.count] = Some(definition);
        self.count += 1;
        self.buckets[bucket] = self.count as u16;
        self.count - 1
    }

    #[inline]
    const fn finish(&mut self) -> usize {
        // Writing a definition can find more of them.
        let mut next = 0;
        while next < self.count {
            if let Some(definition) = self.definitions[next] {
                self.definition(definition);
            }
            next += 1;
        }
        self.writer.length
    }

    #[inline]
    const fn definition(&mut self, definition: &Definition) {
        let open = self.writer.open(Tag::Definition);
        self.title(definition.name, definition.docs);
        if self.is_element {
            self.writer.attribute(Tag::Align, &(definition.align as u32).to_le_bytes());
            if definition.has_private_fields {
                self.writer.attribute(Tag::Id, &definition.id.to_le_bytes());
            }
        }
        match definition.members {
            Members::Fields(fields) => self.fields(fields),
            Members::Variants(variants) => {
                self.writer.flag(Tag::Enum, true);
                each!(variant in variants => {
                    let open = self.writer.open(Tag::Variant);
                    self.title(variant.name, variant.docs);
                    self.fields(variant.fields);
                    self.writer.close(open);
                });
            }
        }
        self.writer.close(open);
    }
}
