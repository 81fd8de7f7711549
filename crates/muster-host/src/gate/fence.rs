//! The host's fence between closing a gate and reading the threads' cells.
//!
//! Linux can put a fence in every running thread of a process, which spares each call its own.

use std::io;
use std::sync::LazyLock;
use std::sync::atomic::{Ordering, fence};

/// The commands of `membarrier(2)`.
const PRIVATE_EXPEDITED: i32 = 1 << 3;
const REGISTER_PRIVATE_EXPEDITED: i32 = 1 << 4;

static REACHES_ALL_THREADS: LazyLock<bool> = LazyLock::new(|| {
    membarrier(REGISTER_PRIVATE_EXPEDITED).and_then(|()| membarrier(PRIVATE_EXPEDITED)).is_ok()
});

pub(super) fn callers_need_one() -> bool {
    !*REACHES_ALL_THREADS
}

/// It fails only if the process has since been forbidden the system call.
pub(super) fn heavy() -> io::Result<()> {
    fence(Ordering::SeqCst);
    if callers_need_one() { Ok(()) } else { membarrier(PRIVATE_EXPEDITED) }
}

#[cfg(target_os = "linux")]
fn membarrier(command: i32) -> io::Result<()> {
    // SAFETY: the call takes three numbers, and touches no memory.
    match unsafe { libc::syscall(libc::SYS_membarrier, command, 0, 0) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

#[cfg(not(target_os = "linux"))]
fn membarrier(_: i32) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
