//! Turns descriptions of modules into a start order, or into the reasons why there is none.
//!
//! It does no I/O and runs no module. The host and the tool both ask it, so they cannot disagree.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod bind;
mod describe;
mod joined;
mod linked;
mod order;
mod problem;
mod replace;
mod resolve;

pub use bind::{Binding, Mismatch, Wanted};
pub use describe::collection::{Collection, Entry};
pub use describe::interface::{
    Catalogue, Definition, Field, Interface, Members, Method, Type, Variant,
};
pub use describe::module::{Import, Module, Need, Place};
pub use describe::param::{Param, Value};
pub use joined::check_joined;
pub use linked::{Linked, Tally};
pub use muster_record::{Access, Closure, Scalar, Wrapper};

pub use problem::{Party, Problem, Warning};
pub use replace::check_replacement;
pub use resolve::{Entrant, Plan, Standing, resolve};
pub use semver::Version;
