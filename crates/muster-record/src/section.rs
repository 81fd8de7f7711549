//! Splits a section into records.

use crate::{Entry, Error, Form, Header, Kind, Node, VERSION};

/// The records of a section, in link order. It ends after the first error.
#[derive(Clone, Debug)]
pub struct Records<'a> {
    rest: &'a [u8],
}

impl<'a> Records<'a> {
    /// Reads the bytes of a whole section.
    #[inline]
    pub const fn new(section: &'a [u8]) -> Self {
        Self { rest: section }
    }

    /// Whether the section begins as a record of this version does, and not with padding.
    #[inline]
    pub const fn begins_with_record(&self) -> bool {
        matches!(self.rest, [VERSION, ..])
    }

    #[inline]
    fn split(&mut self) -> Result<Record<'a>, Error> {
        let rest = core::mem::take(&mut self.rest);
        let header = Header::from_bytes(*rest.first_chunk().ok_or(Error::Truncated)?);
        let size = u32::from_le_bytes(header.size) as usize;
        if size < Header::SIZE || !size.is_multiple_of(Header::ALIGN) || header.version == 0 {
            return Err(Error::Size);
        }
        let (bytes, after) = rest.split_at_checked(size).ok_or(Error::Truncated)?;
        self.rest = after;
        Ok(Record { header, bytes })
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = Result<Record<'a>, Error>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self.rest.split_first_chunk::<{ Header::ALIGN }>()? {
                ([0, 0, 0, 0], after) => self.rest = after,
                _ => return Some(self.split()),
            }
        }
    }
}

/// One record, of any kind and any format version.
#[derive(Clone, Copy, Debug)]
pub struct Record<'a> {
    header: Header,
    bytes: &'a [u8],
}

impl<'a> Record<'a> {
    /// What the record stands for.
    #[inline]
    pub const fn kind(&self) -> Kind {
        Kind(self.header.kind)
    }

    /// How it refers to that.
    #[inline]
    pub const fn form(&self) -> Form {
        Form(self.header.form)
    }

    /// All of the record, header included.
    #[inline]
    pub const fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// The references, in the target's own width and byte order. They mean something only in
    /// the memory of a running program.
    #[inline]
    pub fn references(&self) -> Result<&'a [u8], Error> {
        Ok(self.parts()?.0)
    }

    /// The pointer-free bytes after the references.
    #[inline]
    pub fn body(&self) -> Result<&'a [u8], Error> {
        Ok(self.parts()?.1)
    }

    /// The body of a collection or module record.
    pub fn node(&self) -> Result<Node<'a>, Error> {
        Node::parse(self.body()?)
    }

    /// The body of an entry record.
    #[inline]
    pub fn entry(&self) -> Result<Entry<'a>, Error> {
        Entry::parse(self.kind(), self.body()?)
    }

    #[inline]
    fn parts(&self) -> Result<(&'a [u8], &'a [u8]), Error> {
        if self.header.version != VERSION {
            return Err(Error::Version(self.header.version));
        }
        let references = usize::from(self.header.references);
        let after_header = self.bytes.get(Header::SIZE..);
        after_header.and_then(|rest| rest.split_at_checked(references)).ok_or(Error::Truncated)
    }
}
