//! A collection with a text key for each entry.

use core::fmt;
use core::mem::MaybeUninit;
use core::ops::Index;

use super::declaration::{Collection, Declaration};
use super::registration::Target;
use super::{Entries, Entry, Invariant, NeedsRoom, Pairs, Values, Walk, index, room};

/// Values with keys, gathered by the linker. Declare one with
/// [`#[collection]`](macro@crate::collection).
///
/// `T` may be data, a function pointer or a `dyn Trait`. The order is the same in every build: by
/// `order`, then by key.
///
/// With feature `std`, the first lookup builds a hash table. Without it, each lookup and each step
/// of [`iter`](Self::iter) searches all records, so give a large map to
/// [`sort_into`](Self::sort_into).
///
/// # Panics
///
/// If two entries have one key, using the map panics and names both. `muster check` finds this
/// without running the program.
#[repr(transparent)]
pub struct Map<T: ?Sized + Sync + 'static>(pub(super) Declaration, Invariant<T>);

// SAFETY: it is a transparent wrapper of a `Declaration`.
unsafe impl<T: ?Sized + Sync> Collection for Map<T> {
    const KEYED: bool = true;
}

impl<T: ?Sized + Sync> Map<T> {
    /// The value with this key.
    #[inline]
    pub fn get(&self, key: &str) -> Option<&'static T> {
        // SAFETY: this is a collection of `T`.
        index::find(&self.0, key).map(|reference| unsafe { reference.get() })
    }

    /// Whether an entry has this key.
    #[inline]
    pub fn contains_key(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    /// The keys and values, in order.
    #[inline]
    pub fn iter(&self) -> Pairs<T> {
        // SAFETY: this is a collection of `T`.
        unsafe { Pairs::new(self.0.as_static()) }
    }

    /// The keys, in order.
    #[inline]
    pub fn keys(
        &self,
    ) -> impl DoubleEndedIterator<Item = &'static str> + ExactSizeIterator + Clone + use<T> {
        self.iter().map(|(key, _)| key)
    }

    /// The values, in order.
    #[inline]
    pub fn values(&self) -> Values<T> {
        // SAFETY: this is a collection of `T`.
        unsafe { Values::new(self.0.as_static()) }
    }

    super::shared_methods!();
}

impl<T: ?Sized + Sync> Index<&str> for Map<T> {
    type Output = T;

    #[track_caller]
    fn index(&self, key: &str) -> &T {
        let Some(value) = self.get(key) else { panic!("`{}` has no key {key:?}", self.0.name) };
        value
    }
}

impl<T: ?Sized + Sync> IntoIterator for &Map<T> {
    type Item = (&'static str, &'static T);
    type IntoIter = Pairs<T>;

    fn into_iter(self) -> Pairs<T> {
        self.iter()
    }
}

impl<T: ?Sized + Sync + fmt::Debug> fmt::Debug for Map<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self).finish()
    }
}
