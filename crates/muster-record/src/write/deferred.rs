//! A reference that lets a type's description contain itself.

/// A `&'static T` that the compiler does not follow when it checks a constant. Following it from
/// a recursive type's description would be a cycle.
pub struct Deferred<T: 'static>(*const T);

// SAFETY: it stands for a `&'static T`, which `new` accepts only if that is `Sync`.
unsafe impl<T> Sync for Deferred<T> {}

impl<T> Deferred<T> {
    /// Hides a reference.
    #[inline]
    pub const fn new(target: &'static T) -> Self
    where
        T: Sync,
    {
        Self(target)
    }

    #[inline]
    pub(super) const fn get(&self) -> &'static T {
        // SAFETY: the pointer was made from a `&'static T`.
        unsafe { &*self.0 }
    }
}
