//! A call, from both of its sides. Generated code enters a [`Callee`], and uses the [`Pass`].

pub(super) mod answer;
pub(super) mod fallback;
pub(super) mod future;
pub(super) mod task;

use core::ptr;
use std::string::String;

use super::abi::{Outcome, Reply, Scratch};
use super::handles::Anchor;
use crate::raw::{Function, Mark, Route, Status, Wake, outcome};
use crate::{Error, Result};

/// What has methods: a link, or a handle.
///
/// # Safety
///
/// A pass has a function that agrees with the caller's method at that position.
pub unsafe trait Callee: Sync {
    /// Enters for the caller's method at `position`, whose name is `label`. With a `wake`, it
    /// gives [`Status::PENDING`] where it would wait.
    ///
    /// # Errors
    ///
    /// If the callee is not running, or has no such method.
    ///
    /// # Safety
    ///
    /// The caller has a method at that position, and `wake` is null or alive. Passes are dropped
    /// on their own thread, in the reverse of the order in which they were made.
    unsafe fn enter_or_wait(
        &self,
        position: u32,
        label: &str,
        wake: *const Wake,
    ) -> Result<Pass<'_>>;

    /// The same for a call that is not async.
    ///
    /// # Errors
    ///
    /// As for [`enter_or_wait`](Self::enter_or_wait).
    ///
    /// # Safety
    ///
    /// As for [`enter_or_wait`](Self::enter_or_wait).
    #[inline(always)]
    unsafe fn enter(&self, position: u32, label: &str) -> Result<Pass<'_>> {
        // SAFETY: the caller's contract is the same.
        unsafe { self.enter_or_wait(position, label, ptr::null()) }
    }

    /// What a future of the callee must keep.
    #[doc(hidden)]
    fn anchor(&self, _is_exclusive: bool) -> Option<Anchor> {
        None
    }
}

/// Keeps a callee running, and in its present version, until it is dropped.
pub struct Pass<'a> {
    mark: Mark,
    /// The function that the pass is for.
    pub function: Function,
    /// Its first argument.
    pub instance: *const (),
    /// From the caller to the callee.
    pub route: &'a Route,
}

impl Drop for Pass<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.mark.clear();
    }
}

impl<'a> Pass<'a> {
    /// Takes over the mark.
    #[inline(always)]
    pub(crate) fn new(
        mark: Mark,
        function: Option<Function>,
        instance: *const (),
        route: &'a Route,
        label: &str,
    ) -> Result<Self> {
        let Some(function) = function else {
            core::hint::cold_path();
            mark.clear();
            return Err(missing(route, label));
        };
        Ok(Self { mark, function, instance, route })
    }

    /// # Safety
    ///
    /// The function takes what `arguments` gives, and gives a `Wire`.
    #[inline(always)]
    unsafe fn send<Wire: Copy, Arguments>(
        &self,
        arguments: impl FnOnce(&mut Scratch) -> Arguments,
    ) -> Result<Wire, (Status, String)> {
        // Nothing in here unwinds for plain arguments, so the compiler drops the scratch altogether.
        let call = |out| {
            let mut scratch = Scratch::new(*self.route);
            let arguments = arguments(&mut scratch);
            // SAFETY: the caller vouches for the types.
            unsafe { (self.function)(self.instance, (&raw const arguments).cast(), out) }
        };
        // SAFETY: as above.
        unsafe { outcome(call) }
    }
}

#[cold]
fn missing(route: &Route, label: &str) -> Error {
    let reason = "its version of the interface has no such method; load a version that has";
    route.error((Status::MISSING, reason.into()), label)
}

/// Makes a call. The arguments are converted only once it is sure to be made.
///
/// # Safety
///
/// The method that was entered returns `R`, and takes what `arguments` gives.
#[inline(always)]
pub unsafe fn call<R: Reply, Arguments>(
    entered: Result<Pass<'_>>,
    label: &str,
    arguments: impl FnOnce(&mut Scratch) -> Arguments,
) -> Outcome<R> {
    match entered {
        // SAFETY: the types agree, and the pass is held until the value has been taken over.
        Ok(pass) => unsafe { receive::<R>(pass.send(arguments), pass.route, label) },
        Err(error) => Err(error.typed(None)),
    }
}

/// # Safety
///
/// A wire form is a valid one, and is not used again.
#[inline(always)]
unsafe fn receive<R: Reply>(
    answer: Result<R::Wire, (Status, String)>,
    route: &Route,
    label: &str,
) -> Outcome<R> {
    match answer {
        // SAFETY: the caller vouches for it.
        Ok(wire) => unsafe { R::receive(wire, route.back()) }
            .flatten(|| route.error((Status::FAILED, String::new()), label)),
        Err(fault) => Err(route.error(fault, label).typed(None)),
    }
}
