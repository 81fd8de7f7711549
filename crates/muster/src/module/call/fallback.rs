//! Runs a method's default body in the caller, for a provider that was built without the method.
//!
//! The body calls other methods as they are declared, so a failure that their types cannot hold
//! unwinds to here.

use core::any::Any;
use core::future::poll_fn;
use core::panic::AssertUnwindSafe;
use core::pin::pin;
use core::task::Poll;
use std::boxed::Box;
use std::panic::{catch_unwind, resume_unwind};
use std::string::String;

use crate::module::abi::{Outcome, Reply};
use crate::raw::Status;
use crate::{Error, ErrorKind, Result};

/// Whether entering failed for lack of the method.
#[inline(always)]
pub fn is_missing<T>(entered: &Result<T>) -> bool {
    entered.as_ref().is_err_and(|error| error.kind() == ErrorKind::Missing)
}

/// The outcome as the declared type. If that cannot hold it, this unwinds with the error.
pub fn as_declared<R: Reply>(outcome: Outcome<R>) -> R {
    R::restore(outcome).unwrap_or_else(|error| resume_unwind(Box::new(error)))
}

/// Runs a default body.
pub fn fall_back<R: Reply>(label: &str, body: impl FnOnce() -> R) -> Outcome<R> {
    conclude(label, catch_unwind(AssertUnwindSafe(body)))
}

/// Runs the default body of an async method.
pub async fn fall_back_later<R: Reply>(label: &str, body: impl Future<Output = R>) -> Outcome<R> {
    let mut body = pin!(body);
    let ending =
        poll_fn(|context| match catch_unwind(AssertUnwindSafe(|| body.as_mut().poll(context))) {
            Ok(progress) => progress.map(Ok),
            Err(payload) => Poll::Ready(Err(payload)),
        });
    conclude(label, ending.await)
}

fn conclude<R: Reply>(label: &str, ending: Result<R, Box<dyn Any + Send>>) -> Outcome<R> {
    let error = |status, message| Error::from_fault((status, message), None, Some(label));
    match ending.map_err(<Box<dyn Any + Send>>::downcast::<Error>) {
        Ok(value) => value.flatten(|| error(Status::FAILED, String::new())),
        Err(Ok(escaped)) => Err(escaped.typed(None)),
        Err(Err(payload)) => {
            Err(error(Status::PANICKED, crate::panic::message(payload)).typed(None))
        }
    }
}
