//! Runs an async method to its end on the calling thread.

use std::ptr;
use std::sync::Arc;
use std::thread::{self, Thread};

use muster::raw::{self, Pass, Status, Task, Wake, counted};

#[repr(C)]
struct Unpark(Wake, Thread);

unsafe extern "C" fn unpark(wake: *const Wake) {
    // SAFETY: whoever wakes has a reference to the `Unpark`.
    unsafe { &*wake.cast::<Unpark>() }.1.unpark();
}

/// The pass is held throughout, so to the host this is a call like any other.
///
/// # Safety
///
/// The pass is for an async method that takes `arguments`, and `out` has room for its outcome.
pub(super) unsafe fn call(pass: &Pass<'_>, arguments: *const (), out: *mut ()) -> Status {
    let wake =
        Arc::new(Unpark(Wake { shared: counted::<Unpark>(), wake: unpark }, thread::current()));
    // SAFETY: an async method gives a task, which is polled until it ends and then destroyed.
    unsafe {
        let task: Task = match raw::outcome(|out| (pass.function)(pass.instance, arguments, out)) {
            Ok(task) => task,
            Err((status, message)) => return raw::refuse(out, status, message),
        };
        let status = loop {
            match (task.poll)(task.instance, Arc::as_ptr(&wake).cast(), out) {
                Status::PENDING => thread::park(),
                status => break status,
            }
        };
        drop(raw::outcome::<()>(|out| (task.destroy)(task.instance, ptr::null(), out)));
        status
    }
}
