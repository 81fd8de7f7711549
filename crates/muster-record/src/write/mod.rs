//! Writes descriptions at compile time.
//!
//! Each description has a `const fn write(&self, out: &mut [u8]) -> usize`. Given an empty slice
//! it only measures; given one of that length it fills it.

mod collection;
mod module;
mod schema;
mod writer;

pub use collection::{Collection, Place};
pub use module::{Import, Module, Param};
pub use schema::{Definition, Field, Interface, Members, Method, Type, Variant};

/// Folds `bytes` into `seed` with FNV-1a, for ids that tell declarations apart.
pub const fn fingerprint(seed: u64, mut bytes: &[u8]) -> u64 {
    let mut hash = seed;
    while let [byte, rest @ ..] = bytes {
        hash = (hash ^ *byte as u64).wrapping_mul(0x0000_0100_0000_01b3);
        bytes = rest;
    }
    hash
}

/// A `for` loop over a slice, which a `const fn` cannot have.
macro_rules! each {
    ($item:ident in $items:expr => $body:expr) => {{
        let mut rest = $items;
        while let [$item, after @ ..] = rest {
            $body;
            rest = after;
        }
    }};
}
use each;
