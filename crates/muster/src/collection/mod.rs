//! Lists and maps that the linker fills, and their iterators.

pub(crate) mod declaration;
mod entry;
pub(crate) mod index;
mod iter;
#[cfg(feature = "module")]
pub(crate) mod joined;
mod list;
mod macros;
mod map;
pub(crate) mod member;
mod named;
pub(crate) mod registration;
mod room;

pub use entry::Entry;
pub use iter::{Entries, Pairs, Values, Walk};
#[cfg(feature = "module")]
pub use joined::Joined;
pub use list::List;
pub use map::Map;
pub use room::NeedsRoom;

/// Keeps a collection from being seen with a subtype or supertype of its element.
type Invariant<T> = core::marker::PhantomData<fn(*const T) -> *const T>;

/// The methods that `List` and `Map` both have.
macro_rules! shared_methods {
    () => {
        /// How many entries there are.
        #[inline]
        pub fn len(&self) -> usize {
            index::Cursor::new(self.0.as_static()).len()
        }

        /// Whether there are no entries.
        #[inline]
        pub fn is_empty(&self) -> bool {
            self.len() == 0
        }

        /// The entries with their names and source places, in order.
        #[inline]
        pub fn entries(&self) -> Entries<T> {
            // SAFETY: this is a collection of `T`.
            unsafe { Entries::new(self.0.as_static()) }
        }

        /// The entries in link order, which differs from build to build.
        ///
        /// It uses no heap, lock or atomic, so an allocator or a signal handler may call it.
        #[inline]
        pub fn walk(&self) -> Walk<T> {
            // SAFETY: this is a collection of `T`.
            unsafe { Walk::new(&self.0) }
        }

        /// The entries in order, sorted in room that the caller lends, with no heap.
        ///
        /// # Errors
        ///
        /// If there are more entries than places.
        pub fn sort_into<'room>(
            &self,
            room: &'room mut [MaybeUninit<Entry<T>>],
        ) -> Result<&'room [Entry<T>], NeedsRoom> {
            room::sort_into(&self.0, self.walk(), room)
        }

        #[doc(hidden)]
        pub const fn __muster_target(&'static self) -> Target<T> {
            Target::new(&self.0)
        }
    };
}
use shared_methods;
