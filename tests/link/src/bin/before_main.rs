//! Init functions run before `main` on request, and collections are whole by then.

//@ only: system
//@ prints: before main: 1 2
//@ prints: main

#[muster::collection]
static NUMBERS: muster::List<u32>;

muster::init::before_main!();

#[muster::init(core)]
fn list() {
    harness::say_all("before main", &NUMBERS);
}

muster::submit!(NUMBERS, 1);
muster::submit!(NUMBERS, 2);

fn main() {
    harness::say!("main");
    muster::init::run().unwrap();
}
