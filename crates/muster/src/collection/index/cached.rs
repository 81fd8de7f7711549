//! With a heap: a sorted array and a hash table, each built on first need.

use core::ops::Range;
use std::boxed::Box;
use std::collections::HashMap;
use std::sync::OnceLock;
use std::vec::Vec;

use foldhash::fast::FixedState;

use crate::collection::declaration::Declaration;
use crate::collection::member::{Member, Reference, text};

/// The keys are the program's own, so the hash needs no random seed.
type Table = HashMap<&'static [u8], Reference, FixedState>;

/// The indexes of one collection.
pub struct Cache {
    sorted: OnceLock<Sorted>,
    table: OnceLock<Table>,
}

impl Cache {
    /// A cache with nothing built yet.
    #[expect(clippy::new_without_default)]
    pub const fn new() -> Self {
        Self { sorted: OnceLock::new(), table: OnceLock::new() }
    }
}

/// Separate arrays, so that a loop over values touches nothing else.
struct Sorted {
    references: Box<[Reference]>,
    keys: Box<[&'static str]>,
    members: Box<[Member]>,
}

#[inline]
pub(in crate::collection) fn find(collection: &Declaration, key: &str) -> Option<Reference> {
    table(collection).get(key.as_bytes()).copied()
}

#[inline]
fn table(collection: &Declaration) -> &'static Table {
    collection.cache.table.get_or_init(|| build_table(collection))
}

fn build_table(collection: &Declaration) -> Table {
    let count = collection.members().count();
    let mut table = Table::with_capacity_and_hasher(count, FixedState::default());
    for member in collection.members() {
        let key = member.about().key;
        if table.insert(key.unwrap_or_default(), member.reference()).is_some() {
            let earlier = collection.members().find(|other| other.about().key == key);
            collection.duplicate(earlier.unwrap_or(member), member);
        }
    }
    table
}

fn build_sorted(collection: &Declaration) -> Sorted {
    if collection.keyed {
        // Building the table is what finds a duplicate key.
        table(collection);
    }
    let mut entries: Vec<_> = collection.members().map(Member::described).collect();
    entries.sort_unstable_by(Declaration::compare);
    Sorted {
        references: Reference::packed(entries.iter().map(|&(member, _)| member)),
        keys: entries.iter().filter_map(|(_, about)| about.key.map(text)).collect(),
        members: entries.iter().map(|&(member, _)| member).collect(),
    }
}

#[derive(Clone)]
pub(in crate::collection) struct Cursor {
    sorted: &'static Sorted,
    positions: Range<usize>,
}

impl Cursor {
    #[inline]
    pub(in crate::collection) fn new(collection: &'static Declaration) -> Self {
        let sorted = collection.cache.sorted.get_or_init(|| build_sorted(collection));
        Self { sorted, positions: 0..sorted.references.len() }
    }
}

impl Iterator for Cursor {
    type Item = Item;

    #[inline]
    fn next(&mut self) -> Option<Item> {
        self.positions.next().map(|position| Item(self.sorted, position))
    }

    #[inline]
    fn nth(&mut self, skipped: usize) -> Option<Item> {
        self.positions.nth(skipped).map(|position| Item(self.sorted, position))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.positions.size_hint()
    }
}

impl DoubleEndedIterator for Cursor {
    #[inline]
    fn next_back(&mut self) -> Option<Item> {
        self.positions.next_back().map(|position| Item(self.sorted, position))
    }
}

impl ExactSizeIterator for Cursor {}

#[derive(Clone, Copy)]
pub(in crate::collection) struct Item(&'static Sorted, usize);

impl Item {
    #[inline]
    pub(in crate::collection) fn reference(self) -> Reference {
        self.0.references[self.1]
    }

    #[inline]
    pub(in crate::collection) fn key(self) -> &'static str {
        self.0.keys[self.1]
    }

    #[inline]
    pub(in crate::collection) fn member(self) -> Member {
        self.0.members[self.1]
    }
}
