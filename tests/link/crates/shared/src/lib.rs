//! A Rust `dylib` with a collection.

/// The program adds to it.
#[muster::collection]
pub static NUMBERS: muster::List<u32>;

muster::submit!(NUMBERS, 1);

/// How many entries the library sees.
pub fn count() -> usize {
    NUMBERS.len()
}
