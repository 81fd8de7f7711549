//! The body of an entry record, and the order of entries.

use core::cmp::Ordering;

use crate::{Error, Kind, Named};

/// The fixed start of an entry's body, exactly as it is stored. Every field is little-endian.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct EntryHead {
    /// See [`Entry::order`].
    pub order: i32,
    /// See [`Entry::line`].
    pub line: u32,
    /// See [`Entry::sequence`].
    pub sequence: u32,
    /// The length of the membership block.
    pub membership: u32,
    /// The length of the key, or [`EntryHead::NO_KEY`].
    pub key: u16,
    /// The length of the name.
    pub name: u16,
    /// The length of the scope.
    pub scope: u16,
    /// The length of the file name.
    pub file: u16,
}

impl EntryHead {
    /// Its size in bytes.
    pub const SIZE: usize = 24;
    /// The key length of an entry that has no key.
    pub const NO_KEY: u16 = u16::MAX;
}

/// What an entry says about itself. Its texts are meant to be UTF-8, but are not checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry<'a> {
    /// Lower numbers come first.
    pub order: i32,
    /// The line of the registration.
    pub line: u32,
    /// Counts registrations as the compiler meets them, to break ties on one line.
    pub sequence: u32,
    /// The key, in a map.
    pub key: Option<&'a [u8]>,
    /// The name of the registered item; empty if it has none.
    pub name: &'a [u8],
    /// The Rust module path; empty in languages that have none.
    pub scope: &'a [u8],
    /// The source file.
    pub file: &'a [u8],
    kind: Kind,
    membership: &'a [u8],
}

/// The collection that an entry belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Membership<'a> {
    /// The private collection whose declaration has this id. The id serves tools that read files;
    /// a running program goes by the collection's address.
    Private(u64),
    /// A named collection.
    Named(Named<'a>),
}

impl<'a> Entry<'a> {
    #[inline]
    pub(crate) fn parse(kind: Kind, body: &'a [u8]) -> Result<Self, Error> {
        let (head, mut rest) =
            body.split_first_chunk::<{ EntryHead::SIZE }>().ok_or(Error::Truncated)?;
        let long = |at: usize| [head[at], head[at + 1], head[at + 2], head[at + 3]];
        let short = |at: usize| u16::from_le_bytes([head[at], head[at + 1]]);
        let membership_length = u32::from_le_bytes(long(12)) as usize;
        let membership = rest.split_off(..membership_length).ok_or(Error::Truncated)?;
        let mut text = |length: u16| match rest.split_off(..usize::from(length) + 1) {
            Some([text @ .., 0]) => Ok(text),
            _ => Err(Error::Truncated),
        };
        let key = match short(16) {
            EntryHead::NO_KEY => text(0).map(|_| None),
            length => text(length).map(Some),
        }?;
        Ok(Self {
            order: i32::from_le_bytes(long(0)),
            line: u32::from_le_bytes(long(4)),
            sequence: u32::from_le_bytes(long(8)),
            key,
            name: text(short(18))?,
            scope: text(short(20))?,
            file: text(short(22))?,
            kind,
            membership,
        })
    }

    /// The collection that it belongs to.
    #[inline]
    pub fn membership(&self) -> Result<Membership<'a>, Error> {
        if self.kind == Kind::NAMED_ENTRY {
            return Named::parse(self.membership).map(Membership::Named);
        }
        let id = self.membership.first_chunk().ok_or(Error::Truncated)?;
        Ok(Membership::Private(u64::from_le_bytes(*id)))
    }

    /// Whether both are one registration, in a Rust crate that two binaries link. C has no module
    /// path to tell two files of one name apart.
    #[inline]
    pub fn is_copy_of(&self, other: &Self) -> bool {
        !self.scope.is_empty() && self == other
    }

    /// The order of a collection: by `order`, then by the bytes of the key if there is one, then
    /// module by module and file by file in source order.
    pub fn cmp_in_collection(&self, other: &Self) -> Ordering {
        (self.order, self.key).cmp(&(other.order, other.key)).then_with(|| self.cmp_place(other))
    }

    fn cmp_place(&self, other: &Self) -> Ordering {
        let position = |entry: &Self| (entry.line, entry.sequence, entry.name);
        (self.scope.cmp(other.scope))
            .then_with(|| cmp_paths(self.file, other.file))
            .then_with(|| position(self).cmp(&position(other)))
    }
}

/// Reads `\` as `/`, so that a build on Windows sorts like any other.
fn cmp_paths(left: &[u8], right: &[u8]) -> Ordering {
    if left == right {
        return Ordering::Equal;
    }
    let portable = |&byte: &u8| if byte == b'\\' { b'/' } else { byte };
    left.iter().map(portable).cmp(right.iter().map(portable))
}
