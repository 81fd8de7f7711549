//! Writes descriptions at compile time.
//!
//! Each description has a `const fn write(&self, out: &mut [u8]) -> usize`. Given an empty slice
//! it only measures; given one of that length it fills it.

// Functions here are `#[inline]` so that no machine code is made for them.
mod collection;
#[expect(unsafe_code)]
mod deferred;
mod module;
mod place;
mod schema;
mod types;
mod writer;

pub use collection::Collection;
pub use deferred::Deferred;
pub use module::{Import, Literal, Module, Param};
pub use place::Place;
pub use schema::{Element, Interface};
pub use types::{Definition, Field, Members, Method, Type, Variant};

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
