//! The cells in which threads say which modules they are inside.

use std::ptr;
use std::sync::atomic::{AtomicPtr, AtomicU32, AtomicUsize, Ordering};
use std::thread::{self, Thread};

use muster::raw::{self, CELLS_PER_PAGE, Mark, PAGES, Page, Slot, ThreadCache};
use parking_lot::Mutex;

use crate::Error;

/// Slots, pages and stray cells are never freed, only reused: modules keep pointers to them.
struct Registry {
    /// Each with the thread that has it now, if any.
    slots: Vec<(&'static Slot, Option<Thread>)>,
    /// Cells for threads that call while they end, after their slot is gone, each with the seat
    /// that it stands for.
    strays: Vec<(&'static AtomicU32, usize, Thread)>,
    free_seats: Vec<usize>,
    seats: usize,
}

static REGISTRY: Mutex<Registry> = Mutex::new(Registry {
    slots: Vec::new(),
    strays: Vec::new(),
    free_seats: Vec::new(),
    seats: 0,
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
            let pages = [const { AtomicPtr::new(ptr::null_mut()) }; PAGES];
            slots
                .push((Box::leak(Box::new(Slot { generation: AtomicUsize::new(0), pages })), None));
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
        if registry.seats == PAGES * CELLS_PER_PAGE {
            return Err(Error::TooManyModules(registry.seats / 2 - 1));
        }
        registry.seats += 1;
        Ok(Self(registry.seats - 1))
    }

    pub(super) fn page(&self) -> usize {
        self.0 / CELLS_PER_PAGE
    }

    pub(super) fn cell(&self) -> usize {
        self.0 % CELLS_PER_PAGE
    }

    /// Marks the current thread's cell, and fills `cache` so that its next call finds it alone.
    pub(super) fn mark(&self, gate: &raw::Gate, value: u32, cache: &mut ThreadCache) -> Mark {
        let Ok(slot) = OWN_SLOT.try_with(|own| own.slot) else {
            return self.mark_stray(gate, value);
        };
        let generation = slot.generation.load(Ordering::Relaxed);
        *cache = ThreadCache { registry: registry_id(), slot, generation };
        let cell = self.cell_in(slot).unwrap_or_else(|| {
            let page: &Page = Box::leak(Box::new(Page([const { AtomicU32::new(0) }; _])));
            slot.pages[self.page()].store(ptr::from_ref(page).cast_mut(), Ordering::Release);
            &page.0[self.cell()]
        });
        Mark::set(gate, cell, value)
    }

    fn mark_stray(&self, gate: &raw::Gate, value: u32) -> Mark {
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
        Mark::set(gate, cell, value)
    }

    pub(super) fn holds_current_thread(&self) -> bool {
        let cell = OWN_SLOT.try_with(|own| self.cell_in(own.slot)).ok().flatten();
        cell.is_some_and(|cell| cell.load(Ordering::Relaxed) != 0)
    }

    /// The threads that are inside.
    pub(super) fn visitors(&self) -> Vec<Thread> {
        let registry = REGISTRY.lock();
        let slots = (registry.slots.iter())
            .filter_map(|(slot, thread)| Some((self.cell_in(slot)?, thread.as_ref()?)));
        let strays = (registry.strays.iter())
            .filter_map(|(cell, seat, thread)| (*seat == self.0).then_some((*cell, thread)));
        let marked = slots.chain(strays).filter(|(cell, _)| cell.load(Ordering::Acquire) != 0);
        marked.map(|(_, thread)| thread.clone()).collect()
    }

    fn cell_in(&self, slot: &Slot) -> Option<&'static AtomicU32> {
        // SAFETY: a page is null or was leaked by `mark`.
        let page = unsafe { slot.pages[self.page()].load(Ordering::Acquire).as_ref() }?;
        Some(&page.0[self.cell()])
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        REGISTRY.lock().free_seats.push(self.0);
    }
}
