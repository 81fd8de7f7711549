//! serde refuses to read a poisoned lock, which would block the very reload that mends the panic.

use std::boxed::Box;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::{Arc, Mutex, RwLock};
use std::vec::Vec;

/// A lock, or a container of locks.
pub trait ClearPoison {
    /// Clears each.
    fn clear_poison_for_save(&self);
}

/// Every other type. Method resolution tries this second, since it takes one more reference.
pub trait NoPoison {
    /// Does nothing.
    fn clear_poison_for_save(&self) {}
}

impl<T> NoPoison for &T {}

macro_rules! clear {
    ($([$($generics:tt)*] $ty:ty: |$this:ident| $body:expr;)*) => {$(
        impl<$($generics)*> ClearPoison for $ty {
            fn clear_poison_for_save(&self) {
                let $this = self;
                $body;
            }
        }
    )*};
}

clear! {
    [T] Mutex<T>: |lock| lock.clear_poison();
    [T] RwLock<T>: |lock| lock.clear_poison();
    [T: ClearPoison] Arc<T>: |one| T::clear_poison_for_save(one);
    [T: ClearPoison] Box<T>: |one| T::clear_poison_for_save(one);
    [T: ClearPoison] Option<T>: |all| all.iter().for_each(T::clear_poison_for_save);
    [T: ClearPoison] Vec<T>: |all| all.iter().for_each(T::clear_poison_for_save);
    [T: ClearPoison] VecDeque<T>: |all| all.iter().for_each(T::clear_poison_for_save);
    [T: ClearPoison, const N: usize] [T; N]: |all| all.iter().for_each(T::clear_poison_for_save);
    [K, T: ClearPoison] BTreeMap<K, T>: |all| all.values().for_each(T::clear_poison_for_save);
    [K, T: ClearPoison, S] HashMap<K, T, S>: |all| all.values().for_each(T::clear_poison_for_save);
}
