//! The host's half of a module's gate: closing it, draining it, and making callers wait.
//!
//! `muster::raw::Gate` has the caller's half, and says why the two cannot miss each other.

mod threads;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering, fence};
use std::thread::{self, Thread, ThreadId};
use std::time::{Duration, Instant};

use muster::raw::{self, Mark, Status, ThreadCache};
use parking_lot::{Condvar, Mutex};

use self::threads::Seat;
use crate::Error;

#[repr(C)]
pub(crate) struct Gate {
    raw: raw::Gate,
    seat: Seat,
    phase: Mutex<Phase>,
    changed: Condvar,
    /// How many trials there have been.
    trials: AtomicU64,
}

// SAFETY: the one raw pointer is an identity, and is never followed.
unsafe impl Send for Gate {}
// SAFETY: as for `Send`.
unsafe impl Sync for Gate {}

enum Phase {
    Open,
    /// Callers wait. The thread that closed the gate cannot wait for itself, so it is refused.
    Closed(ThreadId),
    /// The module runs, but the rest of its set may yet fail. Only the reloading thread and the
    /// links that were made during the trial get in. Other callers wait, but not for ever, since
    /// one may hold a lock that a `start` needs: at the deadline they open the gate.
    OnTrial {
        by: ThreadId,
        ticket: u64,
        deadline: Option<Instant>,
    },
    /// Callers fail with this reason.
    Refusing(&'static str),
}

impl Gate {
    pub(crate) fn new() -> Result<Arc<Self>, Error> {
        let seat = Seat::take()?;
        let raw = raw::Gate {
            closed: AtomicBool::new(true),
            page: seat.page() as u8,
            cell: seat.cell() as u16,
            registry: threads::registry_id(),
            enter,
        };
        let phase = Mutex::new(Phase::Refusing("it has not started"));
        Ok(Arc::new(Self { raw, seat, phase, changed: Condvar::new(), trials: AtomicU64::new(0) }))
    }

    pub(crate) fn open(&self) {
        self.set(Phase::Open);
    }

    pub(crate) fn open_on_trial(&self, patience: Duration) {
        let ticket = self.trials.fetch_add(1, Ordering::Relaxed) + 1;
        let deadline = Instant::now().checked_add(patience);
        self.set(Phase::OnTrial { by: thread::current().id(), ticket, deadline });
    }

    /// What admits a new link during the present trial. No trial has the ticket 0.
    pub(crate) fn ticket(&self) -> u64 {
        self.trials.load(Ordering::Relaxed)
    }

    /// Says whether the gate had been open to all.
    pub(crate) fn close(&self) -> bool {
        matches!(self.set(Phase::Closed(thread::current().id())), Phase::Open)
    }

    pub(crate) fn refuse(&self, reason: &'static str) {
        self.set(Phase::Refusing(reason));
    }

    fn set(&self, next: Phase) -> Phase {
        self.replace(&mut self.phase.lock(), next)
    }

    fn replace(&self, phase: &mut Phase, next: Phase) -> Phase {
        self.raw.closed.store(!matches!(next, Phase::Open), Ordering::Release);
        self.changed.notify_all();
        std::mem::replace(phase, next)
    }

    /// Waits until no thread is inside the closed gate, or gives one that still is.
    pub(crate) fn drain(&self, patience: Duration) -> Result<(), Thread> {
        fence(Ordering::SeqCst);
        let began = Instant::now();
        loop {
            let mut visitors = self.seat.visitors();
            if visitors.iter().any(|visitor| visitor.id() == thread::current().id()) {
                return Err(thread::current());
            }
            let Some(visitor) = visitors.pop() else { return Ok(()) };
            // Leaving costs a caller one store and wakes nobody, so the host polls.
            match began.elapsed() {
                waited if waited >= patience => return Err(visitor),
                waited if waited < Duration::from_micros(50) => std::hint::spin_loop(),
                waited => thread::sleep((waited / 8).min(Duration::from_millis(1))),
            }
        }
    }

    fn enter(&self, held: u64, value: u32, cache: &mut ThreadCache) -> Result<Mark, &'static str> {
        let mark = self.seat.mark(value, cache);
        if mark.passes(&self.raw) {
            return Ok(mark);
        }
        mark.clear();
        let (mut phase, current) = (self.phase.lock(), thread::current().id());
        loop {
            match *phase {
                Phase::Open => break,
                Phase::OnTrial { by, ticket, .. } if by == current || ticket == held => break,
                Phase::OnTrial { deadline: Some(deadline), .. } if Instant::now() >= deadline => {
                    self.replace(&mut phase, Phase::Open);
                }
                Phase::OnTrial { deadline: Some(deadline), .. } => {
                    self.changed.wait_until(&mut phase, deadline);
                }
                Phase::Closed(by) if by == current => {
                    return Err("this thread is starting or stopping it");
                }
                Phase::Closed(_) | Phase::OnTrial { .. } => self.changed.wait(&mut phase),
                Phase::Refusing(reason) => return Err(reason),
            }
        }
        // The gate cannot close while the lock is held, so a later drain sees this mark.
        Ok(self.seat.mark(value, cache))
    }
}

unsafe extern "C" fn enter(
    link: *const raw::Link,
    value: u32,
    cache: *mut ThreadCache,
    out: *mut (),
) -> Status {
    // SAFETY: a caller passes a link that it holds, whose gate begins a `Gate`, and room
    // for a mark or a message. The cache is its thread's own, and is copied in case an allocator
    // calls a module meanwhile.
    unsafe {
        let mut filled = cache.read();
        let entered = (*(*link).gate.cast::<Gate>()).enter((*link).ticket, value, &mut filled);
        cache.write(filled);
        match entered {
            Ok(mark) => {
                out.cast::<Mark>().write(mark);
                Status::OK
            }
            Err(reason) => raw::refuse(out, Status::GONE, reason.into()),
        }
    }
}
