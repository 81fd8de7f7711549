//! A version whose state and parameter have a narrower type.

use muster_test_plugins::{Counter, Range, tally};

tally!("tally", edition 3, step 1, total: u8, {});
