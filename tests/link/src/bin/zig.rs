//! Four languages see each other's entries in one order.

//@ only: zig
//@ object: entries.c
//@ object: reader.c
//@ object: reader.cpp
//@ object: zig_entries.zig
//@ object: ../../../zig/reader.c
//@ prints: Rust: 10 20 30 44 45 50 60
//@ prints: C: 10 20 30 44 45 50 60
//@ prints: C++: 10 20 30 44 45 50 60
//@ prints: Zig: 10 20 30 44 45 50 60
//@ prints: Zig calls: 14
//@ prints: Rust calls: 8
//@ lists: test.numbers: first c_middle cpp_middle zulu alpha MIDDLE last

use harness::{say, say_all};

#[muster::collection(name = "test.numbers")]
static NUMBERS: muster::List<i32>;

#[muster::register(NUMBERS)]
static MIDDLE: i32 = 50;

#[muster::collection(name = "test.functions")]
static FUNCTIONS: muster::Map<extern "C" fn(i32) -> i32>;

unsafe extern "C" {
    safe fn c_lists();
    safe fn cpp_lists();
    safe fn zig_lists();
}

fn main() {
    say_all("Rust", &NUMBERS);
    c_lists();
    cpp_lists();
    zig_lists();
    say!("Rust calls: {}", FUNCTIONS["next"](7));
}
