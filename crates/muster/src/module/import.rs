//! Interfaces, and calling through them.

use core::fmt;
use core::marker::PhantomData;
use core::ops::Deref;
use core::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use super::context::Context;
use super::export::Implements;
use super::fake;
use super::handle::Handle;
use super::raw::Link;

/// `dyn Trait`, for a trait marked [`#[interface]`](macro@crate::interface).
///
/// # Safety
///
/// Only that attribute implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an interface",
    label = "write `dyn Trait`, for a trait marked `#[muster::interface]`"
)]
pub unsafe trait Interface: 'static {
    /// The interface's name.
    const NAME: &'static str;

    /// Its node, as `docs/format.md` specifies it.
    const SCHEMA: &'static [u8];

    /// Has the trait's methods, each returning a `Result`. An [`Import`] dereferences to it.
    type Client;
}

/// Calls an interface, whichever module provides it and however often that is reloaded.
///
/// It has each method of the trait. A method that is declared to return `T` or
/// [`Result<T>`](crate::Result) returns `Result<T>` here, and one that returns `Result<T, E>` has an
/// [`Error<E>`](crate::Error). A call that meets a reload waits for it.
///
/// A module gets one through an `#[import]` field, and an application from its host. Clones are
/// cheap, and may go to any thread.
pub struct Import<I: ?Sized + Interface>(Caller<I>);

/// Makes an [`Import`] that calls through `link`, and retains the link.
///
/// # Safety
///
/// `link` is a live link that a host made for `I::SCHEMA`.
pub unsafe fn import_from<I: ?Sized + Interface>(link: *const Link) -> Import<I> {
    // SAFETY: a link begins with a `Shared`.
    Import(Caller(unsafe { Handle::retain(link) }, PhantomData))
}

/// These are not methods, so that they can never hide one of the interface.
impl<I: ?Sized + Interface> Import<I> {
    /// An import that calls `fake` with no host, for a unit test.
    pub fn fake(fake: Arc<impl Implements<I>>) -> Self {
        Self::fake_named("fake", fake)
    }

    /// The same, with a name for its provider.
    pub fn fake_named<T: Implements<I>>(provider: &str, fake: Arc<T>) -> Self {
        Self(Caller(fake::link(provider, fake, T::TABLE), PhantomData))
    }

    /// The name of the module that provides it: `Import::provider(&counter)`.
    pub fn provider(this: &Self) -> &str {
        // SAFETY: a link keeps its provider's name alive.
        unsafe { this.0.0.provider.as_str() }
    }

    /// # Safety
    ///
    /// As for [`import_from`], and the host has added a reference for the result.
    pub(super) unsafe fn adopt(link: *const Link) -> Self {
        // SAFETY: a link begins with a `Shared`.
        Self(Caller(unsafe { Handle::adopt(link) }, PhantomData))
    }
}

impl<I: ?Sized + Interface> Deref for Import<I> {
    type Target = I::Client;

    #[inline(always)]
    fn deref(&self) -> &I::Client {
        // SAFETY: `#[interface]` makes the client a transparent wrapper of `Caller<I>`.
        unsafe { &*core::ptr::from_ref(&self.0).cast() }
    }
}

impl<I: ?Sized + Interface> Clone for Import<I> {
    fn clone(&self) -> Self {
        Self(Caller(self.0.0.clone(), PhantomData))
    }
}

impl<I: ?Sized + Interface> fmt::Debug for Import<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Import({} from {})", I::NAME, Self::provider(self))
    }
}

impl<I: ?Sized + Interface> UnwindSafe for Import<I> {}
impl<I: ?Sized + Interface> RefUnwindSafe for Import<I> {}

/// A link that is known to be for `I`.
#[repr(transparent)]
pub struct Caller<I: ?Sized>(Handle<Link>, PhantomData<fn(&I) -> &I>);

impl<I: ?Sized> Caller<I> {
    /// What its calls go through.
    ///
    /// # Safety
    ///
    /// The caller changes nothing in it, and keeps no copy of its pointers.
    #[inline(always)]
    pub unsafe fn callee(&self) -> &Link {
        &self.0
    }
}

/// The type of an `#[import]` field.
///
/// # Safety
///
/// `fill` treats the link as one for `SCHEMA`.
#[diagnostic::on_unimplemented(
    message = "`#[import]` cannot fill a field of type `{Self}`",
    label = "use `muster::Import<dyn Trait>`, an `Option` of it, or `muster::Providers<dyn Trait>`"
)]
pub unsafe trait ImportField {
    /// The interface's node.
    const SCHEMA: &'static [u8];
    /// Whether it may have no provider.
    const IS_OPTIONAL: bool = false;
    /// Whether it is of every provider.
    const IS_MANY: bool = false;

    /// # Safety
    ///
    /// A host gave `link` for an import of this kind.
    unsafe fn fill(link: *const Link, context: &Context) -> Self;
}

// SAFETY: both items are for `I`.
unsafe impl<I: ?Sized + Interface> ImportField for Import<I> {
    const SCHEMA: &'static [u8] = I::SCHEMA;

    unsafe fn fill(link: *const Link, _: &Context) -> Self {
        // SAFETY: a required import has a link.
        unsafe { import_from(link) }
    }
}

// SAFETY: both items are for `I`.
unsafe impl<I: ?Sized + Interface> ImportField for Option<Import<I>> {
    const SCHEMA: &'static [u8] = I::SCHEMA;
    const IS_OPTIONAL: bool = true;

    unsafe fn fill(link: *const Link, _: &Context) -> Self {
        // SAFETY: an optional import has a link or null.
        (!link.is_null()).then(|| unsafe { import_from(link) })
    }
}
