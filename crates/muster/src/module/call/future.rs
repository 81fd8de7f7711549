//! The caller's side of an async method.
//!
//! The callee's task is polled by whichever executor polls the caller. Once it has to wait it is
//! put on its owner's list of loans, and each later poll passes the owner's gate.

use core::future::poll_fn;
use core::pin::Pin;
use core::ptr;
use core::task::{Context, Poll, Waker};
use std::string::String;
use std::sync::{Arc, Mutex, PoisonError};

use super::{Callee, Pass, receive};
use crate::Result;
use crate::module::abi::{Outcome, Reply, Scratch};
use crate::module::handles::Anchor;
use crate::raw::{Loan, Route, Span, Status, Task, Wake, counted, outcome};

/// A [`Wake`] that stands for the caller's waker.
#[repr(C)]
struct Alarm {
    raw: Wake,
    waker: Mutex<Waker>,
}

impl Alarm {
    fn new(waker: &Waker) -> Arc<Self> {
        unsafe extern "C" fn wake(alarm: *const Wake) {
            // SAFETY: whoever wakes has a reference to the alarm.
            let alarm = unsafe { &*alarm.cast::<Alarm>() };
            let waker = alarm.waker.lock().unwrap_or_else(PoisonError::into_inner).clone();
            waker.wake();
        }
        let raw = Wake { shared: counted::<Self>(), wake };
        Arc::new(Self { raw, waker: Mutex::new(waker.clone()) })
    }

    fn set(&self, waker: &Waker) {
        self.waker.lock().unwrap_or_else(PoisonError::into_inner).clone_from(waker);
    }

    fn as_raw(self: &Arc<Self>) -> *const Wake {
        Arc::as_ptr(self).cast()
    }
}

/// A pass for an async method.
pub struct Entered<'a> {
    pass: Pass<'a>,
    alarm: Arc<Alarm>,
    anchor: Option<Anchor>,
}

// SAFETY: `enter_async` requires that it is used up before the next `await`.
unsafe impl Send for Entered<'_> {}

/// Enters for an async method, and does not block the thread while the gate is closed.
///
/// # Safety
///
/// As for [`Callee::enter`]. The result is given to [`begin`], or dropped, before the next `await`.
pub unsafe fn enter_async<'a>(
    callee: &'a dyn Callee,
    position: u32,
    label: &'static str,
    is_exclusive: bool,
) -> impl Future<Output = Result<Entered<'a>>> + Send {
    poll_fn(move |context| {
        let alarm = Alarm::new(context.waker());
        // SAFETY: the caller's contract is the same, and the alarm is alive.
        match unsafe { callee.enter_or_wait(position, label, alarm.as_raw()) } {
            Err(error) if error.is_pending() => Poll::Pending,
            entered => Poll::Ready(entered.map(|pass| Entered {
                pass,
                alarm,
                anchor: callee.anchor(is_exclusive),
            })),
        }
    })
}

/// Makes an async call, and polls it for the first time.
///
/// # Safety
///
/// The method that was entered is async, returns `R`, and takes what `arguments` gives.
pub unsafe fn begin<'a, R: Reply, Arguments>(
    entered: Result<Entered<'a>>,
    label: &'static str,
    arguments: impl FnOnce(&mut Scratch) -> Arguments,
) -> Call<'a, R> {
    let ended = |outcome| Call { waiting: None, outcome: Some(outcome) };
    let Entered { pass, alarm, anchor } = match entered {
        Ok(entered) => entered,
        Err(error) => return ended(Err(error.typed(None))),
    };
    let route = pass.route;
    // SAFETY: an async method gives a task, whose value is of the method's type. The pass is held
    // until the task has been destroyed or lent.
    unsafe {
        let task: Task = match pass.send(arguments) {
            Ok(task) => task,
            Err(fault) => return ended(Err(route.error(fault, label).typed(None))),
        };
        if let Poll::Ready(answer) = poll_task(task, &alarm) {
            let outcome = receive::<R>(answer, route, label);
            Route::NONE.end_loan(0, task.instance, task.destroy);
            return ended(outcome);
        }
        let waiting = Waiting::lend(task, alarm, anchor, route, label);
        Call { waiting: Some(waiting), outcome: None }
    }
}

