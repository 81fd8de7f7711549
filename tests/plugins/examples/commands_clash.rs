//! Has a key that `commands` has too.

muster_test_commands::commands!("clash", many * 7);
muster_test_plugins::must_not_be_opened!();
