//! The iterators of collections.

use core::iter::FusedIterator;
use core::marker::PhantomData;

use super::Entry;
use super::declaration::Declaration;
use super::index::{Cursor, Item};
use super::member::Members;

macro_rules! ordered {
    ($(#[$docs:meta])* $name:ident: $yields:ty = |$item:ident| $convert:expr) => {
        $(#[$docs])*
        #[must_use]
        pub struct $name<T: ?Sized + 'static>(Cursor, PhantomData<&'static T>);

        impl<T: ?Sized + Sync> $name<T> {
            /// # Safety
            ///
            /// `collection` is a collection of `T`.
            #[inline]
            pub(super) unsafe fn new(collection: &'static Declaration) -> Self {
                Self(Cursor::new(collection), PhantomData)
            }

            #[inline]
            fn convert($item: Item) -> $yields {
                // SAFETY: every item is from the cursor, and `new` requires a collection of `T`.
                unsafe { $convert }
            }
        }

        impl<T: ?Sized + Sync> Iterator for $name<T> {
            type Item = $yields;

            #[inline]
            fn next(&mut self) -> Option<$yields> {
                self.0.next().map(Self::convert)
            }

            #[inline]
            fn nth(&mut self, skipped: usize) -> Option<$yields> {
                self.0.nth(skipped).map(Self::convert)
            }

            #[inline]
            fn size_hint(&self) -> (usize, Option<usize>) {
                self.0.size_hint()
            }
        }

        impl<T: ?Sized + Sync> DoubleEndedIterator for $name<T> {
            #[inline]
            fn next_back(&mut self) -> Option<$yields> {
                self.0.next_back().map(Self::convert)
            }
        }

        impl<T: ?Sized + Sync> ExactSizeIterator for $name<T> {}

        impl<T: ?Sized + Sync> FusedIterator for $name<T> {}

        impl<T: ?Sized> Clone for $name<T> {
            fn clone(&self) -> Self {
                Self(self.0.clone(), PhantomData)
            }
        }
    };
}

ordered! {
    /// A collection's values, in order.
    Values: &'static T = |item| item.reference().get()
}

ordered! {
    /// A map's keys and values, in order.
    Pairs: (&'static str, &'static T) = |item| (item.key(), item.reference().get())
}

ordered! {
    /// A collection's entries, in order.
    Entries: Entry<T> = |item| Entry::new(item.member())
}

/// A collection's entries in link order, which differs from build to build.
#[must_use]
pub struct Walk<T: ?Sized + 'static>(Members, PhantomData<&'static T>);

impl<T: ?Sized> Walk<T> {
    /// # Safety
    ///
    /// `collection` is a collection of `T`.
    #[inline]
    pub(super) unsafe fn new(collection: &Declaration) -> Self {
        Self(collection.members(), PhantomData)
    }
}

impl<T: ?Sized + Sync> Iterator for Walk<T> {
    type Item = Entry<T>;

    #[inline]
    fn next(&mut self) -> Option<Entry<T>> {
        // SAFETY: `new` requires a collection of `T`.
        self.0.next().map(|member| unsafe { Entry::new(member) })
    }
}

impl<T: ?Sized + Sync> FusedIterator for Walk<T> {}

impl<T: ?Sized> Clone for Walk<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}
