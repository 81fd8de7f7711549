//! Sorts entries in room that the caller lends.

use core::fmt;
use core::mem::MaybeUninit;

use super::declaration::Declaration;
use super::{Entry, Walk};

/// The room that was lent is too small for a collection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NeedsRoom {
    /// How many entries the collection has.
    pub entries: usize,
}

impl fmt::Display for NeedsRoom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the collection needs room for {} entries", self.entries)
    }
}

impl core::error::Error for NeedsRoom {}

pub(super) fn sort_into<'room, T: ?Sized + Sync>(
    collection: &Declaration,
    walk: Walk<T>,
    room: &'room mut [MaybeUninit<Entry<T>>],
) -> Result<&'room [Entry<T>], NeedsRoom> {
    let entries = walk.clone().count();
    let room = room.get_mut(..entries).ok_or(NeedsRoom { entries })?;
    for (place, entry) in room.iter_mut().zip(walk) {
        place.write(entry);
    }
    // SAFETY: the section does not change, so the second walk filled every place.
    let sorted = unsafe { &mut *(core::ptr::from_mut(room) as *mut [Entry<T>]) };
    if collection.keyed {
        let key = |entry: &Entry<T>| entry.member.about().key;
        sorted.sort_unstable_by_key(key);
        if let Some(pair) = sorted.windows(2).find(|pair| key(&pair[0]) == key(&pair[1])) {
            collection.duplicate(pair[0].member, pair[1].member);
        }
    }
    sorted.sort_unstable_by(|left, right| {
        Declaration::compare(&left.member.described(), &right.member.described())
    });
    Ok(sorted)
}
