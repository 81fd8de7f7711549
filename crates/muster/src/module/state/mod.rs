//! Carries `#[state]` fields across a reload, each as CBOR of its own.

mod ambiguity;
mod poison;

use core::fmt::Display;
use std::format;
use std::vec::Vec;

pub use poison::{ClearPoison, NoPoison};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::error::{Error, Result};
use super::raw::Span;

/// Encodes a field. The host drops the field next, so this fails unless it can be brought back.
pub fn save<T: Serialize + DeserializeOwned>(name: &str, field: &T) -> Result<Vec<u8>> {
    let refusal =
        |cause: &dyn Display| Error::new(format!("state field `{name}` cannot be saved: {cause}"));
    ambiguity::check(field).map_err(|cause| refusal(&cause))?;
    let bytes = cbor4ii::serde::to_vec(Vec::new(), field).map_err(|cause| refusal(&cause))?;
    match cbor4ii::serde::from_slice::<T>(&bytes) {
        Ok(_) => Ok(bytes),
        Err(cause) => Err(refusal(&format_args!("it does not read back ({cause})"))),
    }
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

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::sync::{Arc, Mutex};
    use std::vec;

    use cbor4ii::core::Value;

    use super::*;

    fn round_trip<T: Serialize + DeserializeOwned + Default>(value: &T) -> Result<T> {
        let bytes = save("field", value)?;
        // SAFETY: the bytes outlive the call.
        unsafe { restore("field", Span::new(&bytes)) }
    }

    #[test]
    fn edge_values_come_back_unchanged() {
        let value = (Some(()), Some(Some(0)), Some(vec![None, Some('é')]), u128::MAX, i128::MIN);
        assert_eq!(round_trip(&value), Ok(value));
        assert_eq!(round_trip(&-0.0_f64).unwrap().to_bits(), (-0.0_f64).to_bits());
    }

    #[test]
    fn what_would_not_come_back_is_not_saved() {
        let ambiguous = BTreeMap::from([(1, vec![Some(Mutex::new(None::<u8>))])]);
        assert!(save("field", &ambiguous).unwrap_err().message().contains("`Some(None)`"));

        let deep = (0..300).fold(Value::Null, |inner, _| Value::Array(vec![inner]));
        assert!(save("field", &deep).unwrap_err().message().contains("does not read back"));
    }

    #[test]
    fn a_poisoned_lock_in_a_container_is_saved() {
        let locks = vec![Some(Arc::new([Mutex::new(7)]))];
        let poison = || {
            let _held = locks[0].as_ref().unwrap()[0].lock();
            panic!("while the lock is held");
        };
        assert!(std::panic::catch_unwind(poison).is_err());
        assert!(save("field", &locks).is_err());
        locks.clear_poison_for_save();
        assert_eq!(save("field", &locks), save("field", &[[7]]));
    }
}
