//! A call with plain arguments allocates on neither side.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use muster::{Callback, Object};
use muster_host::Host;
use muster_test_plugins::Range;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every block is `System`'s.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's contract is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's contract is the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

type Length = Callback<dyn Fn(&str) -> usize>;

#[muster::object]
trait Total {
    fn add(&mut self, amount: u64) -> u64;
}

#[muster::interface(name = "test.plain", version = "1.0.0")]
trait Plain {
    fn mix(
        &self,
        text: &str,
        ranges: &[Range],
        out: &mut [u64],
        pair: Option<(u8, Range)>,
    ) -> muster::Result<Range>;
    fn handles(&self) -> (Object<dyn Total>, Length);
}

#[muster::module(exports(Plain))]
struct Mixer;

impl Total for u64 {
    fn add(&mut self, amount: u64) -> u64 {
        *self += amount;
        *self
    }
}

impl Plain for Mixer {
    fn mix(
        &self,
        text: &str,
        ranges: &[Range],
        out: &mut [u64],
        pair: Option<(u8, Range)>,
    ) -> muster::Result<Range> {
        out.fill(text.len() as u64);
        Ok(pair.map_or(ranges[0], |(_, range)| range))
    }

    fn handles(&self) -> (Object<dyn Total>, Length) {
        (Object::new(0_u64), Callback::new(str::len))
    }
}

#[test]
fn after_a_threads_first_call() {
    let host = Host::new();
    host.load_linked().unwrap();
    let plain = host.import::<dyn Plain>().unwrap();
    let (mut total, length) = plain.handles().unwrap();
    let (range, mut out, before) = (Range { low: 1, high: 2 }, [0; 2], ALLOCATIONS.get());
    assert_eq!(plain.mix("text", &[range], &mut out, Some((1, range))), Ok(range));
    assert_eq!((total.add(out[1]), length.call("four")), (Ok(4), Ok(4)));
    assert_eq!(ALLOCATIONS.get(), before);
    assert!(before > 0);
}
