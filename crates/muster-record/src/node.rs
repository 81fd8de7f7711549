//! Descriptions: lists of tagged attributes, which nest.

use crate::{Error, Type};

/// Says what an attribute is.
///
/// A reader skips a tag that it does not know, unless the tag is 128 or more: such an attribute
/// changes the meaning of the rest, so the reader refuses the description.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
#[non_exhaustive]
pub enum Tag {
    /// Text: the name.
    Name = 1,
    /// Text: the doc comment or description.
    Docs = 2,
    /// Text: a semantic version.
    Version = 3,
    /// A [`Type`].
    Type = 4,
    /// A node: a field of a struct or variant, or an argument of a method.
    Field = 5,
    /// A node: a variant of an enum.
    Variant = 6,
    /// A node: a method of an interface.
    Method = 7,
    /// A node: a named type. Types refer to it by its position among its like.
    Definition = 8,
    /// A flag: the definition is an enum.
    Enum = 9,
    /// A flag: the method is declared to return errors.
    Fallible = 10,
    /// Text: the authors, separated by colons.
    Authors = 11,
    /// Text: the licence.
    Licence = 12,
    /// Text: the package that holds the source.
    Package = 13,
    /// Text: the Rust module path.
    Scope = 14,
    /// Text: the source file.
    File = 15,
    /// A number: the source line.
    Line = 16,
    /// A node: an interface that the module provides.
    Export = 17,
    /// A node: an interface that the module needs.
    Import = 18,
    /// A node: the interface of an import or export.
    Interface = 19,
    /// A node: a parameter.
    Param = 20,
    /// The default of a parameter: its text, or a number that gives its bits.
    Default = 21,
    /// A node: a field that is kept across reloads.
    State = 22,
    /// A flag: a panic in the module ends the process.
    Aborts = 23,
    /// The bytes that a collection's entries carry to say that they belong to it.
    Membership = 24,
    /// A flag: the collection is a map.
    Keyed = 25,
    /// Text: the collection's type as it was written.
    Spelling = 26,
    /// A flag: the collection is a named one.
    Public = 27,
    /// A number: the alignment of a struct in an element.
    Align = 28,
    /// A number: tells a struct with private fields, in an element, from its look-alikes.
    Id = 29,
    /// A flag: the definition is an object, and has methods.
    Object = 30,
    /// A flag: the method gives a task, whose value is of the method's type.
    Async = 31,
    /// A flag: the method of an object takes `&mut self`.
    Exclusive = 32,
    /// A flag: the caller has a body for the method, should the provider lack it.
    Defaulted = 33,
    /// A flag: the import may have no provider.
    Optional = 34,
    /// A flag: the import is of every provider.
    Many = 35,
    /// Text: the module that must provide the import.
    From = 36,
    /// A number: the bits of a parameter's least value.
    Minimum = 37,
    /// A number: the bits of a parameter's greatest value.
    Maximum = 38,
    /// A number: the [`Access`] that reading a parameter needs.
    Readers = 39,
    /// A number: the [`Access`] that setting a parameter needs.
    Writers = 40,
    /// A flag: the module is asked before the parameter changes.
    Hooked = 41,
    /// A node: a file or folder that the module needs beside its binary.
    Resource = 42,
}

/// Who may use a parameter while its module runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Access {
    /// The application, and every module.
    Public = 0,
    /// The module, and those that import from it.
    Dependents = 1,
    /// The module alone.
    Private = 2,
}

const FIRST_ESSENTIAL_TAG: u8 = 128;

/// A list of attributes whose lengths have been checked.
#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    bytes: &'a [u8],
}

impl<'a> Node<'a> {
    /// Checks one level of attributes. Nested nodes are checked when they are asked for.
    #[inline]
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let mut rest = bytes;
        while let Some((tag, _)) = split_attribute(&mut rest)? {
            if tag >= FIRST_ESSENTIAL_TAG {
                return Err(Error::Unknown(tag));
            }
        }
        Ok(Self { bytes })
    }

    /// The payload of the first attribute with this tag.
    #[inline]
    pub fn get(&self, tag: Tag) -> Option<&'a [u8]> {
        self.payloads(tag).next()
    }

    /// The payload of an attribute that must be there.
    #[inline]
    pub fn require(&self, tag: Tag) -> Result<&'a [u8], Error> {
        self.get(tag).ok_or(Error::Missing(tag))
    }

    /// Whether an attribute with this tag is there.
    #[inline]
    pub fn flag(&self, tag: Tag) -> bool {
        self.get(tag).is_some()
    }

    /// A text attribute; empty if it is absent.
    #[inline]
    pub fn text(&self, tag: Tag) -> Result<&'a str, Error> {
        str::from_utf8(self.get(tag).unwrap_or_default()).map_err(|_| Error::Text)
    }

    /// The name, which must be there and not be empty.
    #[inline]
    pub fn name(&self) -> Result<&'a str, Error> {
        Some(self.text(Tag::Name)?).filter(|name| !name.is_empty()).ok_or(Error::Missing(Tag::Name))
    }

    /// A number attribute; zero if it is absent.
    #[inline]
    pub fn number(&self, tag: Tag) -> Result<u64, Error> {
        let payload = self.get(tag).unwrap_or_default();
        let mut bytes = [0; 8];
        bytes.get_mut(..payload.len()).ok_or(Error::Invalid(tag))?.copy_from_slice(payload);
        Ok(u64::from_le_bytes(bytes))
    }

    /// The type attribute, which must be there.
    #[inline]
    pub fn ty(&self) -> Result<Type<'a>, Error> {
        Type::parse(self.require(Tag::Type)?)
    }

    /// A nested node that must be there.
    #[inline]
    pub fn child(&self, tag: Tag) -> Result<Self, Error> {
        Self::parse(self.require(tag)?)
    }

    /// Every nested node with this tag, in order.
    #[inline]
    pub fn children(&self, tag: Tag) -> impl Iterator<Item = Result<Self, Error>> + use<'a> {
        self.payloads(tag).map(Self::parse)
    }

    #[inline]
    fn payloads(&self, tag: Tag) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let mut rest = self.bytes;
        core::iter::from_fn(move || split_attribute(&mut rest).ok().flatten())
            .filter_map(move |(found, payload)| (found == tag as u8).then_some(payload))
    }
}

/// Takes a tag and its payload off the front. A zero tag is the padding that ends a record.
#[inline]
fn split_attribute<'a>(rest: &mut &'a [u8]) -> Result<Option<(u8, &'a [u8])>, Error> {
    let Some((&tag @ 1.., after_tag)) = rest.split_first() else { return Ok(None) };
    let (length, after_length) = after_tag.split_first_chunk().ok_or(Error::Truncated)?;
    let (payload, after) = (after_length.split_at_checked(u32::from_le_bytes(*length) as usize))
        .ok_or(Error::Truncated)?;
    *rest = after;
    Ok(Some((tag, payload)))
}
