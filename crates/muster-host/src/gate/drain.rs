//! Closes a gate, and waits for the calls inside to leave.

use std::sync::atomic::Ordering;
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use super::{Gate, Phase, State, deadline_after, fence};
use crate::Error;

/// What becomes of the async calls that have begun.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Futures {
    /// The host waits for them to end. Meanwhile only new async calls wait.
    Await,
    /// They are dropped, and their callers told that they are stale.
    Cancel,
}

impl Gate {
    /// Waits until nothing is inside, leaves the gate closed, and ends all that the module has lent
    /// out. It says whether the gate had been open to all. If it fails, nothing has changed.
    pub(crate) fn close(&self, patience: Duration, futures: Futures) -> Result<bool, Error> {
        self.update(|state| state.drain = Some((thread::current().id(), futures)));
        self.drain(patience, futures).inspect_err(|_| self.update(|state| state.drain = None))
    }

    /// Ends what has been lent out since the gate was closed.
    pub(crate) fn recall_loans(&self, patience: Duration) -> Result<(), Error> {
        if self.has_loans() { self.close(patience, Futures::Cancel).map(drop) } else { Ok(()) }
    }

    pub(crate) fn has_loans(&self) -> bool {
        !self.state.lock().loans.is_empty()
    }

    fn drain(&self, patience: Duration, futures: Futures) -> Result<bool, Error> {
        fence::heavy().map_err(|cause| Error::NoFence { module: self.name.to_string(), cause })?;
        // WebAssembly may have no clock, and never gets as far as waiting.
        let mut began = None;
        loop {
            let mut state = self.state.lock();
            let Some(obstacle) = self.obstacle(&state, futures) else {
                let was_open = matches!(state.phase, Phase::Open);
                if !matches!(state.phase, Phase::Refusing(_)) {
                    state.phase = Phase::Closed {
                        by: thread::current().id(),
                        deadline: deadline_after(patience),
                    };
                }
                let (first_lease, recalled) = state.loans.recall();
                self.owner.first_lease.store(first_lease, Ordering::Release);
                state.drain = None;
                self.announce(&mut state);
                drop(state);
                // SAFETY: nothing is inside, and whatever enters now finds its lease stale.
                unsafe { recalled.destroy() };
                return Ok(was_open);
            };
            drop(state);
            if matches!(&obstacle, Obstacle::Thread(it) if it.id() == thread::current().id()) {
                return Err(obstacle.in_way_of(&self.name));
            }
            // Leaving costs a caller one store and wakes nobody, so the host polls.
            match began.get_or_insert_with(Instant::now).elapsed() {
                waited if waited >= patience => return Err(obstacle.in_way_of(&self.name)),
                waited if waited < Duration::from_micros(50) => std::hint::spin_loop(),
                waited => thread::sleep((waited / 8).min(Duration::from_millis(1))),
            }
        }
    }

    fn obstacle(&self, state: &State, futures: Futures) -> Option<Obstacle> {
        let visitors = [self.calls.seat.visitors(), self.handles.seat.visitors()].concat();
        let own = visitors.iter().find(|visitor| visitor.id() == thread::current().id());
        let pending = state.loans.pending().filter(|_| futures == Futures::Await && own.is_none());
        let thread = own.or(visitors.first()).cloned();
        pending.map(Obstacle::Future).or(thread.map(Obstacle::Thread))
    }
}

enum Obstacle {
    Thread(Thread),
    /// The name of its method.
    Future(&'static str),
}

impl Obstacle {
    fn in_way_of(self, module: &str) -> Error {
        let module = module.into();
        match self {
            Self::Future(method) => Error::Pending { module, method: method.into() },
            Self::Thread(thread) => {
                let number = || format!("{:?}", thread.id());
                Error::Busy {
                    module,
                    thread: thread.name().map_or_else(number, |it| format!("`{it}`")),
                }
            }
        }
    }
}
