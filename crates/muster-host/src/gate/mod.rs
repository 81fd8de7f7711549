//! The host's half of a module's gate: its phases.
//!
//! `muster::raw::Gate` has the caller's half, and says why the two cannot miss each other.
//!
//! A gate has two doors. Calls to the module's exports use one. Calls to its objects, callbacks and
//! futures use the other, which is open while the module starts and stops too, since `start` may
//! hand out a callback and wait for it to be called.

mod drain;
mod entry;
mod fence;
mod loans;
mod threads;

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::sync::{Arc, Weak};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};
use std::{mem, ptr};

use muster::raw::{self, Entrance, Handle, Mark, Span, Visit, Wake, counted};
use parking_lot::{Condvar, Mutex, MutexGuard};

pub(crate) use self::drain::Futures;
use self::loans::Loans;
use self::threads::Seat;
use crate::Error;

#[repr(C)]
pub(crate) struct Gate {
    owner: raw::Owner,
    calls: Door,
    handles: Door,
    /// Empty for the application.
    pub(crate) name: Arc<str>,
    state: Mutex<State>,
    changed: Condvar,
    this: Weak<Self>,
}

// SAFETY: the raw pointers are to the gate itself, or are identities that are never followed.
unsafe impl Send for Gate {}
// SAFETY: as for `Send`.
unsafe impl Sync for Gate {}

#[repr(C)]
struct Door {
    raw: raw::Gate,
    seat: Seat,
    gate: *const Gate,
}

struct State {
    phase: Phase,
    /// While the host waits for calls to leave, both doors are closed.
    drain: Option<(ThreadId, Futures)>,
    loans: Loans,
    /// The async calls that wait to enter.
    sleepers: Vec<Handle<Wake>>,
    has_timer: bool,
    /// How many trials there have been.
    trials: u64,
}

enum Phase {
    Open,
    /// Callers wait. The thread that closed the gate cannot wait for itself, so it is refused.
    /// So are loose links after the deadline: their module may stop later than this one, and may
    /// then be waiting for the very thread that waits here.
    Closed {
        by: ThreadId,
        deadline: Option<Instant>,
    },
    /// The module runs, but the rest of its set may yet fail. Only the reloading thread and the
    /// links that it made during the trial get in. Other callers wait, but not for ever, since
    /// one may hold a lock that a `start` needs: at the deadline they open the gate.
    OnTrial {
        by: ThreadId,
        deadline: Option<Instant>,
    },
    /// Callers fail with this reason.
    Refusing(&'static str),
}

/// Marks the ticket of a link that does not keep its provider from stopping first.
pub(crate) const LOOSE: u64 = 1 << 63;

impl Gate {
    pub(crate) fn new(name: Arc<str>) -> Result<Arc<Self>, Error> {
        let seats = (Seat::take()?, Seat::take()?);
        Ok(Arc::new_cyclic(|weak: &Weak<Self>| {
            let gate = weak.as_ptr();
            let door = |seat: Seat, is_closed: bool| {
                let raw = raw::Gate {
                    flags: AtomicU32::new(flags(is_closed)),
                    registry: threads::registry_id(),
                    enter: entry::enter,
                };
                Door { raw, seat, gate }
            };
            let owner = raw::Owner {
                shared: counted::<Self>(),
                entrance: Entrance {
                    gate: gate.wrapping_byte_add(mem::offset_of!(Self, handles)).cast(),
                    cell: seats.1.cell(),
                },
                name: Span::new(name.as_bytes()),
                first_lease: AtomicU64::new(0),
                lend: loans::lend,
                end: loans::end,
            };
            let phase = Phase::Refusing("it has not started");
            let state = State {
                phase,
                drain: None,
                loans: Loans::default(),
                sleepers: Vec::new(),
                has_timer: false,
                trials: 0,
            };
            let (calls, handles) = (door(seats.0, true), door(seats.1, false));
            Self {
                owner,
                calls,
                handles,
                name,
                state: Mutex::new(state),
                changed: Condvar::new(),
                this: weak.clone(),
            }
        }))
    }

