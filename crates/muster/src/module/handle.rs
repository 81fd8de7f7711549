//! Counted references to objects that binaries share.

use core::ops::Deref;
use core::ptr::NonNull;
use std::sync::Arc;

use super::raw::Shared;

/// A counted reference to an object that begins with a [`Shared`].
#[repr(transparent)]
pub struct Handle<T>(NonNull<T>);

// SAFETY: shared objects may be used, retained and released from any thread.
unsafe impl<T> Send for Handle<T> {}
// SAFETY: as for `Send`.
unsafe impl<T> Sync for Handle<T> {}

impl<T> Handle<T> {
    /// Takes over a reference that was added for this purpose.
    ///
    /// # Safety
    ///
    /// As for [`retain`](Self::retain).
    pub(super) unsafe fn adopt(object: *const T) -> Self {
        // SAFETY: a live object is not at null.
        Self(unsafe { NonNull::new_unchecked(object.cast_mut()) })
    }

    /// Adds a reference.
    ///
    /// # Safety
    ///
    /// `object` is alive, may be used from any thread, and begins with a [`Shared`].
    pub unsafe fn retain(object: *const T) -> Self {
        // SAFETY: the caller vouches for the object.
        unsafe {
            ((*object.cast::<Shared>()).retain)(object.cast());
            Self::adopt(object)
        }
    }

    /// Reaches the whole object, of which `T` is only the start.
    #[inline]
    pub fn as_ptr(&self) -> *const T {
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

/// The counting functions for an object that lives in an `Arc<T>` and begins with them.
pub const fn counted<T: Send + Sync>() -> Shared {
    unsafe extern "C" fn retain<T>(object: *const ()) {
        // SAFETY: holders pass back the `Arc::as_ptr` that they were given, while they hold it.
        unsafe { Arc::increment_strong_count(object.cast::<T>()) }
    }
    unsafe extern "C" fn release<T>(object: *const ()) {
        // SAFETY: as above, once for each `retain`.
        unsafe { Arc::decrement_strong_count(object.cast::<T>()) }
    }
    Shared { retain: retain::<T>, release: release::<T> }
}
