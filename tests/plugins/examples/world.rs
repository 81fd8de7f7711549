//! Changes a world that is lent to it.

muster_test_plugins::system!();
