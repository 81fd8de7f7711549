//! What a collection's static holds, whatever its element type.

use core::cmp::Ordering;
use core::mem::ManuallyDrop;

use muster_record::write;

use super::index::Cache;
use super::member::{Member, Members};
use super::{List, Map};
use crate::Element;

/// The contents of a `List` or `Map`. Its address is the collection's identity.
///
/// It is immutable, so that registrations can read it at compile time.
pub struct Declaration {
    pub(super) name: &'static str,
    pub(super) membership: &'static [u8],
    pub(super) keyed: bool,
    /// Whether it is a named collection.
    pub(super) public: bool,
    #[cfg_attr(not(feature = "std"), expect(dead_code))]
    pub(super) cache: &'static Cache,
}

impl Declaration {
    /// # Safety
    ///
    /// The result initialises one static, and nothing else uses `cache`. If `public` is set,
    /// `membership` describes the element of that static.
    pub const unsafe fn new(
        name: &'static str,
        public: bool,
        membership: &'static [u8],
        cache: &'static Cache,
    ) -> Self {
        Self { name, membership, keyed: false, public, cache }
    }

    #[inline]
    pub(super) fn as_static(&self) -> &'static Self {
        // SAFETY: `new` requires that it lives in a static.
        unsafe { &*core::ptr::from_ref(self) }
    }

    #[inline]
    pub(super) fn members(&self) -> Members {
        Members::of(self.as_static())
    }

    /// The defined order. The address decides only between entries that say the same of
    /// themselves.
    pub(super) fn compare(left: &Described, right: &Described) -> Ordering {
        left.1.cmp_in_collection(&right.1).then_with(|| left.0.address().cmp(&right.0.address()))
    }

    #[cold]
    pub(super) fn duplicate(&self, one: Member, other: Member) -> ! {
        let mut both = [one.described(), other.described()];
        both.sort_unstable_by(Self::compare);
        let [(first, _), (second, _)] = both;
        panic!(
            "the key {:?} is in `{}` twice, from {first} and from {second}; \
             give one of them another key",
            first.key().unwrap_or_default(),
            self.name,
        )
    }
}

/// An entry with its body parsed, for sorting.
pub(super) type Described = (Member, muster_record::Entry<'static>);

/// `List<T>` or `Map<T>`.
///
/// # Safety
///
/// The type is a transparent wrapper of a [`Declaration`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a collection",
    label = "use `muster::List<T>` or `muster::Map<T>`"
)]
pub unsafe trait Collection {
    /// Whether it is a map.
    const KEYED: bool;
}

/// A collection that can have a name.
pub trait Public {
    /// Its element.
    const ELEMENT: write::Element;
}

impl<T: Element + Sync> Public for List<T> {
    const ELEMENT: write::Element = write::Element::of::<T>(T::TYPE);
}

impl<T: Element + Sync> Public for Map<T> {
    const ELEMENT: write::Element = <List<T>>::ELEMENT;
}

/// Gives a declaration its type.
pub const fn declare<C: Collection>(declaration: Declaration) -> C {
    let declaration = ManuallyDrop::new(Declaration { keyed: C::KEYED, ..declaration });
    // SAFETY: by `Collection`, `C` is a `Declaration`, which has been given up.
    unsafe { core::mem::transmute_copy(&declaration) }
}
