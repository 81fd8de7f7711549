//! Gives values back, from an allocator of its own.

use muster_test_plugins::allocator::{Checking, allocated};

muster_test_plugins::echo!(allocated());

#[global_allocator]
static ALLOCATOR: Checking = Checking;
