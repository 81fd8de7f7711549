//! Without a heap: every lookup, and every step in order, searches the section.

use core::cmp::Ordering;

use crate::collection::declaration::Declaration;
use crate::collection::member::{Member, Reference};

/// Holds nothing, so a collection takes no RAM.
pub struct Cache;

impl Cache {
    /// A cache with nothing built yet.
    #[expect(clippy::new_without_default)]
    pub const fn new() -> Self {
        Self
    }
}

pub(in crate::collection) fn find(collection: &Declaration, key: &str) -> Option<Reference> {
    only_with_key(collection, key.as_bytes()).map(Member::reference)
}

fn only_with_key(collection: &Declaration, key: &[u8]) -> Option<Member> {
    let mut matches = collection.members().filter(|member| member.about().key == Some(key));
    let first = matches.next()?;
    match matches.next() {
        Some(second) => collection.duplicate(first, second),
        None => Some(first),
    }
}

#[derive(Clone)]
pub(in crate::collection) struct Cursor {
    collection: &'static Declaration,
    /// What each end yielded last.
    front: Option<Member>,
    back: Option<Member>,
    remaining: usize,
}

impl Cursor {
    pub(in crate::collection) fn new(collection: &'static Declaration) -> Self {
        Self { collection, front: None, back: None, remaining: collection.members().count() }
    }

    /// The nearest entry that lies in direction `onward` from `last`.
    fn step(&mut self, last: Option<Member>, onward: Ordering) -> Option<Member> {
        self.remaining = self.remaining.checked_sub(1)?;
        let collection = self.collection;
        let is_beyond = |one: &_, other: &_| Declaration::compare(one, other) == onward;
        let last = last.map(Member::described);
        let (nearest, about) = (collection.members().map(Member::described))
            .filter(|entry| last.as_ref().is_none_or(|last| is_beyond(entry, last)))
            .reduce(|best, entry| if is_beyond(&best, &entry) { entry } else { best })?;
        match about.key {
            Some(key) if collection.keyed => only_with_key(collection, key),
            _ => Some(nearest),
        }
    }
}

impl Iterator for Cursor {
    type Item = Item;

    fn next(&mut self) -> Option<Item> {
        self.front = self.step(self.front, Ordering::Greater);
        self.front.map(Item)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.remaining, Some(self.remaining))
    }
}

impl DoubleEndedIterator for Cursor {
    fn next_back(&mut self) -> Option<Item> {
        self.back = self.step(self.back, Ordering::Less);
        self.back.map(Item)
    }
}

impl ExactSizeIterator for Cursor {}

#[derive(Clone, Copy)]
pub(in crate::collection) struct Item(Member);

impl Item {
    pub(in crate::collection) fn reference(self) -> Reference {
        self.0.reference()
    }

    pub(in crate::collection) fn key(self) -> &'static str {
        self.0.key().unwrap_or_default()
    }

    pub(in crate::collection) fn member(self) -> Member {
        self.0
    }
}
