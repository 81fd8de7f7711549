//! An interface's methods and types.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;

use foldhash::fast::RandomState;
use hashbrown::HashMap;
use muster_record::{Closure, Error, Node, Scalar, Shape, Tag, Types, Wrapper};
use semver::Version;

use super::{is_in, read_each, read_version};

/// A named, versioned set of methods.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Interface {
    /// Its name.
    pub name: String,
    /// Its version.
    pub version: Version,
    /// Its doc comment.
    pub docs: String,
    /// Its methods, in the order of a provider's table.
    pub methods: Vec<Method>,
    /// The structs, enums and objects that they use.
    pub definitions: Vec<Definition>,
}

/// A method of an interface.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Method {
    /// Its name.
    pub name: String,
    /// Its doc comment.
    pub docs: String,
    /// Its arguments, without `self`.
    pub arguments: Vec<Field>,
    /// The type of its value.
    pub returns: Type,
    /// Whether it is declared to return errors.
    pub fallible: bool,
    /// Whether it is `async`.
    pub is_async: bool,
    /// Whether it takes `&mut self`, as that of an object may.
    pub is_exclusive: bool,
    /// Whether a caller runs a body of its own, should the provider lack it.
    pub has_default: bool,
}

/// A field, or an argument of a method. An unnamed field has its position as its name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// Its name.
    pub name: String,
    /// Its doc comment.
    pub docs: String,
    /// Its type.
    pub ty: Type,
}

/// A struct, an enum or an object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    /// Its name, which plays no part in matching.
    pub name: String,
    /// Its doc comment.
    pub docs: String,
    /// What it is made of.
    pub members: Members,
}

/// What a [`Definition`] is made of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Members {
    /// The fields of a struct.
    Fields(Vec<Field>),
    /// The variants of an enum.
    Variants(Vec<Variant>),
    /// The methods of an object.
    Methods(Vec<Method>),
}

/// A variant of an enum.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variant {
    /// Its name.
    pub name: String,
    /// Its doc comment.
    pub docs: String,
    /// Its fields.
    pub fields: Vec<Field>,
}

/// A type that crosses between modules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    /// A type with no operands.
    Scalar(Scalar),
    /// A type around another.
    Wrapped(Wrapper, Box<Type>),
    /// `[T; N]`
    Array(u32, Box<Type>),
    /// `Result<T, E>`
    Result(Box<Type>, Box<Type>),
    /// The interface's definition at this position.
    Named(usize),
    /// `(A, B)`, as unnamed fields.
    Tuple(Vec<Field>),
    /// A callback: what it returns, and what it takes.
    Callback(Closure, Box<Type>, Vec<Field>),
    /// A borrow of a Rust type that only one build knows.
    Opaque {
        /// Whether it is `&mut`.
        is_mutable: bool,
        /// Stands for the type and the build.
        build: u64,
        /// The type as it was written.
        spelling: String,
    },
}

impl Interface {
    /// Reads an interface's node.
    ///
    /// # Errors
    ///
    /// If it is damaged, or of a newer format.
    pub fn read(node: Node<'_>) -> Result<Self, Error> {
        let reader = Reader { definitions: node.children(Tag::Definition).count() };
        Ok(Self {
            name: node.name()?.into(),
            version: read_version(&node)?,
            docs: node.text(Tag::Docs)?.into(),
            methods: read_each(&node, Tag::Method, |node| reader.method(node))?,
            definitions: read_each(&node, Tag::Definition, |node| reader.definition(node))?,
        })
    }

    /// Whether its name is `namespace`, or begins with that and a dot. Every name is in `""`.
    pub fn is_in(&self, namespace: &str) -> bool {
        is_in(&self.name, namespace)
    }

    /// The spelling of a Rust type that a method of it or of its objects borrows as opaque.
    pub fn opaque_type(&self) -> Option<&str> {
        let of_objects = self.definitions.iter().flat_map(|named| match &named.members {
            Members::Methods(methods) => methods.as_slice(),
            _ => &[],
        });
        let mut arguments = self.methods.iter().chain(of_objects).flat_map(|it| &it.arguments);
        arguments.find_map(|argument| match &argument.ty {
            Type::Opaque { spelling, .. } => Some(spelling.as_str()),
            _ => None,
        })
    }
}

