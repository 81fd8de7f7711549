//! The callee's side of an async method.

use core::mem::ManuallyDrop;
use core::pin::Pin;
use core::task::{Context, Poll, RawWaker, RawWakerVTable, Waker};
use std::boxed::Box;
use std::string::String;

use super::answer::{answer_with, refuse};
use crate::module::abi::Reply;
use crate::raw::{Status, Task, Wake};

/// Takes a method's arguments, and writes the task that runs it.
///
/// # Safety
///
/// `out` has room for a [`Task`] and for a buffer. The future may go to any thread, and borrows
/// nothing from the caller.
pub unsafe fn answer_later<R: Reply, F: Future<Output = R>>(
    out: *mut (),
    method: impl FnOnce() -> F,
) -> Status {
    // SAFETY: the caller has made room.
    unsafe {
        answer_with(out, || {
            let instance = Box::into_raw(Box::new(method())).cast();
            Ok(Task { instance, poll: poll::<R, F>, destroy: destroy_boxed::<F> })
        })
    }
}

unsafe extern "C" fn poll<R: Reply, F: Future<Output = R>>(
    future: *const (),
    wake: *const (),
    out: *mut (),
) -> Status {
    let mut is_pending = false;
    // SAFETY: the caller passes the box, which never moves and which nothing else is using, a wake
    // that it lends, and room for the value. A pending call's value is not read.
    unsafe {
        let waker = ManuallyDrop::new(Waker::new(wake, &WAKER));
        let status = answer_with(out, || {
            let future = Pin::new_unchecked(&mut *future.cast_mut().cast::<F>());
            match future.poll(&mut Context::from_waker(&waker)) {
                Poll::Ready(value) => value.send().map(core::mem::MaybeUninit::new),
                Poll::Pending => {
                    is_pending = true;
                    Ok(core::mem::MaybeUninit::uninit())
                }
            }
        });
        if is_pending { refuse(out, Status::PENDING, String::new()) } else { status }
    }
}

/// Drops the `Box<T>` that its instance was made from.
pub(in crate::module) unsafe extern "C" fn destroy_boxed<T>(
    this: *const (),
    _: *const (),
    out: *mut (),
) -> Status {
    // SAFETY: the caller passes the box, for the last time.
    unsafe {
        answer_with(out, || {
            drop(Box::<T>::from_raw(this.cast_mut().cast()));
            Ok(())
        })
    }
}

/// A waker whose data is a [`Wake`]. A `Waker` itself has no layout that two compilers share.
static WAKER: RawWakerVTable = RawWakerVTable::new(retain, wake_and_release, wake, release);

unsafe fn retain(data: *const ()) -> RawWaker {
    // SAFETY: a waker has a reference to its wake, or is lent one.
    unsafe { ((*data.cast::<Wake>()).shared.retain)(data) };
    RawWaker::new(data, &WAKER)
}

unsafe fn wake(data: *const ()) {
    // SAFETY: as in `retain`.
    unsafe { ((*data.cast::<Wake>()).wake)(data.cast()) }
}

unsafe fn release(data: *const ()) {
    // SAFETY: the lent waker is never dropped, so this one has a reference.
    unsafe { ((*data.cast::<Wake>()).shared.release)(data) }
}

unsafe fn wake_and_release(data: *const ()) {
    // SAFETY: as in both.
    unsafe {
        wake(data);
        release(data);
    }
}
