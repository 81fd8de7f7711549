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
mod element;
pub mod init;
#[cfg(feature = "module")]
mod module;
#[cfg(feature = "std")]
mod panic;
mod stored;

pub use collection::{Entry, List, Map};
pub use element::{CText, Element};
#[cfg(feature = "module")]
pub use module::exports::*;

/// Declares a collection: a static of type [`List`] or [`Map`], with no value.
///
/// ```
/// #[muster::collection]
/// pub static LIMITS: muster::List<u32>;
/// ```
///
/// It is private to its declaration, unless it has a `name = "text"`. Then it also has the entries
/// that C, C++, Zig and other crates register under that name, and it holds an
/// [`Element`](trait@Element).
///
/// `crate = path` names Muster where it has been renamed or re-exported.
pub use muster_macros::collection;

/// Lets a named collection hold a `#[repr(C)]` struct whose fields are all
/// [`Element`](trait@Element)s.
///
/// ```
/// #[derive(muster::Element)]
/// #[repr(C)]
/// struct Command {
///     help: muster::CText,
///     run: extern "C" fn(i32) -> i32,
/// }
///
/// #[muster::collection(name = "shell.commands")]
/// static COMMANDS: muster::Map<Command>;
/// ```
///
/// If all its fields are `pub`, it matches any struct with the same name and fields. Otherwise it
/// matches only itself, so that no other Rust code can make one up.
///
/// `#[derive(Abi)]` does the same for a struct that qualifies, so use only one of the two.
/// `#[muster(crate = path)]` names Muster where it has been renamed or re-exported.
pub use muster_macros::Element;

/// Makes a function run at start-up, in a level. See the [`init`](mod@init) module.
///
/// First comes the level: `early`, `core`, `postcore`, `arch`, `subsys`, `fs`, `device`, `late`,
/// or any constant [`Level`](init::Level). Then, each optional and in any order:
///
/// - `order = NUMBER`: an `i16`. Lower numbers run first within the level, and the default is 0.
/// - `stop = function`: undoes it, in [`teardown`](init::teardown) or after a later failure.
/// - `crate = path`: names Muster where it has been renamed or re-exported.
///
/// The function takes nothing, and returns nothing or a `Result<(), impl Display>`.
pub use muster_macros::init;

/// Links every direct dependency of this crate, so that one that only registers is not lost.
///
/// The compiler leaves out a dependency that the code never names. Put this line in the program,
/// and in any library that has such dependencies of its own. `muster check` on the project reports
/// what is still left out.
///
/// ```
/// muster::keep_dependencies!();
/// ```
pub use muster_macros::keep_dependencies;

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
    pub use muster_macros::{build, compilation, once_in_crate, sequence};
    pub use muster_record::{Access, Kind, write};

    pub use crate::collection::declaration::{Collection, Declaration, Public, declare};
    pub use crate::collection::index::Cache;
    pub use crate::collection::registration::{Site, Submitted, Typed};
    pub use crate::init::function::{INIT, InitFunction, InitState, Reason};
    pub use crate::init::level::levels;
    pub use crate::init::system::run_or_exit;
    #[cfg(feature = "module")]
    pub use crate::module::private::*;
    pub use crate::platform::*;
    pub use crate::stored::{Stored, words_for_body};
}
