//! A library that is no module.

muster_test_plugins::must_not_be_opened!();
