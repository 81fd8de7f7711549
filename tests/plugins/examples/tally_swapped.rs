//! A version whose struct has its fields in another order.

muster_test_plugins::must_not_be_opened!();

#[derive(muster::Abi)]
#[repr(C)]
struct Range {
    high: u64,
    low: u64,
}

#[muster::interface(name = "test.counter", version = "1.0.0")]
trait Counter {
    fn add(&self, steps: u64) -> u64;
    fn within(&self, range: Range) -> bool;
    fn share(&self, parts: u64) -> u64;
    fn edition(&self) -> u32;
    fn linger(&self) -> muster::Result<()>;
}

muster_test_plugins::tally!("tally", edition 4, step 1, total: u64, {});
