//! Values that implement an interface.

use core::any::Any;
use core::fmt;
use core::marker::PhantomData;
use std::format;
use std::sync::Arc;

use super::raw::{Function, Offer};
use crate::{Error, Interface, Result};

/// A type that implements `I`: the `dyn Trait` of an interface or an object, or the `dyn Fn` of a
/// callback. It is `Send + Sync + 'static`.
///
/// # Safety
///
/// Muster implements it for every such type.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not implement `{I}`, or is not `Send + Sync + 'static`"
)]
pub unsafe trait Implements<I: ?Sized>: Send + Sync + Sized + 'static {
    #[doc(hidden)]
    const TABLE: &'static [Function];
}

// SAFETY: the table is for `T`.
unsafe impl<I: ?Sized + Table<T>, T: Send + Sync + 'static> Implements<I> for T {
    const TABLE: &'static [Function] = I::TABLE;
}

/// The functions through which `T` provides the methods of `Self`.
///
/// # Safety
///
/// Each function takes a `T`, and agrees with the method at its position in the schema.
#[diagnostic::on_unimplemented(
    message = "`{T}` cannot provide `{Self}`",
    label = "this needs a type that implements a trait that Muster's attribute marks, \
             or a closure with its argument types written out"
)]
pub unsafe trait Table<T> {
    /// The functions.
    const TABLE: &'static [Function];
}

/// What `value` offers of `I`, for as long as it is borrowed.
pub fn offer<I: ?Sized + Interface + Table<T>, T>(value: &T) -> Offer {
    Offer { instance: core::ptr::from_ref(value).cast(), functions: I::TABLE.as_ptr() }
}

/// An export that its module builds in `start`, perhaps as one of several types.
///
/// A module gets one through an `#[export]` field. If `start` leaves it empty, the start fails.
pub struct Export<I: ?Sized + Interface> {
    built: Option<(Arc<dyn Any + Send + Sync>, &'static [Function])>,
    interface: PhantomData<fn(&I) -> &I>,
}

impl<I: ?Sized + Interface> Export<I> {
    /// Has `value` answer the calls.
    pub fn set(&mut self, value: impl Implements<I>) {
        self.share(Arc::new(value));
    }

    /// The same, for a value that the module goes on using.
    pub fn share<T: Implements<I>>(&mut self, value: Arc<T>) {
        self.built = Some((value, T::TABLE));
    }
}

impl<I: ?Sized + Interface> Default for Export<I> {
    fn default() -> Self {
        Self { built: None, interface: PhantomData }
    }
}

impl<I: ?Sized + Interface> fmt::Debug for Export<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Export({})", I::NAME)
    }
}

/// The type of an `#[export]` field.
///
/// # Safety
///
/// The offer is for `SCHEMA`, and lasts until the field is next borrowed mutably.
#[diagnostic::on_unimplemented(
    message = "`#[export]` cannot be on a field of type `{Self}`",
    label = "use `muster::Export<dyn Trait>`"
)]
pub unsafe trait ExportField: Default {
    /// The interface's node.
    const SCHEMA: &'static [u8];

    /// What was built.
    ///
    /// # Errors
    ///
    /// If nothing was.
    fn offer(&self, field: &str) -> Result<Offer>;
}

// SAFETY: `share` stores a value with its own table for `I`.
unsafe impl<I: ?Sized + Interface> ExportField for Export<I> {
    const SCHEMA: &'static [u8] = I::SCHEMA;

    fn offer(&self, field: &str) -> Result<Offer> {
        let cure =
            || Error::new(format!("`{field}` is empty; call `self.{field}.set(..)` in `start`"));
        let (value, table) = self.built.as_ref().ok_or_else(cure)?;
        Ok(Offer { instance: Arc::as_ptr(value).cast(), functions: table.as_ptr() })
    }
}
