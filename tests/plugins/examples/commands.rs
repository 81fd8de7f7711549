//! Adds to a named collection.

muster_test_commands::commands!("commands", double * 2, many * 10);
