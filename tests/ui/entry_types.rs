use muster::{List, Map};

#[muster::collection]
static LIMITS: List<u32>;

#[muster::collection]
static FORMATTERS: Map<fn(&str) -> usize>;

#[muster::register(LIMITS)]
static WIDE: u64 = 1;

#[muster::register(FORMATTERS)]
fn keeps_its_argument(text: &'static str) -> usize {
    text.len()
}

#[muster::register(FORMATTERS)]
unsafe fn dangerous(_: &str) -> usize {
    0
}

muster::submit!(LIMITS, "text");

muster::submit!(LIMITS, 1_u32.unchecked_add(1));

#[muster::collection]
static NOT_SYNC: List<std::cell::Cell<u32>>;

fn main() {}
