//! Rust, C and C++ see each other's entries in one order, past padding and an unknown record.

//@ object: entries.c pic
//@ object: zeros.c
//@ object: reader.c
//@ object: reader.cpp
//@ prints: Rust: 10 20 30 40 50 60
//@ prints: C: 10 20 30 40 50 60
//@ prints: C++: 10 20 30 40 50 60
//@ prints: Rust calls: double 14 from C
//@ prints: Rust calls: square 49 from Rust
//@ prints: C calls: 49 14
//@ prints: wide: 5
//@ prints: init: rust-early c-core rust-core c-late, c-stop rust-stop
//@ lists: test.numbers: first c_middle cpp_middle after_padding MIDDLE last

#![cfg_attr(target_os = "none", no_std, no_main)]

use harness::{print, say, say_all};
use muster::{CText, List, Map};

#[muster::collection(name = "test.numbers")]
static NUMBERS: List<i32>;

#[muster::register(NUMBERS)]
static MIDDLE: i32 = 50;

#[derive(muster::Element)]
#[repr(C)]
struct Command {
    help: CText,
    run: extern "C" fn(i32) -> i32,
}

#[muster::collection(name = "test.commands")]
static COMMANDS: Map<Command>;

extern "C" fn square(number: i32) -> i32 {
    number * number
}

muster::submit!(COMMANDS, key = "square", Command { help: CText::new(c"from Rust"), run: square });

/// gcc gives a struct of this size more alignment than it needs.
#[muster::collection(name = "test.wide")]
static WIDE: List<[i32; 10]>;

#[muster::init(core, order = 1)]
fn rust_core() {
    print(format_args!(" rust-core"));
}

#[muster::init(early, stop = || print(format_args!(" rust-stop")))]
fn rust_early() {
    print(format_args!(" rust-early"));
}

unsafe extern "C" {
    safe fn c_lists();
    safe fn cpp_lists();
    safe fn c_calls();
    safe fn c_runs_init() -> i32;
}

fn test() {
    say_all("Rust", &NUMBERS);
    c_lists();
    cpp_lists();
    for (key, command) in &COMMANDS {
        say!("Rust calls: {key} {} {}", (command.run)(7), command.help);
    }
    c_calls();
    say_all("wide", WIDE.iter().map(|row| row[9]));

    print(format_args!("init:"));
    muster::init::Runner::new().through(muster::init::Level::EARLY).run().unwrap();
    assert_eq!(c_runs_init(), 0);
    muster::init::run().unwrap();
    print(format_args!(","));
    muster::init::teardown();
    say!("");
}

harness::start!(test);
