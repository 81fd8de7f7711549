//! What a collection's static holds, whatever its element type.

use core::cmp::Ordering;
use core::mem::ManuallyDrop;

use super::index::Cache;
use super::member::{Member, Members};

/// The contents of a `List` or `Map`. Its address is the collection's identity.
///
/// It is immutable, so that registrations can read it at compile time.
pub struct Declaration {
    pub(super) name: &'static str,
    pub(super) membership: &'static [u8],
    pub(super) keyed: bool,
    #[cfg_attr(not(feature = "std"), expect(dead_code))]
    pub(super) cache: &'static Cache,
}

impl Declaration {
    /// # Safety
    ///
    /// The result initialises one static, and nothing else uses `cache`.
    pub const unsafe fn new(
        name: &'static str,
        membership: &'static [u8],
        cache: &'static Cache,
    ) -> Self {
        Self { name, membership, keyed: false, cache }
    }

    #[inline]
    pub(super) fn as_static(&self) -> &'static Self {
        // SAFETY: `new` requires that it lives in a static.
        unsafe { &*core::ptr::from_ref(self) }
    }

    #[inline]
    pub(super) fn members(&self) -> Members {
        Members::of(self)
    }

    /// The defined order. The address decides only between entries that say the same of
    /// themselves.
    pub(super) fn compare(&self, left: &Described, right: &Described) -> Ordering {
        let order =
            if self.keyed { left.1.cmp_in_map(&right.1) } else { left.1.cmp_in_list(&right.1) };
        order.then_with(|| left.0.address().cmp(&right.0.address()))
    }

    #[cold]
    pub(super) fn duplicate(&self, one: Member, other: Member) -> ! {
        let mut both = [one.described(), other.described()];
        both.sort_unstable_by(|left, right| self.compare(left, right));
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

/// Gives a declaration its type.
pub const fn declare<C: Collection>(declaration: Declaration) -> C {
    let declaration = ManuallyDrop::new(Declaration { keyed: C::KEYED, ..declaration });
    // SAFETY: by `Collection`, `C` is a `Declaration`, which has been given up.
    unsafe { core::mem::transmute_copy(&declaration) }
}
