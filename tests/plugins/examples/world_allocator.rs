//! Would free the world's memory with the wrong allocator.

use muster_test_plugins::allocator::Checking;

muster_test_plugins::system!();

#[global_allocator]
static ALLOCATOR: Checking = Checking;
