//! A named collection with the entries of several binaries.

use core::fmt;
use std::collections::HashMap;
use std::vec::Vec;

use muster_record::Record;

use super::declaration::{Declaration, Described};
use super::member::Member;
use super::{Entry, List, Map};

/// The entries that a named collection had at one moment, in the program and in every library
/// that a host had loaded. They are in the collection's usual order.
///
/// A crate that is linked into several of those has each of its entries here once.
pub struct Joined<T: ?Sized + 'static> {
    entries: Vec<Entry<T>>,
    by_key: HashMap<&'static str, Entry<T>, foldhash::fast::FixedState>,
}

impl<T: ?Sized + Sync> Joined<T> {
    /// The values, in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &'static T> + ExactSizeIterator + Clone {
        self.entries.iter().map(Entry::value)
    }

    /// The value with this key, in a map.
    pub fn get(&self, key: &str) -> Option<&'static T> {
        self.by_key.get(key).map(Entry::value)
    }

    /// The entries with their keys, names and source places, in order.
    pub fn entries(&self) -> &[Entry<T>] {
        &self.entries
    }

    /// How many entries there are.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }
}

impl<T: ?Sized> fmt::Debug for Joined<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(&self.entries).finish()
    }
}

/// A [`List`] or a [`Map`].
pub trait Joinable: Sync + 'static {
    /// Its element.
    type Element: ?Sized + Sync;

    /// Its entries, and those among the `records` of other binaries. If it has no name, this gives
    /// the name of its static.
    ///
    /// # Errors
    ///
    /// If it has no name.
    ///
    /// # Safety
    ///
    /// The records are in loaded, trusted binaries that are never unmapped.
    unsafe fn join(
        &self,
        records: &mut dyn Iterator<Item = Record<'static>>,
    ) -> Result<Joined<Self::Element>, &'static str>;
}

macro_rules! joinable {
    ($($collection:ident),*) => {$(
        impl<T: ?Sized + Sync> Joinable for $collection<T> {
            type Element = T;

            unsafe fn join(
                &self,
                records: &mut dyn Iterator<Item = Record<'static>>,
            ) -> Result<Joined<T>, &'static str> {
                // SAFETY: this is a collection of `T`, and the caller vouches for the records.
                unsafe { join(&self.0, records) }
            }
        }
    )*};
}

joinable!(List, Map);

/// # Safety
///
/// It is a collection of `T`, and the records are as for [`Joinable::join`].
unsafe fn join<T: ?Sized + Sync>(
    collection: &Declaration,
    records: &mut dyn Iterator<Item = Record<'static>>,
) -> Result<Joined<T>, &'static str> {
    if !collection.public {
        return Err(collection.name);
    }
    let foreign = records.filter_map(|record| Member::of_named(collection, record));
    let mut members: Vec<Described> =
        collection.members().chain(foreign).map(Member::described).collect();
    // The sort is stable, so of two copies the program's stays.
    members.sort_by(|left, right| left.1.cmp_in_collection(&right.1));
    members.dedup_by(|later, first| later.1.is_copy_of(&first.1));
    // SAFETY: each member has been admitted to a collection of `T`.
    let entries: Vec<_> =
        members.iter().map(|&(member, _)| unsafe { Entry::new(member) }).collect();
    let mut by_key = HashMap::default();
    for &entry in entries.iter().filter(|_| collection.keyed) {
        if let Some(first) = by_key.insert(entry.key().unwrap_or_default(), entry) {
            collection.duplicate(first.member, entry.member);
        }
    }
    Ok(Joined { entries, by_key })
}
