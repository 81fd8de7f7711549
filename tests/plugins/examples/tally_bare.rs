//! A version with neither the export nor the state.

muster_test_plugins::must_not_be_opened!();

#[muster::module(name = "tally")]
struct Tally;
