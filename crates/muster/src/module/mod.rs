//! Writing modules, and calling them.

mod abi;
mod answer;
mod context;
mod error;
mod handle;
mod import;
mod lifecycle;
mod param;
pub mod raw;
mod state;

/// What the crate's root offers under feature `module`.
pub(crate) mod exports {
    pub use log::Level;
    /// Lets a struct or an enum cross between modules.
    ///
    /// Every field must be [`Abi`](trait@Abi) itself. A `#[repr(C)]` struct of plain data is lent
    /// with no copy, and may be the element of a `&mut [T]`. Another module can send any value of
    /// the same structure, so do not derive it for a type whose private fields must obey rules.
    ///
    /// ```
    /// #[derive(muster::Abi)]
    /// enum Shape {
    ///     Circle { radius: f32 },
    ///     Group(Vec<Shape>),
    /// }
    /// ```
    ///
    /// `#[muster(crate = path)]` names Muster where it has been renamed or re-exported.
    pub use muster_module_macros::Abi;
    /// Makes a trait an interface that modules export and import.
    ///
    /// ```
    /// #[muster::interface(name = "demo.counter", version = "1.0.0")]
    /// pub trait Counter {
    ///     fn add(&self, steps: u64) -> u64;
    ///     fn save(&self, path: &str) -> muster::Result<()>;
    /// }
    /// ```
    ///
    /// Methods take `&self`. Their arguments are [`Abi`](trait@Abi) values, `&str`, `&T`, `&[T]`,
    /// `&mut [T]` or an `Option` of those, and they return an `Abi` value or a [`Result`] of one.
    /// `crate = path` names Muster where it has been renamed or re-exported.
    pub use muster_module_macros::interface;
    /// Makes a struct a module, which a host creates, starts, reloads and stops.
    ///
    /// ```
    /// use std::sync::atomic::{AtomicU64, Ordering};
    ///
    /// #[muster::interface(name = "demo.counter", version = "1.0.0")]
    /// pub trait Counter {
    ///     fn add(&self) -> u64;
    /// }
    ///
    /// #[muster::module(name = "tally", exports(Counter))]
    /// pub struct Tally {
    ///     #[state]
    ///     total: AtomicU64,
    ///     #[param(default = 1)]
    ///     step: muster::Param<u64>,
    /// }
    ///
    /// impl Counter for Tally {
    ///     fn add(&self) -> u64 {
    ///         self.total.fetch_add(self.step.get(), Ordering::Relaxed)
    ///     }
    /// }
    /// # fn main() {}
    /// ```
    ///
    /// | Argument | Meaning |
    /// |---|---|
    /// | `name`, `version`, `description`, `authors`, `licence` | Text. Each defaults to the package's. |
    /// | `exports(A, B)` | The interfaces that it provides, by implementing their traits. |
    /// | `start = path` | A `fn(&mut Self, &Context) -> muster::Result<()>`, run before any call. |
    /// | `stop = path` | A `fn(&mut Self)`, run after the last call. |
    /// | `crate = path` | Names Muster where it has been renamed or re-exported. |
    ///
    /// | Field | Begins as |
    /// |---|---|
    /// | `#[import]` | An [`Import`] whose provider has started. |
    /// | `#[param]`, `#[param(default = VALUE)]` | A [`Param`]. |
    /// | `#[state]` | Its `Default`; after a reload, what it held before, carried by serde. |
    /// | any other | Its `Default`. |
    pub use muster_module_macros::module;

    pub use super::abi::Abi;
    pub use super::context::Context;
    pub use super::error::{Error, ErrorKind, Result};
    pub use super::import::{Import, Interface};
    pub use super::param::{Param, ParamValue};
    pub use super::raw;
}

/// What the macros expand to.
pub(crate) mod private {
    pub use super::abi::{Argument, Reply, Scratch};
    pub use super::answer::answer;
    pub use super::import::{Caller, Export, ImportField};
    pub use super::lifecycle::{Module, code_of};
    pub use super::param::{ParamField, param_bits};
    pub use super::state::{ClearPoison, NoPoison, restore, save};
}
