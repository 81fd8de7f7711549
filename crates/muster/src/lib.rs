//! Declare a thing where you define it, and let the linker gather it.
//!
//! A **collection** is a [`List`] or a [`Map`] that any module of any crate can add to, with no
//! central list and no code before `main`.
//!
//! ```
//! #[muster::collection]
//! static FORMATTERS: muster::Map<fn(&str) -> String>;
//!
//! #[muster::register(FORMATTERS)]
//! fn upper(text: &str) -> String {
//!     text.to_uppercase()
//! }
//!
//! # fn main() {
//! assert_eq!(FORMATTERS.get("upper").unwrap()("found"), "FOUND");
//! # }
//! ```
//!
//! # Features
//!
//! - `std` (default): each collection builds an index on first need. Without it the crate needs
//!   no heap, lock or atomic.
//! - `module`: interfaces and modules, which `muster-host` loads, wires up and reloads.

#![no_std]

#[cfg(feature = "std")]
extern crate std;

#[macro_use]
mod platform;

pub mod collection;
#[cfg(feature = "module")]
mod module;
mod stored;

pub use collection::{Entry, List, Map};
#[cfg(feature = "module")]
pub use module::exports::*;

/// Declares a collection: a static of type [`List`] or [`Map`], with no value.
///
/// ```
/// #[muster::collection]
/// pub static LIMITS: muster::List<u32>;
/// ```
///
/// `crate = path` names Muster where it has been renamed or re-exported.
pub use muster_macros::collection;

/// Adds a function, a static or a const to a collection.
///
/// After the collection come, each optional and in any order:
///
/// - `key = TEXT`: the key in a [`Map`]. Without it, the item's name is the key.
/// - `order = NUMBER`: an `i32`. Lower numbers come first, and the default is 0.
/// - `crate = path`: names Muster where it has been renamed or re-exported.
///
/// ```
/// #[muster::collection]
/// static LIMITS: muster::List<u32>;
///
/// #[muster::register(LIMITS)]
/// static SOFT: u32 = 20;
///
/// #[muster::register(LIMITS, order = -1)]
/// static FIRST: u32 = 30;
///
/// # fn main() {
/// assert!(LIMITS.iter().eq(&[30, 20]));
/// # }
/// ```
pub use muster_macros::register;

/// What the macros expand to. Nothing here is public API.
#[doc(hidden)]
pub mod __private {
    pub use muster_macros::{compilation, sequence};
    pub use muster_record::{Kind, write};

    pub use crate::collection::declaration::{Collection, Declaration, declare};
    pub use crate::collection::index::Cache;
    pub use crate::collection::registration::{Site, Submitted, Typed};
    #[cfg(feature = "module")]
    pub use crate::module::private::*;
    pub use crate::stored::{Stored, words_for_body};
}
