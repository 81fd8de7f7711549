//! The body of a collection record.

use super::writer::Writer;
use crate::Tag;

/// Where something was declared.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    /// The Rust module path.
    pub scope: &'static str,
    /// The source file.
    pub file: &'static str,
    /// The line in it.
    pub line: u32,
}

impl Place {
    pub(super) const fn write(&self, writer: &mut Writer<'_>) {
        writer.text(Tag::Scope, self.scope);
        writer.text(Tag::File, self.file);
        writer.attribute(Tag::Line, &self.line.to_le_bytes());
    }
}

/// The declaration of a collection.
#[derive(Clone, Copy, Debug)]
pub struct Collection {
    /// The name of its static.
    pub name: &'static str,
    /// Its type as it was written.
    pub spelling: &'static str,
    /// Whether it is a map.
    pub keyed: bool,
    /// Whether it is a named collection.
    pub public: bool,
    /// The membership block that its entries carry.
    pub membership: &'static [u8],
    /// Where it was declared.
    pub place: Place,
}

impl Collection {
    /// Writes the record's body and returns its length.
    pub const fn write(&self, out: &mut [u8]) -> usize {
        let mut writer = Writer::new(out);
        writer.text(Tag::Name, self.name);
        writer.text(Tag::Spelling, self.spelling);
        writer.flag(Tag::Keyed, self.keyed);
        writer.flag(Tag::Public, self.public);
        writer.attribute(Tag::Membership, self.membership);
        self.place.write(&mut writer);
        writer.length
    }
}
