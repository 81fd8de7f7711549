//! The next version of `commands`.

muster_test_commands::commands!("commands", triple * 3, many * 100);
