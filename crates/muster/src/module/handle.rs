//! A counted reference to one of the host's objects.

use core::ops::Deref;
use core::ptr::NonNull;

use super::raw::Shared;

#[repr(transparent)]
pub(super) struct Handle<T>(NonNull<T>);

// SAFETY: the host's objects may be used, retained and released from any thread.
unsafe impl<T> Send for Handle<T> {}
// SAFETY: as for `Send`.
unsafe impl<T> Sync for Handle<T> {}

impl<T> Handle<T> {
    /// # Safety
    ///
    /// `object` is a live object of a host, and begins with a [`Shared`].
    pub(super) unsafe fn retain(object: *const T) -> Self {
        // SAFETY: the caller vouches for the object.
        unsafe {
            ((*object.cast::<Shared>()).retain)(object.cast());
            Self(NonNull::new_unchecked(object.cast_mut()))
        }
    }

    /// Reaches the host's whole object, of which `T` is only the start.
    pub(super) fn as_ptr(&self) -> *const T {
        self.0.as_ptr()
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        // SAFETY: this handle keeps the object alive.
        unsafe { Self::retain(self.as_ptr()) }
    }
}

impl<T> Deref for Handle<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: this handle keeps the object alive.
        unsafe { self.0.as_ref() }
    }
}

impl<T> Drop for Handle<T> {
    fn drop(&mut self) {
        // SAFETY: this gives up the reference that `retain` added.
        unsafe { ((*self.as_ptr().cast::<Shared>()).release)(self.as_ptr().cast()) }
    }
}
