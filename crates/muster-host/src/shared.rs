//! Lets modules count references to the host's objects.

use std::sync::Arc;

use muster::raw::Shared;

/// The counting functions for an object that lives in an `Arc<T>` and begins with them.
pub(crate) const fn counted<T: Send + Sync>() -> Shared {
    unsafe extern "C" fn retain<T>(object: *const ()) {
        // SAFETY: modules pass back the `Arc::as_ptr` that they were given, while they hold it.
        unsafe { Arc::increment_strong_count(object.cast::<T>()) }
    }
    unsafe extern "C" fn release<T>(object: *const ()) {
        // SAFETY: as above, once for each `retain`.
        unsafe { Arc::decrement_strong_count(object.cast::<T>()) }
    }
    Shared { retain: retain::<T>, release: release::<T> }
}
