//! Appends attributes to a buffer, or only counts their bytes.

use crate::Tag;

pub(super) struct Writer<'a> {
    out: &'a mut [u8],
    pub(super) length: usize,
}

/// Where the payload of an unfinished attribute begins.
#[must_use]
pub(super) struct Open(usize);

impl<'a> Writer<'a> {
    #[inline]
    pub(super) const fn new(out: &'a mut [u8]) -> Self {
        Self { out, length: 0 }
    }

    #[inline]
    pub(super) const fn byte(&mut self, byte: u8) {
        if let [_, ..] = self.out {
            self.out[self.length] = byte;
        }
        self.length += 1;
    }

    #[inline]
    pub(super) const fn word(&mut self, word: u32) {
        self.word_at(self.length, word);
        self.length += 4;
    }

    // Indexing is far quicker than slice methods in the compiler's interpreter.
    #[inline]
    const fn word_at(&mut self, at: usize, word: u32) {
        if let [_, ..] = self.out {
            self.out[at] = word as u8;
            self.out[at + 1] = (word >> 8) as u8;
            self.out[at + 2] = (word >> 16) as u8;
            self.out[at + 3] = (word >> 24) as u8;
        }
    }

    #[inline]
    pub(super) const fn bytes(&mut self, bytes: &[u8]) {
        let count = bytes.len();
        if let [_, ..] = self.out {
            self.out.split_at_mut(self.length).1.split_at_mut(count).0.copy_from_slice(bytes);
        }
        self.length += count;
    }

    #[inline]
    pub(super) const fn open(&mut self, tag: Tag) -> Open {
        self.byte(tag as u8);
        self.length += 4;
        Open(self.length)
    }

    #[inline]
    pub(super) const fn close(&mut self, Open(start): Open) {
        self.word_at(start - 4, (self.length - start) as u32);
    }

    #[inline]
    pub(super) const fn attribute(&mut self, tag: Tag, payload: &[u8]) {
        let open = self.open(tag);
        self.bytes(payload);
        self.close(open);
    }

    #[inline]
    pub(super) const fn text(&mut self, tag: Tag, text: &str) {
        if let payload @ [_, ..] = text.as_bytes() {
            self.attribute(tag, payload);
        }
    }

    /// A node that has only a name.
    #[inline]
    pub(super) const fn name_alone(&mut self, tag: Tag, name: &str) {
        let open = self.open(tag);
        self.text(Tag::Name, name);
        self.close(open);
    }

    #[inline]
    pub(super) const fn flag(&mut self, tag: Tag, is_set: bool) {
        if is_set {
            self.attribute(tag, &[]);
        }
    }
}
