//! Interfaces, and calling through them.

use core::fmt;
use core::marker::PhantomData;
use core::ops::Deref;
use core::panic::{RefUnwindSafe, UnwindSafe};

use super::abi::{Reply, Scratch};
use super::error::Result;
use super::handle::Handle;
use super::raw::{Function, Link, outcome};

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

    /// Has the trait's methods, each returning a [`Result`]. An [`Import`] dereferences to it.
    type Client;
}

/// The functions through which `M` provides an interface.
///
/// # Safety
///
/// Each function takes an `M`, and agrees with the method at its position in the schema.
#[diagnostic::on_unimplemented(
    message = "`{M}` cannot export `{Self}`",
    label = "this needs a trait marked `#[muster::interface]` that the module implements"
)]
pub unsafe trait Export<M>: Interface {
    /// The functions.
    const TABLE: &'static [Function];
}

/// Calls an interface, whichever module provides it and however often that is reloaded.
///
/// It has each method of the trait. A method that is declared to return `T` or [`Result<T>`]
/// returns `Result<T>` here. A call that meets a reload waits for it.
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
        write!(f, "Import({})", I::NAME)
    }
}

impl<I: ?Sized + Interface> UnwindSafe for Import<I> {}
impl<I: ?Sized + Interface> RefUnwindSafe for Import<I> {}

/// A link that is known to be for `I`.
#[repr(transparent)]
pub struct Caller<I: ?Sized>(Handle<Link>, PhantomData<fn(&I) -> &I>);

impl<I: ?Sized> Caller<I> {
    /// Calls a method. The arguments are converted only once the call is sure to be made.
    ///
    /// # Safety
    ///
    /// The method of `I` at `position` returns `R`, and takes what `arguments` gives.
    #[inline(always)]
    pub unsafe fn call<R: Reply, Arguments>(
        &self,
        position: u32,
        method: &'static str,
        arguments: impl FnOnce(&mut Scratch) -> Arguments,
    ) -> Result<R::Value> {
        // SAFETY: the host bound the link after checking that the provider's method has the same
        // types. The pass is held until the value has been taken over from the provider.
        unsafe {
            let pass = self.0.enter(position, method)?;
            let mut scratch = Scratch::default();
            let arguments = arguments(&mut scratch);
            match outcome(|out| (pass.function)(pass.instance, (&raw const arguments).cast(), out))
            {
                Ok(wire) => Ok(R::receive(wire)),
                Err(fault) => Err(self.0.error(fault, method)),
            }
        }
    }
}

/// The type of an `#[import]` field.
///
/// # Safety
///
/// `from_link` treats the link as one for `SCHEMA`.
#[diagnostic::on_unimplemented(
    message = "`#[import]` cannot fill a field of type `{Self}`",
    label = "use `muster::Import<dyn Trait>`"
)]
pub unsafe trait ImportField {
    /// The interface's node.
    const SCHEMA: &'static [u8];

    /// # Safety
    ///
    /// As for [`import_from`].
    unsafe fn from_link(link: *const Link) -> Self;
}

// SAFETY: both items are for `I`.
unsafe impl<I: ?Sized + Interface> ImportField for Import<I> {
    const SCHEMA: &'static [u8] = I::SCHEMA;

    unsafe fn from_link(link: *const Link) -> Self {
        // SAFETY: the caller's contract is the same.
        unsafe { import_from(link) }
    }
}
