//! A collection without keys.

use core::fmt;
use core::mem::MaybeUninit;
use core::ops::Index;

use super::declaration::{Collection, Declaration};
use super::registration::Target;
use super::{Entries, Entry, Invariant, NeedsRoom, Values, Walk, index, room};

/// Values gathered by the linker. Declare one with [`#[collection]`](macro@crate::collection).
///
/// `T` may be data, a function pointer or a `dyn Trait`. The order is the same in every build: by
/// `order`, then by module path, then in source order.
///
/// With feature `std`, the first use sorts the entries and later ones cost what a slice's do.
/// Without it, each step of [`iter`](Self::iter) searches all records, so give a long list to
/// [`sort_into`](Self::sort_into).
#[repr(transparent)]
pub struct List<T: ?Sized + Sync + 'static>(pub(super) Declaration, Invariant<T>);

// SAFETY: it is a transparent wrapper of a `Declaration`.
unsafe impl<T: ?Sized + Sync> Collection for List<T> {
    const KEYED: bool = false;
}

impl<T: ?Sized + Sync> List<T> {
    /// The values, in order.
    #[inline]
    pub fn iter(&self) -> Values<T> {
        // SAFETY: this is a collection of `T`.
        unsafe { Values::new(self.0.as_static()) }
    }

    /// The value at a position in that order.
    #[inline]
    pub fn get(&self, position: usize) -> Option<&'static T> {
        self.iter().nth(position)
    }

    super::shared_methods!();
}

impl<T: ?Sized + Sync> Index<usize> for List<T> {
    type Output = T;

    #[track_caller]
    fn index(&self, position: usize) -> &T {
        let Some(value) = self.get(position) else {
            panic!("`{}` has {} entries, so none at {position}", self.0.name, self.len())
        };
        value
    }
}

impl<T: ?Sized + Sync> IntoIterator for &List<T> {
    type Item = &'static T;
    type IntoIter = Values<T>;

    fn into_iter(self) -> Values<T> {
        self.iter()
    }
}

impl<T: ?Sized + Sync + fmt::Debug> fmt::Debug for List<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self).finish()
    }
}
