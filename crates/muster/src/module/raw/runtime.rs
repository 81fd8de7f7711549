//! What a host does for a whole binary, whichever of its modules asks.

use core::alloc::{GlobalAlloc, Layout};
use core::hint::black_box;
use std::alloc::{System, alloc, dealloc};
use std::sync::OnceLock;

use super::Span;

/// The host's functions for one binary. It is never freed, and any thread may use it.
#[repr(C)]
pub struct Runtime {
    /// Takes the nodes of two versions of an object. For each wanted method it writes the position
    /// of the same one among those offered, or `u32::MAX`. It writes no more than `count`.
    pub bind: unsafe extern "C" fn(wanted: Span, offered: Span, positions: *mut u32, count: usize),
    /// The highest level that the application logs, from 0 (none) to 5 (trace).
    pub level: extern "C" fn() -> u32,
    /// Logs an event.
    pub log: unsafe extern "C" fn(runtime: *const Runtime, event: *const Event),
}

/// A record of `log`, or an event of `tracing`. Each text is UTF-8, and may be empty.
#[repr(C)]
pub struct Event {
    /// From 1 (error) to 5 (trace).
    pub level: u32,
    /// The source line, or zero.
    pub line: u32,
    /// The source file.
    pub file: Span,
    /// The target.
    pub target: Span,
    /// The message.
    pub message: Span,
    /// Pairs of spans: a name and a value.
    pub fields: Span,
}

#[derive(Clone, Copy)]
struct Attached(*const Runtime);

// SAFETY: any thread may use a runtime.
unsafe impl Send for Attached {}
// SAFETY: as for `Send`.
unsafe impl Sync for Attached {}

static ATTACHED: OnceLock<Attached> = OnceLock::new();

/// Gives the calling binary its runtime. The first one stays.
///
/// # Safety
///
/// A host made `runtime`.
pub unsafe fn attach(runtime: *const Runtime) {
    ATTACHED.get_or_init(|| Attached(runtime));
}

impl Runtime {
    /// That of this binary, and a pointer that reaches the host's whole object.
    pub(crate) fn current() -> Option<(&'static Self, *const Self)> {
        // SAFETY: a runtime is never freed.
        ATTACHED.get().map(|&Attached(runtime)| (unsafe { &*runtime }, runtime))
    }
}

/// Whether the calling binary's allocator hands out the system allocator's own blocks, so that
/// another such binary can free them.
///
/// Nothing says which allocator a binary has. But the system's soon reuses a block that was just
/// freed, and no other can give out that address. A wrong answer is therefore always `false`.
pub fn uses_system_allocator() -> bool {
    const TRIES: usize = 1000;
    let is_reused = |size| {
        let layout = Layout::from_size_align(size, 8).expect("the size is small");
        // SAFETY: the size is not zero, and each block goes back to the allocator that gave it.
        unsafe {
            let system = black_box(System.alloc(layout));
            if system.is_null() {
                return false;
            }
            System.dealloc(system, layout);
            let global = black_box(alloc(layout));
            if !global.is_null() {
                dealloc(global, layout);
            }
            global.addr() == system.addr()
        }
    };
    [24, 1000].into_iter().all(|size| (0..TRIES).any(|_| is_reused(size)))
}
