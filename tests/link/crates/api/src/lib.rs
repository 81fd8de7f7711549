//! Declares a collection for other crates.

#![no_std]

/// Has an entry from each crate.
#[muster::collection]
pub static NUMBERS: muster::List<u32>;

#[muster::register(NUMBERS)]
static FROM_API: u32 = 2;
