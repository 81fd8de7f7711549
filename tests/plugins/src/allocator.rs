//! An allocator whose memory no other allocator can free.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static ALLOCATED: AtomicUsize = AtomicUsize::new(0);

/// How many bytes are out.
pub fn allocated() -> usize {
    ALLOCATED.load(Relaxed)
}

/// Keeps each block's layout in front of it, and checks that when the block comes back.
pub struct Checking;

const FRONT: usize = 128;

fn padded(layout: Layout) -> Layout {
    assert!(layout.align() <= FRONT);
    Layout::from_size_align(layout.size() + FRONT, FRONT).unwrap()
}

// SAFETY: each block lies within one from `System`, at an offset that keeps its alignment.
unsafe impl GlobalAlloc for Checking {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATED.fetch_add(layout.size(), Relaxed);
        // SAFETY: the padded block is not empty, and has room for the layout in front.
        unsafe {
            let block = System.alloc(padded(layout));
            assert!(!block.is_null());
            block.cast::<Layout>().write(layout);
            block.add(FRONT)
        }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        ALLOCATED.fetch_sub(layout.size(), Relaxed);
        // SAFETY: `alloc` made the block.
        unsafe {
            let block = pointer.sub(FRONT);
            if block.cast::<Layout>().read() != layout {
                std::process::abort();
            }
            System.dealloc(block, padded(layout));
        }
    }
}
