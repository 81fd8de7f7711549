//! The caller's half of a module's gate.
//!
//! Each thread has a cell for each module. A caller marks its cell and then looks at the gate; the
//! host closes the gate and then looks at every thread's cell. Each puts a fence between its two
//! steps, so at least one sees the other, and no call goes unnoticed. Where the system lets the host
//! put a fence in every thread at once, the caller needs only one for the compiler.

use core::cell::Cell;
use core::hint::cold_path;
use core::ptr;
use core::sync::atomic::{AtomicU32, AtomicUsize, Ordering};
use core::sync::atomic::{compiler_fence, fence};
use std::string::String;

use super::{Status, Wake, outcome};

/// How many cells a [`Slot`] has.
pub const CELLS: usize = 1 << 17;

/// The cells of one thread. The host never frees it.
///
/// It is flat, since a processor may hold back every later load until it has the cell's address.
/// Most of it is never touched, and so takes no memory.
#[repr(C)]
pub struct Slot {
    /// Each is zero unless the thread is inside that cell's gate.
    pub cells: [AtomicU32; CELLS],
    /// Changes when the slot's thread ends, after which another thread may get the slot.
    pub generation: AtomicUsize,
}

/// What a binary remembers of the current thread's [`Slot`].
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ThreadCache {
    /// Whose slot it is; null before the first call.
    pub registry: *const (),
    /// The slot.
    pub slot: *const Slot,
    /// The slot's generation when this thread got it.
    pub generation: usize,
}

/// Decides whether calls may enter one module.
#[repr(C)]
pub struct Gate {
    /// [`CLOSED`](Self::CLOSED) and [`NEEDS_FENCE`](Self::NEEDS_FENCE).
    pub flags: AtomicU32,
    /// Tells apart the slots of different copies of the host in one process. Never null.
    pub registry: *const (),
    /// Enters the slow way: fills `cache`, waits for the gate, and writes a [`Mark`] to `out`.
    pub enter: unsafe extern "C" fn(
        gate: *const Gate,
        visit: *const Visit,
        cache: *mut ThreadCache,
        out: *mut (),
    ) -> Status,
}

impl Gate {
    /// Set while the module starts, reloads or stops, and once it is gone.
    pub const CLOSED: u32 = 1;
    /// Set for good if callers make the fence themselves.
    pub const NEEDS_FENCE: u32 = 2;
}

/// Who wants to enter a gate.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Visit {
    /// What to mark the cell with: the position of the method plus one.
    pub value: u32,
    /// The ticket of the link, or zero.
    pub ticket: u64,
    /// For an async call, which gets [`Status::PENDING`] where others would wait. Otherwise null.
    pub wake: *const Wake,
}

/// A marked cell, and what to put back in it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Mark {
    /// The cell.
    pub cell: &'static AtomicU32,
    /// What it held before.
    pub previous: u32,
}

std::thread_local! {
    // It has no destructor, so a library that holds it leaves nothing to run when a thread ends.
    static CACHE: Cell<ThreadCache> = const {
        Cell::new(ThreadCache { registry: ptr::null(), slot: ptr::null(), generation: 0 })
    };
}

impl Mark {
    /// Stands in where there is no gate to pass.
    pub(crate) const NONE: Self = {
        static UNREAD: AtomicU32 = AtomicU32::new(0);
        Self { cell: &UNREAD, previous: 0 }
    };

    /// Marks one of the current thread's cells with a value that is not zero.
    pub fn set(cell: &'static AtomicU32, value: u32) -> Self {
        let previous = cell.load(Ordering::Relaxed);
        cell.store(value, Ordering::Relaxed);
        Self { cell, previous }
    }

    /// Whether the thread may go on. One that is already inside the module always may: the host
    /// is waiting for it to finish.
    #[inline(always)]
    pub fn passes(self, gate: &Gate) -> bool {
        compiler_fence(Ordering::SeqCst);
        if gate.flags.load(Ordering::Acquire) == 0 {
            return true;
        }
        cold_path();
        fence(Ordering::SeqCst);
        gate.flags.load(Ordering::Acquire) & Gate::CLOSED == 0 || self.previous != 0
    }

    /// Leaves the module.
    #[inline(always)]
    pub fn clear(self) {
        self.cell.store(self.previous, Ordering::Release);
    }
}

/// A gate, and which cell stands for it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Entrance {
    /// The gate.
    pub gate: *const Gate,
    /// Less than [`CELLS`]. It is here and not in the gate, to be one load nearer.
    pub cell: usize,
}

impl Entrance {
    /// Marks the current thread as inside, once the gate lets it in.
    ///
    /// # Errors
    ///
    /// What `refused` makes of the status and the reason.
    ///
    /// # Safety
    ///
    /// It is a live one of a host. Marks are cleared in the reverse of their order.
    #[inline(always)]
    pub unsafe fn visit<E>(
        &self,
        visit: Visit,
        refused: impl FnOnce((Status, String)) -> E,
    ) -> Result<Mark, E> {
        // SAFETY: the caller vouches for the gate. If the registry matches, the host has filled the
        // cache; slots are never freed.
        unsafe {
            let (gate, cache) = (&*self.gate, CACHE.get());
            if cache.registry == gate.registry
                && (*cache.slot).generation.load(Ordering::Relaxed) == cache.generation
            {
                let cell = (*cache.slot).cells.get_unchecked(self.cell);
                // A nested call goes the slow way, so that no call waits for the one before.
                if cell.load(Ordering::Relaxed) == 0 {
                    cell.store(visit.value, Ordering::Relaxed);
                    let mark = Mark { cell, previous: 0 };
                    if mark.passes(gate) {
                        return Ok(mark);
                    }
                    cold_path();
                    mark.clear();
                }
                cold_path();
            }
            cold_path();
            Self::enter_slowly(self.gate, &{ visit }).map_err(refused)
        }
    }

    #[cold]
    unsafe fn enter_slowly(gate: *const Gate, visit: &Visit) -> Result<Mark, (Status, String)> {
        // SAFETY: the host's function writes a mark or a message.
        CACHE.with(|cache| unsafe {
            outcome(|out| ((*gate).enter)(gate, visit, cache.as_ptr(), out))
        })
    }
}
