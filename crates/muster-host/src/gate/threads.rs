//! The cells in which threads say which modules they are inside.

use std::sync::atomic::{AtomicU32, Ordering};
use std::thread::{self, Thread};

use muster::raw::{CELLS, Mark, Slot, ThreadCache};
use parking_lot::Mutex;

use crate::Error;

/// Slots and stray cells are never freed, only reused: modules keep pointers to them.
struct Registry {
    /// Each with the thread that has it now, if any.
    slots: Vec<(&'static Slot, Option<Thread>)>,
    /// Cells for threads that call while they end, after their slot is gone, each with the seat
    /// that it stands for.
    strays: Vec<(&'static AtomicU32, usize, Thread)>,
    free_seats: Vec<usize>,
    seats: usize,
}

/// The cells before it may share a cache line with whatever the allocator has put there.
const FIRST_SEAT: usize = 32;

static REGISTRY: Mutex<Registry> = Mutex::new(Registry {
    slots: Vec::new(),
    strays: Vec::new(),
    free_seats: Vec::new(),
    seats: FIRST_SEAT,
});

thread_local! {
    static OWN_SLOT: OwnSlot = OwnSlot::take();
}

/// Tells this copy of the host from any other in the process.
pub(super) fn registry_id() -> *const () {
    (&raw const REGISTRY).cast()
}

struct OwnSlot {
    slot: &'static Slot,
    position: usize,
}

impl OwnSlot {
    fn take() -> Self {
        let slots = &mut REGISTRY.lock().slots;
        let position = slots.iter().position(|(_, owner)| owner.is_none()).unwrap_or_else(|| {
            // SAFETY: a slot is made of atomic integers, for which zero is a value.
            slots.push((Box::leak(unsafe { Box::<Slot>::new_zeroed().assume_init() }), None));
            slots.len() - 1
        });
        slots[position].1 = Some(thread::current());
        Self { slot: slots[position].0, position }
    }
}

impl Drop for OwnSlot {
    fn drop(&mut self) {
        self.slot.generation.fetch_add(1, Ordering::Relaxed);
        REGISTRY.lock().slots[self.position].1 = None;
    }
}

/// One door's position among every thread's cells.
pub(super) struct Seat(usize);

impl Seat {
    pub(super) fn take() -> Result<Self, Error> {
        let mut registry = REGISTRY.lock();
        if let Some(seat) = registry.free_seats.pop() {
            return Ok(Self(seat));
        }
        if registry.seats == CELLS {
            return Err(Error::TooManyModules((CELLS - FIRST_SEAT) / 2 - 1));
        }
        registry.seats += 1;
        Ok(Self(registry.seats - 1))
    }

    pub(super) fn cell(&self) -> usize {
        self.0
    }

    /// Marks the current thread's cell, and fills `cache` so that its next call finds it alone.
    pub(super) fn mark(&self, value: u32, cache: &mut ThreadCache) -> Mark {
        let Ok(slot) = OWN_SLOT.try_with(|own| own.slot) else {
            return self.mark_stray(value);
        };
        let generation = slot.generation.load(Ordering::Relaxed);
        *cache = ThreadCache { registry: registry_id(), slot, generation };
        Mark::set(&slot.cells[self.0], value)
    }

    fn mark_stray(&self, value: u32) -> Mark {
        let (strays, current) = (&mut REGISTRY.lock().strays, thread::current());
        let is_marked = |cell: &AtomicU32| cell.load(Ordering::Acquire) != 0;
        // A nested call must find the cell that its outer call marked.
        let nested = (strays.iter()).position(|(cell, seat, thread)| {
            *seat == self.0 && thread.id() == current.id() && is_marked(cell)
        });
        let reused = nested.or_else(|| strays.iter().position(|(cell, ..)| !is_marked(cell)));
        let cell =
            reused.map_or_else(|| &*Box::leak(Box::default()), |at| strays.swap_remove(at).0);
        strays.push((cell, self.0, current));
        Mark::set(cell, value)
    }

    pub(super) fn holds_current_thread(&self) -> bool {
        OWN_SLOT.try_with(|own| own.slot.cells[self.0].load(Ordering::Relaxed) != 0) == Ok(true)
    }

    /// The threads that are inside.
    pub(super) fn visitors(&self) -> Vec<Thread> {
        let registry = REGISTRY.lock();
        let slots = (registry.slots.iter())
            .filter_map(|(slot, thread)| Some((&slot.cells[self.0], thread.as_ref()?)));
        let strays = (registry.strays.iter())
            .filter_map(|(cell, seat, thread)| (*seat == self.0).then_some((*cell, thread)));
        let marked = slots.chain(strays).filter(|(cell, _)| cell.load(Ordering::Acquire) != 0);
        marked.map(|(_, thread)| thread.clone()).collect()
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        REGISTRY.lock().free_seats.push(self.0);
    }
}