/// The interfaces that have been read. Many modules have the same ones, and sharing those spares
/// reading and comparing them again.
#[derive(Debug, Default)]
pub struct Catalogue(HashMap<Box<[u8]>, Arc<Interface>, RandomState>);

impl Catalogue {
    pub(super) fn read(&mut self, node: &[u8]) -> Result<Arc<Interface>, Error> {
        if let Some(known) = self.0.get(node) {
            return Ok(known.clone());
        }
        let interface = Arc::new(Interface::read(Node::parse(node)?)?);
        self.0.insert(node.into(), interface.clone());
        Ok(interface)
    }
}

/// Knows how many definitions a type may refer to.
struct Reader {
    definitions: usize,
}

impl Reader {
    fn method(&self, node: Node<'_>) -> Result<Method, Error> {
        Ok(Method {
            name: node.name()?.into(),
            docs: node.text(Tag::Docs)?.into(),
            arguments: self.fields(&node)?,
            returns: self.ty(node.ty()?)?,
            fallible: node.flag(Tag::Fallible),
            is_async: node.flag(Tag::Async),
            is_exclusive: node.flag(Tag::Exclusive),
            has_default: node.flag(Tag::Defaulted),
        })
    }

    fn definition(&self, node: Node<'_>) -> Result<Definition, Error> {
        let variant = |node: Node<'_>| {
            let (name, docs) = (node.name()?.into(), node.text(Tag::Docs)?.into());
            Ok(Variant { name, docs, fields: self.fields(&node)? })
        };
        let members = if node.flag(Tag::Enum) {
            Members::Variants(read_each(&node, Tag::Variant, variant)?)
        } else if node.flag(Tag::Object) {
            Members::Methods(read_each(&node, Tag::Method, |node| self.method(node))?)
        } else {
            Members::Fields(self.fields(&node)?)
        };
        Ok(Definition { name: node.name()?.into(), docs: node.text(Tag::Docs)?.into(), members })
    }

    fn fields(&self, parent: &Node<'_>) -> Result<Vec<Field>, Error> {
        read_each(parent, Tag::Field, |node| {
            let (name, docs) = (node.name()?.into(), node.text(Tag::Docs)?.into());
            Ok(Field { name, docs, ty: self.ty(node.ty()?)? })
        })
    }

    fn unnamed(&self, types: Types<'_>) -> Result<Vec<Field>, Error> {
        let field = |(position, ty): (usize, _)| {
            Ok(Field { name: position.to_string(), docs: String::new(), ty: self.ty(ty)? })
        };
        types.iter().enumerate().map(field).collect()
    }

    fn ty(&self, ty: muster_record::Type<'_>) -> Result<Type, Error> {
        let inner = |ty| self.ty(ty).map(Box::new);
        Ok(match ty.shape()? {
            Shape::Scalar(scalar) => Type::Scalar(scalar),
            Shape::Wrapped(wrapper, ty) => Type::Wrapped(wrapper, inner(ty)?),
            Shape::Array(length, ty) => Type::Array(length, inner(ty)?),
            Shape::Result(value, error) => Type::Result(inner(value)?, inner(error)?),
            Shape::Tuple(parts) => Type::Tuple(self.unnamed(parts)?),
            Shape::Callback(closure, returns, arguments) => {
                Type::Callback(closure, inner(returns)?, self.unnamed(arguments)?)
            }
            Shape::Opaque { is_mutable, build, spelling } => {
                Type::Opaque { is_mutable, build, spelling: spelling.into() }
            }
            Shape::Named(position) if (position as usize) < self.definitions => {
                Type::Named(position as usize)
            }
            Shape::Named(_) | Shape::Modified(..) | Shape::Function(_) => {
                return Err(Error::Invalid(Tag::Type));
            }
        })
    }
}