/// # Safety
///
/// The task has not ended, gives a `Wire`, and is kept alive by a pass or a mark.
unsafe fn poll_task<Wire: Copy>(
    task: Task,
    alarm: &Arc<Alarm>,
) -> Poll<Result<Wire, (Status, String)>> {
    // SAFETY: the caller vouches for the task.
    match unsafe { outcome(|out| (task.poll)(task.instance, alarm.as_raw().cast(), out)) } {
        Err((Status::PENDING, _)) => Poll::Pending,
        answer => Poll::Ready(answer),
    }
}

/// A task that has not ended. Dropping it cancels the call.
struct Waiting<'a> {
    task: Task,
    lease: u64,
    alarm: Arc<Alarm>,
    route: &'a Route,
    label: &'static str,
    /// Whether the poll that began the call has yet to return.
    is_fresh: bool,
    anchor: Option<Anchor>,
}

// SAFETY: an interface requires that its futures are `Send`, and any thread may use an owner.
unsafe impl Send for Waiting<'_> {}

impl<'a> Waiting<'a> {
    /// # Safety
    ///
    /// The task is of the route's callee, and the thread is still inside that.
    unsafe fn lend(
        task: Task,
        alarm: Arc<Alarm>,
        anchor: Option<Anchor>,
        route: &'a Route,
        label: &'static str,
    ) -> Self {
        let Task { instance, destroy, .. } = task;
        let loan =
            Loan { instance, destroy, wake: alarm.as_raw(), label: Span::new(label.as_bytes()) };
        // SAFETY: a route's owners are alive, and the loan is complete.
        let lease = unsafe { route.to.as_ref().map_or(0, |owner| (owner.lend)(route.to, &loan)) };
        Self { task, lease, alarm, route, label, is_fresh: true, anchor }
    }

    /// # Safety
    ///
    /// The task has not ended, and gives an `R`.
    unsafe fn poll<R: Reply>(&mut self, waker: &Waker) -> Poll<Outcome<R>> {
        if core::mem::take(&mut self.is_fresh) {
            return Poll::Pending;
        }
        self.alarm.set(waker);
        // SAFETY: the mark keeps the host from destroying the task, and is cleared last.
        unsafe {
            let entered = self.route.enter_loan(self.lease, self.label, ptr::null());
            let pass = entered.and_then(|mark| {
                Pass::new(mark, Some(self.task.poll), self.task.instance, self.route, self.label)
            });
            let _pass = pass.map_err(|error| error.typed(None))?;
            poll_task(self.task, &self.alarm)
                .map(|answer| receive::<R>(answer, self.route, self.label))
        }
    }
}

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        // SAFETY: the lease is that of the task.
        if !unsafe { self.route.end_loan(self.lease, self.task.instance, self.task.destroy) } {
            core::mem::forget(self.anchor.take());
        }
    }
}

/// An async call that has begun. It is awaited at once.
pub struct Call<'a, R: Reply> {
    waiting: Option<Waiting<'a>>,
    outcome: Option<Outcome<R>>,
}

impl<R: Reply> Unpin for Call<'_, R> {}

impl<R: Reply> Future for Call<'_, R> {
    type Output = Outcome<R>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Outcome<R>> {
        let Some(waiting) = &mut self.waiting else {
            return Poll::Ready(self.outcome.take().expect("a call is not polled after its end"));
        };
        // SAFETY: `begin` requires a task that gives an `R`, and one that has ended is dropped.
        let outcome = core::task::ready!(unsafe { waiting.poll::<R>(context.waker()) });
        self.waiting = None;
        Poll::Ready(outcome)
    }
}
