//! Another module with the same export.

use muster_test_plugins::{Counter, Range, tally};

tally!("twin", edition 1, step 1, total: u64, {});
