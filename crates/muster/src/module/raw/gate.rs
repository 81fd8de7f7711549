//! The caller's half of a module's gate.
//!
//! Each thread has a cell for each module. A caller marks its cell and then looks at the gate; the
//! host closes the gate and then looks at every thread's cell. Each puts a fence between its two
//! steps, so at least one sees the other, and no call goes unnoticed. Where the system lets the host
//! put a fence in every thread at once, the caller needs only one for the compiler.

use core::cell::Cell;
use core::ptr;
use core::sync::atomic::{AtomicBool, AtomicPtr, AtomicU32, AtomicUsize, Ordering};
use core::sync::atomic::{compiler_fence, fence};
use std::string::String;

use super::{Status, Wake, outcome};

/// How many pages a [`Slot`] has.
pub const PAGES: usize = 256;
/// How many cells a [`Page`] has.
pub const CELLS_PER_PAGE: usize = 1024;

/// Cells of one thread. A cell is zero unless the thread is inside that cell's module.
#[repr(C, align(128))]
pub struct Page(pub [AtomicU32; CELLS_PER_PAGE]);

/// The cells of one thread. The host never frees it.
#[repr(C)]
pub struct Slot {
    /// Changes when the slot's thread ends, after which another thread may get the slot.
    pub generation: AtomicUsize,
    /// Null until the thread first needs a cell there.
    pub pages: [AtomicPtr<Page>; PAGES],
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
    /// Set while the module starts, reloads or stops, and once it is gone.
    pub closed: AtomicBool,
    /// Which page holds the module's cell.
    pub page: u8,
    /// Which cell of that page.
    pub cell: u16,
    /// Whether callers make the fence themselves.
    pub needs_fence: bool,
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

    /// Marks the current thread's cell for `gate` with a value that is not zero.
    #[inline(always)]
    pub fn set(gate: &Gate, cell: &'static AtomicU32, value: u32) -> Self {
        let previous = cell.load(Ordering::Relaxed);
        cell.store(value, Ordering::Relaxed);
        if gate.needs_fence {
            fence(Ordering::SeqCst);
        }
        compiler_fence(Ordering::SeqCst);
        Self { cell, previous }
    }

    /// Whether the thread may go on. One that is already inside the module always may: the host
    /// is waiting for it to finish.
    #[inline(always)]
    pub fn passes(self, gate: &Gate) -> bool {
        !gate.closed.load(Ordering::Acquire) || self.previous != 0
    }

    /// Leaves the module.
    #[inline(always)]
    pub fn clear(self) {
        self.cell.store(self.previous, Ordering::Release);
    }
}

impl Gate {
    /// # Safety
    ///
    /// A host made this gate.
    #[inline(always)]
    unsafe fn try_enter(&self, value: u32) -> Option<Mark> {
        let cache = CACHE.get();
        if cache.registry != self.registry {
            return None;
        }
        // SAFETY: the registry matches, so the host filled the cache; slots are never freed.
        let slot = unsafe { &*cache.slot };
        if slot.generation.load(Ordering::Relaxed) != cache.generation {
            return None;
        }
        // SAFETY: a page is null or valid, and never freed.
        let page = unsafe { slot.pages[usize::from(self.page)].load(Ordering::Relaxed).as_ref() }?;
        let mark = Mark::set(self, &page.0[usize::from(self.cell) % CELLS_PER_PAGE], value);
        if mark.passes(self) {
            return Some(mark);
        }
        mark.clear();
        None
    }

    /// Marks the current thread as inside, once the gate lets it in.
    ///
    /// # Errors
    ///
    /// What `refused` makes of the status and the reason.
    ///
    /// # Safety
    ///
    /// `gate` is a live one of a host. Marks are cleared in the reverse of their order.
    #[inline(always)]
    pub unsafe fn visit<E>(
        gate: *const Self,
        visit: Visit,
        refused: impl FnOnce((Status, String)) -> E,
    ) -> Result<Mark, E> {
        // SAFETY: the caller vouches for the gate.
        unsafe {
            match (*gate).try_enter(visit.value) {
                Some(mark) => Ok(mark),
                None => {
                    core::hint::cold_path();
                    Self::enter_slowly(gate, &{ visit }).map_err(refused)
                }
            }
        }
    }

    #[cold]
    unsafe fn enter_slowly(gate: *const Self, visit: &Visit) -> Result<Mark, (Status, String)> {
        // SAFETY: the host's function writes a mark or a message.
        CACHE.with(|cache| unsafe {
            outcome(|out| ((*gate).enter)(gate, visit, cache.as_ptr(), out))
        })
    }
}
