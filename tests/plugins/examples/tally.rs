//! The first version.

use muster_test_plugins::{Counter, Range, tally};

tally!("tally", edition 1, step 1, total: u64, {});
