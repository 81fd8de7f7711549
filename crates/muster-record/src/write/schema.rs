//! Writes an interface or an element, with the types that it uses.

use super::writer::Writer;
use super::{Definition, Field, Members, Method, Type, each};
use crate::Tag;
use crate::types::{ARRAY, FUNCTION, NAMED, OPAQUE, OPAQUE_MUT, RESULT, TUPLE};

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
        schema.methods(self.methods);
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
    const fn methods(&mut self, methods: &[Method]) {
        each!(method in methods => {
            let open = self.writer.open(Tag::Method);
            self.title(method.name, method.docs);
            self.fields(method.arguments);
            self.type_attribute(method.returns);
            self.writer.flag(Tag::Fallible, method.fallible);
            self.writer.flag(Tag::Async, method.is_async);
            self.writer.flag(Tag::Exclusive, method.is_exclusive);
            self.writer.flag(Tag::Defaulted, method.has_default);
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
                self.list(arguments, depth - 1);
            }
            Type::Callback(closure, returns, arguments) => {
                self.writer.byte(closure as u8);
                self.ty(returns, depth - 1);
                self.list(arguments, depth - 1);
            }
            Type::Tuple(parts) => {
                self.writer.byte(TUPLE);
                self.list(parts, depth - 1);
            }
            Type::Opaque { is_mutable, build, spelling } => {
                self.writer.byte(if is_mutable { OPAQUE_MUT } else { OPAQUE });
                self.writer.bytes(&build.to_le_bytes());
                self.writer.word(spelling.len() as u32);
                self.writer.bytes(spelling.as_bytes());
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
    const fn list(&mut self, types: &[&Type], depth: usize) {
        self.writer.word(types.len() as u32);
        each!(ty in types => self.ty(ty, depth));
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
            Members::Methods(methods) => {
                self.writer.flag(Tag::Object, true);
                self.methods(methods);
            }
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
