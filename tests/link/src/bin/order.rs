//! Entries of every kind, from three crates, in one order.

//@ prints: numbers: 1 2 3 4 5 6
//@ prints: backwards: 6 5 4 3 2 1
//@ prints: in lent room: 1 2 3 4 5 6
//@ prints: walked 21
//@ prints: steps: negate double square
//@ prints: square 49, absent false
//@ prints: shapes: 0 512 7
//@ prints: aligned true, hits 2
//@ lists: api::NUMBERS: FROM_SECOND FROM_API ZULU ALPHA (unnamed) FROM_FIRST
//@ lists: order::STEPS: (unnamed) double square

#![cfg_attr(target_os = "none", no_std, no_main)]

use core::mem::MaybeUninit;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use api::NUMBERS;
use harness::{say, say_all};
use muster::{List, Map, collection, register, submit};

muster::keep_dependencies!();

#[register(NUMBERS)]
static ZULU: u32 = 3;

#[register(NUMBERS)]
static ALPHA: u32 = 4;

mod unreferenced {
    muster::submit!(api::NUMBERS, 5);
}

#[collection]
static STEPS: Map<fn(i32) -> i32>;

#[register(STEPS)]
fn square(number: i32) -> i32 {
    number * number
}

#[register(STEPS)]
#[track_caller]
fn double(number: i32) -> i32 {
    number * 2
}

submit!(STEPS, key = "negate", order = -1, |number| -number);

trait Shape: Sync {
    fn size(&self) -> usize {
        size_of_val(self)
    }
}

impl<T: Sync> Shape for T {}

#[repr(align(512))]
struct Page(#[expect(dead_code)] u8);

#[collection]
static SHAPES: List<dyn Shape>;

submit!(SHAPES, ());
submit!(SHAPES, Page(1));
submit!(SHAPES, [0_u8; 7]);

#[collection]
static COUNTERS: List<AtomicU32>;

#[register(COUNTERS)]
static HITS: AtomicU32 = AtomicU32::new(1);

fn test() {
    say_all("numbers", &NUMBERS);
    say_all("backwards", NUMBERS.iter().rev());
    let mut room = [MaybeUninit::uninit(); 8];
    say_all("in lent room", NUMBERS.sort_into(&mut room).unwrap().iter().map(|it| it.value()));
    say!("walked {}", NUMBERS.walk().map(|entry| entry.value()).sum::<u32>());
    say_all("steps", STEPS.keys());
    say!("square {}, absent {}", STEPS["square"](7), STEPS.contains_key("cube"));
    say_all("shapes", SHAPES.iter().map(Shape::size));
    COUNTERS[0].store(2, Relaxed);
    let page = core::ptr::from_ref(&SHAPES[1]).addr();
    say!("aligned {}, hits {}", page.is_multiple_of(512), HITS.load(Relaxed));
}

harness::start!(test);
