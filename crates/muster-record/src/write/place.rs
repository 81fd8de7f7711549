//! Where something was declared.

use super::each;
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
    /// An id for the declaration here, in the crate that `compilation` stands for. `sequence` tells apart
    /// declarations that one macro call makes.
    #[inline]
    pub const fn id(&self, compilation: &str, sequence: u32) -> u64 {
        let mut id = fnv(0xcbf2_9ce4_8422_2325, self.scope.as_bytes());
        id = fnv(id, self.file.as_bytes());
        id = fnv(id, compilation.as_bytes());
        fnv(fnv(id, &self.line.to_le_bytes()), &sequence.to_le_bytes())
    }

    #[inline]
    pub(super) const fn write(&self, writer: &mut Writer<'_>) {
        writer.text(Tag::Scope, self.scope);
        writer.text(Tag::File, self.file);
        writer.attribute(Tag::Line, &self.line.to_le_bytes());
    }
}

#[inline]
const fn fnv(mut hash: u64, bytes: &[u8]) -> u64 {
    each!(byte in bytes => hash = (hash ^ *byte as u64).wrapping_mul(0x0000_0100_0000_01b3));
    hash
}
