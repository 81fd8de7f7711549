//! The host's half of a module's gate: closing it, draining it, and making callers wait.
//!
//! `muster::raw::Gate` has the caller's half, and says why the two cannot miss each other.

mod threads;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering, fence};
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
}

// SAFETY: the one raw pointer is an identity, and is never followed.
unsafe impl Send for Gate {}
// SAFETY: as for `Send`.
unsafe impl Sync for Gate {}

enum Phase {
    Open,
    /// Callers wait. The thread that closed the gate cannot wait for itself, so it is refused.
    Closed(ThreadId),
    /// The module runs, but may yet be rolled back. Callers wait, except the thread that is
    /// reloading, on which its dependents start.
    OnTrial(ThreadId),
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
        Ok(Arc::new(Self { raw, seat, phase, changed: Condvar::new() }))
    }

    pub(crate) fn open(&self) {
        self.set(Phase::Open);
    }

    pub(crate) fn open_on_trial(&self) {
        self.set(Phase::OnTrial(thread::current().id()));
    }

    pub(crate) fn close(&self) {
        self.set(Phase::Closed(thread::current().id()));
    }

    pub(crate) fn refuse(&self, reason: &'static str) {
        self.set(Phase::Refusing(reason));
    }

    fn set(&self, next: Phase) {
        let mut phase = self.phase.lock();
        self.raw.closed.store(!matches!(next, Phase::Open), Ordering::Release);
        *phase = next;
        self.changed.notify_all();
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

    fn enter(&self, value: u32, cache: &mut ThreadCache) -> Result<Mark, &'static str> {
        loop {
            let mark = self.seat.mark(value, cache);
            if mark.passes(&self.raw) {
                return Ok(mark);
            }
            mark.clear();
            let (mut phase, current) = (self.phase.lock(), thread::current().id());
            while matches!(*phase, Phase::Closed(by) | Phase::OnTrial(by) if by != current) {
                self.changed.wait(&mut phase);
            }
            match *phase {
                Phase::Open => {}
                Phase::OnTrial(_) => return Ok(self.seat.mark(value, cache)),
                Phase::Closed(_) => return Err("this thread is starting or stopping it"),
                Phase::Refusing(reason) => return Err(reason),
            }
        }
    }
}

unsafe extern "C" fn enter(
    gate: *const raw::Gate,
    value: u32,
    cache: *mut ThreadCache,
    out: *mut (),
) -> Status {
    // SAFETY: a caller passes the gate of a link that it holds, which begins a `Gate`, and room
    // for a mark or a message. The cache is its thread's own, and is copied in case an allocator
    // calls a module meanwhile.
    unsafe {
        let mut filled = cache.read();
        let entered = (*gate.cast::<Gate>()).enter(value, &mut filled);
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
