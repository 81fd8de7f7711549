//! Has another element than the collection does.

#[muster::collection(name = "test.commands")]
static COMMANDS: muster::Map<extern "C" fn(f32) -> f32>;

#[muster::register(COMMANDS)]
extern "C" fn half(number: f32) -> f32 {
    number / 2.0
}

#[muster::module(name = "misfit")]
struct Pack;

muster_test_plugins::must_not_be_opened!();
