//! Carries `#[state]` fields across a reload, each as CBOR of its own.

use core::ops::Deref;
use std::format;
use std::sync::{Arc, Mutex, RwLock};
use std::vec::Vec;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::error::{Error, Result};
use super::raw::Span;

/// Encodes a field.
pub fn save<T: Serialize>(name: &str, field: &T) -> Result<Vec<u8>> {
    cbor4ii::serde::to_vec(Vec::new(), field)
        .map_err(|cause| Error::new(format!("state field `{name}` cannot be saved: {cause}")))
}

/// Decodes a field, or gives its default if nothing was saved.
///
/// # Safety
///
/// `saved` holds bytes that nothing changes during the call.
pub unsafe fn restore<T: DeserializeOwned + Default>(name: &str, saved: Span) -> Result<T> {
    // SAFETY: the caller vouches for the bytes.
    match unsafe { saved.as_slice() } {
        [] => Ok(T::default()),
        bytes => cbor4ii::serde::from_slice(bytes).map_err(|cause| {
            let ty = core::any::type_name::<T>();
            Error::new(format!(
                "what was saved of state field `{name}` does not fit `{ty}` ({cause}); \
                 keep the field's old type"
            ))
        }),
    }
}

/// A lock that a panic may have poisoned. serde refuses to read one, which would block the very
/// reload that mends the panic.
pub trait ClearPoison {
    /// Clears it.
    fn clear_poison_for_save(&self);
}

/// Every other type. Method resolution tries this second, since it takes one more reference.
pub trait NoPoison {
    /// Does nothing.
    fn clear_poison_for_save(&self) {}
}

impl<T> NoPoison for &T {}

impl<T> ClearPoison for Mutex<T> {
    fn clear_poison_for_save(&self) {
        self.clear_poison();
    }
}

impl<T> ClearPoison for RwLock<T> {
    fn clear_poison_for_save(&self) {
        self.clear_poison();
    }
}

impl<T: ClearPoison> ClearPoison for Arc<T> {
    fn clear_poison_for_save(&self) {
        self.deref().clear_poison_for_save();
    }
}
