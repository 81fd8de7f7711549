//! An entry that a Rust `dylib` would not see is a link error.

//@ only: dylib
//@ profiles: dev release
//@ features: dylib
//@ refused: muster_cannot_see_entries_across_a_rust_dylib

muster::submit!(shared::NUMBERS, 2);

fn main() {
    println!("{}", shared::count());
}
