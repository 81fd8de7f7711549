//! Writing modules, and calling them.

mod abi;
mod call;
mod context;
mod error;
mod export;
mod fake;
mod forward;
mod handle;
mod handles;
mod import;
mod lifecycle;
mod param;
mod providers;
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
    /// Methods take `&self`, and may be `async`. Their arguments are [`Abi`](trait@Abi) values,
    /// `&str`, `&T`, `&[T]`, `&mut [T]`, `&dyn Fn(..)`, `&mut dyn FnMut(..)` or an `Option` of
    /// those. `#[opaque]` before an argument lets it be a borrow of any Rust type, between binaries
    /// that link one build of the interface's crate. Methods return an `Abi` value, or a `Result`
    /// whose error is [`Error`] or an `Abi` value.
    ///
    /// If a provider was built before a method was added, and the method has a default body, the
    /// caller runs that. `crate = path` names Muster where it has been renamed or re-exported.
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
    /// | `#[import]`, `#[import(from = "module")]` | An [`Import`] whose provider has started, an `Option` of one, or [`Providers`]. |
    /// | `#[export]` | An empty [`Export`], which `start` fills. |
    /// | `#[param]`, `#[param(...)]` | A [`Param`]. |
    /// | `#[resource("path")]` | The `PathBuf` of a file or folder beside the binary. The host checks that it is there. |
    /// | `#[state]` | Its `Default`; after a reload, what it held before, carried by serde. |
    /// | any other | Its `Default`. |
    ///
    /// | In `#[param(...)]` | Meaning |
    /// |---|---|
    /// | `default = VALUE` | Its value until it is set. Without this it is zero, `false` or empty. |
    /// | `range = 1..=8`, `1..`, `..=8` | The values that a number may take. |
    /// | `on_change = path` | A `fn(&Self, T) -> muster::Result<()>` that gets each new value first, and may refuse it. |
    /// | `access = public`, `dependents` or `private` | Who may read and set it while the module runs. The default is `public`. |
    /// | `read = ...`, `write = ...` | The same, for one of the two. |
    pub use muster_module_macros::module;
    /// Makes a trait the type of an [`Object`], which an interface's methods take and return.
    ///
    /// ```
    /// #[muster::object]
    /// pub trait Cursor {
    ///     fn next(&mut self) -> Option<String>;
    /// }
    ///
    /// #[muster::interface(name = "demo.table", version = "1.0.0")]
    /// pub trait Table {
    ///     fn rows(&self) -> muster::Object<dyn Cursor>;
    /// }
    /// ```
    ///
    /// Its methods are those of an [interface](macro@interface), and may also take `&mut self`.
    pub use muster_module_macros::object;

    pub use super::abi::Abi;
    pub use super::context::Context;
    pub use super::error::{Error, ErrorKind, Result, Untyped};
    pub use super::export::{Export, Implements};
    pub use super::handles::callback::{Callback, Signature};
    pub use super::handles::object::{Object, ObjectType};
    pub use super::import::{Import, Interface};
    pub use super::param::{Param, ParamValue};
    pub use super::providers::Providers;
    pub use super::raw;
}

/// What the macros expand to.
pub(crate) mod private {
    pub use super::abi::{
        AnyReference, Argument, Extent, NoExtent, Outcome, Reply, Scratch, Single,
    };
    pub use super::call::answer::answer;
    pub use super::call::call;
    pub use super::call::fallback::{as_declared, fall_back, fall_back_later, is_missing};
    pub use super::call::future::{begin, enter_async};
    pub use super::call::task::answer_later;
    pub use super::export::{Table, offer};
    pub use super::handles::Kind as HandleKind;
    pub use super::handles::object::{Receiver, Tables};
    pub use super::import::{Caller, ImportField};
    pub use super::lifecycle::{Module, PlainField, code_of};
    pub use super::param::{ParamField, param_literal};
    pub use super::state::{ClearPoison, NoPoison, restore, save};
}
