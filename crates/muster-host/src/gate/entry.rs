//! Lets a caller in the slow way: at once, after a wait, or not at all.

use std::time::Instant;
use std::{ptr, thread};

use muster::raw::{self, Handle, Mark, Status, ThreadCache, Visit};

use super::{Door, Futures, Gate, LOOSE, Phase, State};

enum Verdict {
    Enter,
    Open,
    Wait(Option<Instant>),
    Refuse(&'static str),
}

const OWN_THREAD: &str = "this thread is starting or stopping it";

impl Gate {
    /// Has the async callers look again, at the deadline if not before.
    fn start_timer(&self, deadline: Instant) -> bool {
        let Some(gate) = self.this.upgrade() else { return false };
        let wait = move || {
            let mut state = gate.state.lock();
            gate.changed.wait_until(&mut state, deadline);
            state.has_timer = false;
            gate.announce(&mut state);
        };
        thread::Builder::new().name("muster-timer".into()).spawn(wait).is_ok()
    }

    fn verdict(&self, state: &State, door: &Door, visit: &Visit) -> Verdict {
        let (is_for_calls, current) = (ptr::eq(door, &self.calls), thread::current().id());
        // The host is waiting for a thread that is inside the other door, so that must not wait.
        if let Some((by, futures)) = state.drain
            && !self.holds_current_thread()
        {
            // The futures that the host waits for may need this very thread to poll them.
            let is_settling = futures == Futures::Await && state.loans.pending().is_some();
            if by == current {
                return Verdict::Refuse(OWN_THREAD);
            } else if !is_settling || !visit.wake.is_null() {
                return Verdict::Wait(None);
            }
        }
        match state.phase {
            _ if !is_for_calls => Verdict::Enter,
            Phase::Open => Verdict::Enter,
            Phase::OnTrial { by, .. } if by == current => Verdict::Enter,
            // A dependent's gate may have been opened, so by now a ticket may stand for any caller.
            Phase::OnTrial { deadline, .. } if has_passed(deadline) => Verdict::Open,
            Phase::OnTrial { .. } if visit.ticket & !LOOSE == state.trials => Verdict::Enter,
            Phase::OnTrial { deadline, .. } => Verdict::Wait(deadline),
            Phase::Closed { by, .. } if by == current => Verdict::Refuse(OWN_THREAD),
            Phase::Closed { .. } if visit.ticket & LOOSE == 0 => Verdict::Wait(None),
            Phase::Closed { deadline, .. } if has_passed(deadline) => {
                Verdict::Refuse("it is being reloaded")
            }
            Phase::Closed { deadline, .. } => Verdict::Wait(deadline),
            Phase::Refusing(reason) => Verdict::Refuse(reason),
        }
    }

    /// # Safety
    ///
    /// The visit's wake is null or alive.
    unsafe fn enter(
        &self,
        door: &Door,
        visit: &Visit,
        cache: &mut ThreadCache,
    ) -> Result<Mark, (Status, &'static str)> {
        let mark = door.seat.mark(visit.value, cache);
        if mark.passes(&door.raw) {
            return Ok(mark);
        }
        mark.clear();
        let mut state = self.state.lock();
        loop {
            match self.verdict(&state, door, visit) {
                // A drain looks at the cells under this lock, so it sees this mark.
                Verdict::Enter => return Ok(door.seat.mark(visit.value, cache)),
                Verdict::Refuse(reason) => return Err((Status::GONE, reason)),
                Verdict::Open => {
                    state.phase = Phase::Open;
                    self.announce(&mut state);
                }
                Verdict::Wait(deadline) if !visit.wake.is_null() => {
                    if let Some(deadline) = deadline.filter(|_| !state.has_timer) {
                        state.has_timer = self.start_timer(deadline);
                    }
                    // SAFETY: the caller vouches for the wake.
                    state.sleepers.push(unsafe { Handle::retain(visit.wake) });
                    return Err((Status::PENDING, ""));
                }
                Verdict::Wait(Some(deadline)) => _ = self.changed.wait_until(&mut state, deadline),
                Verdict::Wait(None) => self.changed.wait(&mut state),
            }
        }
    }
}

fn has_passed(deadline: Option<Instant>) -> bool {
    deadline.is_some_and(|deadline| Instant::now() >= deadline)
}

pub(super) unsafe extern "C" fn enter(
    door: *const raw::Gate,
    visit: *const Visit,
    cache: *mut ThreadCache,
    out: *mut (),
) -> Status {
    // SAFETY: a caller passes the start of a door whose gate it keeps alive, and room for a mark or
    // a message. The cache is its thread's own, and is copied in case an allocator calls a module
    // meanwhile.
    unsafe {
        let (door, mut filled) = (&*door.cast::<Door>(), cache.read());
        let entered = (*door.gate).enter(door, &*visit, &mut filled);
        cache.write(filled);
        match entered {
            Ok(mark) => {
                out.cast::<Mark>().write(mark);
                Status::OK
            }
            Err((status, reason)) => raw::refuse(out, status, reason.into()),
        }
    }
}
