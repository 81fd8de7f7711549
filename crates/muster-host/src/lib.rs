//! Finds Muster modules, checks them against each other, starts them in order, and swaps them
//! while the program runs.
//!
//! ```standalone_crate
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

mod cast;
mod check;
mod directory;
mod error;
mod events;
mod gate;
mod host;
mod instance;
mod joined;
mod library;
mod link;
mod logging;
mod marshal;
mod node;
mod params;
mod provided;
mod runtime;
mod services;
mod settings;
mod sources;
mod survey;
mod transaction;

pub use check::{Offered, Report, check, check_linking};
pub use error::{Error, FileFault};
pub use events::Event;
pub use host::{Host, Status};
pub use muster_plan::{Interface, Module, Problem, Value, Warning};
pub use settings::Settings;
pub use sources::Sources;
pub use survey::describe;
pub use transaction::Loaded;
