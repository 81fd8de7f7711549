//! The objects, callbacks and futures that one module has lent out.

use std::collections::BTreeMap;
use std::{mem, ptr};

use muster::raw::{self, Handle, Loan, Owner, Wake};

use super::{Gate, wake};
use crate::logging;

/// Each by its lease, and so in the order in which they were lent.
#[derive(Default)]
pub(super) struct Loans {
    next_lease: u64,
    values: BTreeMap<u64, Loan>,
    futures: BTreeMap<u64, (Loan, Handle<Wake>)>,
}

impl Loans {
    pub(super) fn is_empty(&self) -> bool {
        self.values.is_empty() && self.futures.is_empty()
    }

    /// The method of the oldest future.
    pub(super) fn pending(&self) -> Option<&'static str> {
        // SAFETY: a label lasts as long as its caller's code, which is never unmapped.
        self.futures.values().next().map(|(loan, _)| unsafe { loan.label.as_str() })
    }

    /// Takes them all, and gives the first lease that is not among them.
    pub(super) fn recall(&mut self) -> (u64, Self) {
        let next_lease = self.next_lease;
        (next_lease, mem::replace(self, Self { next_lease, ..Self::default() }))
    }

    /// Futures go first, since they borrow from objects.
    ///
    /// # Safety
    ///
    /// Nothing is using them, or will.
    pub(super) unsafe fn destroy(self) {
        for loan in self.futures.values().map(|(loan, _)| loan).chain(self.values.values().rev()) {
            // SAFETY: a loan's function takes its instance, and gives nothing.
            let ending =
                unsafe { raw::outcome(|out| (loan.destroy)(loan.instance, ptr::null(), out)) };
            ending.unwrap_or_else(|(_, cause)| {
                logging::error(format_args!("a handle panicked while being dropped: {cause}"));
            });
        }
        self.futures.values().for_each(|(_, caller)| wake(caller));
    }
}

pub(super) unsafe extern "C" fn lend(owner: *const Owner, loan: *const Loan) -> u64 {
    // SAFETY: a caller passes the start of a gate that it keeps alive, and lends a loan.
    let (gate, loan) = unsafe { (&*owner.cast::<Gate>(), *loan) };
    let loans = &mut gate.state.lock().loans;
    let lease = loans.next_lease;
    loans.next_lease += 1;
    if loan.wake.is_null() {
        loans.values.insert(lease, loan);
    } else {
        // SAFETY: the loan's wake is alive.
        loans.futures.insert(lease, (loan, unsafe { Handle::retain(loan.wake) }));
        // Callers that wait for a drain must now be let in, since this future may need them.
        gate.changed.notify_all();
    }
    lease
}

pub(super) unsafe extern "C" fn end(owner: *const Owner, lease: u64) {
    // SAFETY: as in `lend`. The caller still has its wake, so none is freed under the lock.
    let loans = &mut unsafe { &*owner.cast::<Gate>() }.state.lock().loans;
    if loans.values.remove(&lease).is_none() {
        loans.futures.remove(&lease);
    }
}