    /// What links pass.
    pub(crate) fn for_calls(self: &Arc<Self>) -> Entrance {
        let gate = Arc::as_ptr(self).wrapping_byte_add(mem::offset_of!(Self, calls)).cast();
        Entrance { gate, cell: self.calls.seat.cell() }
    }

    pub(crate) fn as_owner(self: &Arc<Self>) -> *const raw::Owner {
        Arc::as_ptr(self).cast()
    }

    pub(crate) fn open(&self) {
        self.update(|state| state.phase = Phase::Open);
    }

    pub(crate) fn open_on_trial(&self, patience: Duration) {
        let (by, deadline) = (thread::current().id(), deadline_after(patience));
        self.update(|state| {
            state.trials += 1;
            state.phase = Phase::OnTrial { by, deadline };
        });
    }

    /// What admits a link that this thread makes, during the present trial. None has the ticket 0.
    pub(crate) fn ticket(&self) -> u64 {
        let state = self.state.lock();
        match state.phase {
            Phase::OnTrial { by, .. } if by == thread::current().id() => state.trials,
            _ => 0,
        }
    }

    pub(crate) fn refuse(&self, reason: &'static str) {
        self.update(|state| state.phase = Phase::Refusing(reason));
    }

    pub(crate) fn is_open(&self) -> bool {
        matches!(self.state.lock().phase, Phase::Open)
    }

    pub(crate) fn is_refusing(&self) -> bool {
        matches!(self.state.lock().phase, Phase::Refusing(_))
    }

    pub(crate) fn holds_current_thread(&self) -> bool {
        self.calls.seat.holds_current_thread() || self.handles.seat.holds_current_thread()
    }

    /// Runs `work` as a call would run, unless the gate refuses calls.
    pub(crate) fn inside<T>(self: &Arc<Self>, work: impl FnOnce() -> T) -> Option<T> {
        struct Leave(Mark);
        impl Drop for Leave {
            fn drop(&mut self) {
                self.0.clear();
            }
        }
        let visit = Visit { value: 1, ticket: 0, wake: ptr::null() };
        // SAFETY: the gate is alive, and the mark is cleared when this returns.
        let _leave = Leave(unsafe { self.for_calls().visit(visit, drop) }.ok()?);
        Some(work())
    }

    fn update(&self, change: impl FnOnce(&mut State)) {
        let mut state = self.state.lock();
        change(&mut state);
        self.announce(&mut state);
    }

    /// Sets the doors to agree with the state, and has all who wait look again. It may unlock.
    fn announce(&self, state: &mut MutexGuard<'_, State>) {
        let is_draining = state.drain.is_some();
        self.handles.raw.flags.store(flags(is_draining), Ordering::Release);
        let is_closed = is_draining || !matches!(state.phase, Phase::Open);
        self.calls.raw.flags.store(flags(is_closed), Ordering::Release);
        self.changed.notify_all();
        let sleepers = mem::take(&mut state.sleepers);
        if !sleepers.is_empty() {
            MutexGuard::unlocked(state, || sleepers.into_iter().for_each(|sleeper| wake(&sleeper)));
        }
    }
}

fn flags(is_closed: bool) -> u32 {
    let fence = if fence::callers_need_one() { raw::Gate::NEEDS_FENCE } else { 0 };
    if is_closed { fence | raw::Gate::CLOSED } else { fence }
}

/// WebAssembly may have no clock, and has no other thread to wait for.
fn deadline_after(patience: Duration) -> Option<Instant> {
    if cfg!(target_family = "wasm") { None } else { Instant::now().checked_add(patience) }
}

fn wake(sleeper: &Handle<Wake>) {
    // SAFETY: the handle keeps the wake alive.
    unsafe { (sleeper.wake)(sleeper.as_ptr()) }
}
