//! One importer's connection to one provider.

use core::sync::atomic::{AtomicPtr, Ordering};
use std::string::String;

use super::{Function, Gate, Mark, Shared, Span, Status};
use crate::{Error, ErrorKind};

/// A function, and the instance to call it on.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Method {
    /// The function; null if the provider has no such method.
    pub function: Option<Function>,
    /// Its first argument.
    pub instance: *const (),
}

/// An importer's connection to a provider. The host owns it, and rebinds it on a reload.
#[repr(C)]
pub struct Link {
    /// Counts references.
    pub shared: Shared,
    /// The provider's gate.
    pub gate: *const Gate,
    /// The provider's methods in the importer's order. It is valid only inside the gate.
    pub table: AtomicPtr<Method>,
    /// The provider's name.
    pub provider: Span,
    /// For the host's own use.
    pub ticket: u64,
}

/// Keeps a provider running, and in its present version, until it is dropped.
pub struct Pass {
    mark: Mark,
    /// The function that the pass is for.
    pub function: Function,
    /// Its first argument.
    pub instance: *const (),
}

impl Drop for Pass {
    #[inline(always)]
    fn drop(&mut self) {
        self.mark.clear();
    }
}

impl Link {
    /// Enters the provider to call the importer's method at `position`, whose name is `method`.
    ///
    /// # Errors
    ///
    /// If the provider is not running, or has no such method.
    ///
    /// # Safety
    ///
    /// A host made this link, for an interface that has that position. Passes are dropped in the
    /// reverse of the order in which they were made.
    #[inline(always)]
    pub unsafe fn enter(&self, position: u32, method: &str) -> Result<Pass, Error> {
        // SAFETY: a link keeps its gate alive. Inside the gate the host leaves the table alone,
        // and the table has an entry for each of the importer's methods.
        unsafe {
            let mark = match (*self.gate).try_enter(position + 1) {
                Some(mark) => mark,
                None => self.enter_slowly(position + 1, method)?,
            };
            match *self.table.load(Ordering::Acquire).add(position as usize) {
                Method { function: Some(function), instance } => {
                    Ok(Pass { mark, function, instance })
                }
                Method { function: None, .. } => {
                    mark.clear();
                    Err(self.missing(method))
                }
            }
        }
    }

    #[cold]
    unsafe fn enter_slowly(&self, value: u32, method: &str) -> Result<Mark, Error> {
        // SAFETY: the caller vouches for the link, and so for its gate.
        unsafe { (*self.gate).enter_slowly(self, value).map_err(|fault| self.error(fault, method)) }
    }

    #[cold]
    unsafe fn missing(&self, method: &str) -> Error {
        let reason = "its version of the interface has no such method; load a version that has";
        // SAFETY: a link keeps its provider's name alive.
        Error::from_call(
            ErrorKind::Missing,
            reason.into(),
            unsafe { self.provider.as_str() },
            method,
        )
    }

    /// The error for a call through this link that did not end well.
    ///
    /// # Safety
    ///
    /// A host made this link.
    #[cold]
    pub unsafe fn error(&self, (status, message): (Status, String), method: &str) -> Error {
        let kind = match status {
            Status::PANICKED => ErrorKind::Panicked,
            Status::GONE => ErrorKind::Gone,
            _ => ErrorKind::Failed,
        };
        // SAFETY: a link keeps its provider's name alive.
        Error::from_call(kind, message, unsafe { self.provider.as_str() }, method)
    }
}
