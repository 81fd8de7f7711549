//! Finds Muster modules, checks them against each other, starts them in order, and swaps them
//! while the program runs.
//!
//! ```
//! #[muster::interface(name = "demo.greeter", version = "1.0.0")]
//! pub trait Greeter {
//!     fn greet(&self, name: &str) -> String;
//! }
//!
//! #[muster::module(name = "english", exports(Greeter))]
//! struct English;
//!
//! impl Greeter for English {
//!     fn greet(&self, name: &str) -> String {
//!         format!("Hello, {name}")
//!     }
//! }
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     let host = muster_host::Host::new();
//!     host.load_linked()?;
//!     assert_eq!(host.import::<dyn Greeter>()?.greet("world")?, "Hello, world");
//!     Ok(())
//! }
//! ```
//!
//! The same module built as a `cdylib` is loaded with [`Host::load`] and swapped with
//! [`Host::reload`].

mod check;
mod error;
mod gate;
mod host;
mod instance;
mod library;
mod link;
mod logging;
mod marshal;
mod node;
mod params;
mod services;
mod shared;
mod sources;
mod survey;
mod transaction;

pub use check::{Offered, Report, check, check_linking};
pub use error::{Error, FileFault};
pub use host::Host;
pub use muster_plan::{Module, Problem, Value, Warning};
pub use sources::Sources;
