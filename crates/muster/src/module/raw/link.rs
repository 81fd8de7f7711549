//! One importer's connection to one provider.

use core::sync::atomic::{AtomicPtr, Ordering};

use super::{Callee, Entrance, Function, Pass, Route, Shared, Span, Visit, Wake};
use crate::Result;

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
    pub entrance: Entrance,
    /// The provider's methods in the importer's order. It is valid only inside the gate.
    pub table: AtomicPtr<Method>,
    /// The provider's name.
    pub provider: Span,
    /// For the host's own use.
    pub ticket: u64,
    /// From the importer to the provider.
    pub route: Route,
}

// SAFETY: its raw pointers are to what any thread may use.
unsafe impl Sync for Link {}

// SAFETY: inside the gate the table has the provider's methods, at the importer's positions.
unsafe impl Callee for Link {
    #[inline(always)]
    unsafe fn enter_or_wait(
        &self,
        position: u32,
        label: &str,
        wake: *const Wake,
    ) -> Result<Pass<'_>> {
        let visit = Visit { value: position + 1, ticket: self.ticket, wake };
        // SAFETY: a link keeps its gate and its route alive. Inside the gate the host leaves the
        // table alone, and the table has an entry for each of the importer's methods.
        unsafe {
            let mark = self.entrance.visit(visit, |fault| self.route.error(fault, label))?;
            let Method { function, instance } =
                *self.table.load(Ordering::Acquire).add(position as usize);
            Pass::new(mark, function, instance, &self.route, label)
        }
    }
}
