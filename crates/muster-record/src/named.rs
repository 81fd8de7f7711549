//! The membership block of an entry of a named collection.

use core::fmt;

use crate::Error;

/// A named collection, and the element type that an entry claims for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Named<'a> {
    /// The collection's name.
    pub name: &'a [u8],
    /// The element's size in bytes.
    pub size: u32,
    /// The element's alignment in bytes; 0 if the compiler could not say.
    pub align: u32,
    /// The element's schema, a [`Node`](crate::Node); empty if the entry's language gave none.
    pub schema: &'a [u8],
}

impl<'a> Named<'a> {
    /// Reads the membership block of a named entry.
    #[inline]
    pub fn parse(block: &'a [u8]) -> Result<Self, Error> {
        let (size, rest) = block.split_first_chunk().ok_or(Error::Truncated)?;
        let (align, rest) = rest.split_first_chunk().ok_or(Error::Truncated)?;
        let mut parts = rest.splitn(2, |&byte| byte == 0);
        let (name, schema) = parts.next().zip(parts.next()).ok_or(Error::Truncated)?;
        Ok(Self {
            name,
            size: u32::from_le_bytes(*size),
            align: u32::from_le_bytes(*align),
            schema,
        })
    }

    /// How the element that `other` claims differs from this one, as far as both say.
    pub fn difference(&self, other: &Named<'_>) -> Option<Difference> {
        let (expected, found) = ([self.size, self.align], [other.size, other.align]);
        if self.size != other.size
            || (self.align != other.align && self.align != 0 && other.align != 0)
        {
            return Some(Difference::Layout { expected, found });
        }
        let are_both_typed = !self.schema.is_empty() && !other.schema.is_empty();
        (are_both_typed && self.schema != other.schema).then_some(Difference::Type)
    }
}

/// How an entry's element differs from its collection's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Difference {
    /// In size or alignment.
    Layout {
        /// The collection's size and alignment.
        expected: [u32; 2],
        /// The entry's.
        found: [u32; 2],
    },
    /// In its schema.
    Type,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Layout { expected: [size, align], found: [its_size, its_align] } => write!(
                f,
                "it has {its_size} bytes aligned to {its_align}, and the element has {size} aligned to {align}"
            ),
            Self::Type => f.write_str("it has the element's size but another type"),
        }?;
        f.write_str("; use one definition of the element everywhere")
    }
}
