//! An entry of `muster.init`, in the layout that `muster_init.h` gives it too.

use core::fmt::{self, Write};
use core::sync::atomic::{AtomicU8, Ordering};

use muster_record::write::{self, Type};

use super::system;
use crate::collection::declaration::{Declaration, Public, declare};
use crate::collection::index::Cache;
use crate::collection::member::text;
use crate::{Element, List};

/// The init functions. It has no collection record, so a program that has none pays nothing.
pub static INIT: List<InitFunction> = {
    const ELEMENT: write::Element = <List<InitFunction>>::ELEMENT.named("muster.init");
    static CACHE: Cache = Cache::new();
    // SAFETY: this initialises one static, the cache is its own, and the element is its own.
    declare(unsafe { Declaration::new("muster.init", true, crate::__written!(ELEMENT), &CACHE) })
};

/// A function to start with, one to stop with, and how far they have got.
#[repr(C)]
pub struct InitFunction {
    pub(super) start: extern "C" fn(&mut Reason) -> i32,
    pub(super) stop: Option<extern "C" fn()>,
    pub(super) state: &'static InitState,
}

impl InitFunction {
    /// `start` gives 0 for success.
    #[inline]
    pub const fn new(
        start: extern "C" fn(&mut Reason) -> i32,
        stop: extern "C" fn(),
        state: &'static InitState,
    ) -> Self {
        Self { start, stop: Some(stop), state }
    }
}

// SAFETY: no derive can give this description, since a struct's name has no dot.
unsafe impl Element for InitFunction {
    const TYPE: &'static Type = &Type::Named(write::Deferred::new(&DEFINITION));
}

static DEFINITION: write::Definition = write::Definition {
    id: 0,
    name: "muster.init",
    docs: "",
    align: align_of::<InitFunction>(),
    has_private_fields: false,
    members: write::Members::Fields(&[]),
};

/// How far a function has got. Both languages' runners go by it, so no function starts twice.
#[repr(transparent)]
pub struct InitState(AtomicU8);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Waiting,
    Starting,
    Started,
    Skipped,
    Failed,
    Stopped,
}

impl State {
    /// No run may go on while a function is in one of these.
    pub(super) const BARRING: [Self; 3] = [Self::Failed, Self::Starting, Self::Stopped];
}

impl InitState {
    /// That of a function that has not run.
    #[expect(clippy::new_without_default)]
    #[inline]
    pub const fn new() -> Self {
        Self(AtomicU8::new(State::Waiting as u8))
    }

    #[inline]
    pub(super) fn is(&self, state: State) -> bool {
        self.0.load(Ordering::Acquire) == state as u8
    }

    #[inline]
    pub(super) fn bars_a_run(&self) -> bool {
        State::BARRING.into_iter().any(|state| self.is(state))
    }

    #[inline]
    pub(super) fn set(&self, state: State) {
        self.0.store(state as u8, Ordering::Release);
    }
}

/// Why a function failed: UTF-8 up to the first zero, cut off if it is longer than this.
#[derive(Clone)]
#[repr(transparent)]
pub struct Reason([u8; 256]);

impl Reason {
    #[inline]
    pub(super) const fn new() -> Self {
        Self([0; _])
    }

    #[inline]
    pub(super) fn text(&self) -> &str {
        text(self.0.split(|&byte| byte == 0).next().unwrap_or_default())
    }

    /// Runs an init function, and keeps why it failed or panicked.
    pub fn catch<R: Returned>(&mut self, function: fn() -> R) -> i32 {
        i32::from(!system::catch_panic(self, |reason| function().succeeded(reason)))
    }

    pub(super) fn set(&mut self, cause: impl fmt::Display) {
        // Only a broken `Display` fails, and what it wrote is kept.
        let _ = write!(Room(&mut self.0[..255]), "{cause}");
    }
}

struct Room<'a>(&'a mut [u8]);

impl Write for Room<'_> {
    #[inline]
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let fitting = text.len().min(self.0.len());
        let place = self.0.split_off_mut(..fitting).ok_or(fmt::Error)?;
        place.copy_from_slice(&text.as_bytes()[..fitting]);
        Ok(())
    }
}

/// What an init function may return.
#[diagnostic::on_unimplemented(
    message = "an init function cannot return `{Self}`",
    label = "return nothing, or a `Result<(), E>` where `E` implements `Display`"
)]
pub trait Returned {
    /// Says whether it is a success, and otherwise gives the reason.
    fn succeeded(self, reason: &mut Reason) -> bool;
}

impl Returned for () {
    #[inline]
    fn succeeded(self, _: &mut Reason) -> bool {
        true
    }
}

impl<E: fmt::Display> Returned for Result<(), E> {
    #[inline]
    fn succeeded(self, reason: &mut Reason) -> bool {
        self.map_err(|cause| reason.set(cause)).is_ok()
    }
}
