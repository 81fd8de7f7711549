//! The body of a collection record.

use super::Place;
use super::writer::Writer;
use crate::Tag;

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
    #[inline]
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
