//! A later version: a method added, the others reordered, a type renamed, more state, a new default.

use muster_test_plugins::tally;

#[derive(muster::Abi)]
struct Interval {
    low: u64,
    high: u64,
}

type Range = Interval;

#[muster::interface(name = "test.counter", version = "1.1.0")]
trait Counter {
    fn notes(&self) -> Vec<String>;
    fn edition(&self) -> u32;
    fn linger(&self) -> muster::Result<()>;
    fn share(&self, among: u64) -> u64;
    fn within(&self, range: Range) -> bool;
    fn add(&self, steps: u64) -> u64;
}

tally! {
    "tally", edition 2, step 2, total: u64, { #[state] notes: Vec<String>, }

    fn notes(&self) -> Vec<String> {
        self.notes.clone()
    }
}
