//! An entry together with what it says about itself.

use core::fmt;
use core::marker::PhantomData;

use super::member::{Member, text};

/// An entry of a collection: its value, its name and where it was registered.
#[repr(transparent)]
pub struct Entry<T: ?Sized + 'static> {
    pub(super) member: Member,
    element: PhantomData<&'static T>,
}

impl<T: ?Sized + Sync> Entry<T> {
    /// # Safety
    ///
    /// `member` belongs to a collection of `T`.
    #[inline]
    pub(super) unsafe fn new(member: Member) -> Self {
        Self { member, element: PhantomData }
    }

    /// What was registered.
    #[inline]
    pub fn value(&self) -> &'static T {
        // SAFETY: `new` requires a member of a collection of `T`.
        unsafe { self.member.reference().get() }
    }

    /// Its key, if it is in a map.
    pub fn key(&self) -> Option<&'static str> {
        self.member.key()
    }

    /// Its `order`.
    pub fn order(&self) -> i32 {
        self.member.about().order
    }

    /// The name of the registered item. A submitted expression has none.
    pub fn name(&self) -> Option<&'static str> {
        Some(text(self.member.about().name)).filter(|name| !name.is_empty())
    }

    /// The module that registered it, as `module_path!` gives it.
    pub fn module_path(&self) -> &'static str {
        text(self.member.about().scope)
    }

    /// The source file that registered it.
    pub fn file(&self) -> &'static str {
        text(self.member.about().file)
    }

    /// The line in that file.
    pub fn line(&self) -> u32 {
        self.member.about().line
    }
}

impl<T: ?Sized> Clone for Entry<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Entry<T> {}

impl<T: ?Sized> fmt::Debug for Entry<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Entry({})", self.member)
    }
}
