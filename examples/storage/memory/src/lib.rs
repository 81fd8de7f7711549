//! A back end that keeps values in memory, across reloads too.

#![forbid(unsafe_code)]

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use muster::Param;
use storage_api::{Store, StoreError};

#[muster::module(name = "memory", exports(Store))]
struct Memory {
    /// How many keys it holds.
    #[param(default = 1000, range = 1..)]
    capacity: Param<usize>,
    #[state]
    values: Mutex<HashMap<String, String>>,
}

impl Memory {
    fn values(&self) -> MutexGuard<'_, HashMap<String, String>> {
        self.values.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Store for Memory {
    async fn get(&self, key: &str) -> Result<Option<String>, StoreError> {
        Ok(self.values().get(key).cloned())
    }

    async fn put(&self, key: &str, value: String) -> Result<(), StoreError> {
        let mut values = self.values();
        if values.len() >= self.capacity.get() && !values.contains_key(key) {
            return Err(StoreError::Full(values.len()));
        }
        values.insert(key.into(), value);
        Ok(())
    }
}
