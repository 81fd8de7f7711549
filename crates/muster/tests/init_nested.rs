//! A skip holds past the last level of its run, and a teardown from within a run ends it.

use muster::init::{self, ErrorKind, Level, Runner};

#[muster::init(early)]
fn first() {}

#[muster::init(core)]
fn skipped() {
    std::process::abort();
}

#[muster::init(device)]
fn tears_down() {
    init::teardown();
}

#[muster::init(late)]
fn never_reached() {
    std::process::abort();
}

#[test]
fn neither_lets_a_function_run() {
    Runner::new().skip(&["skipped"]).through(Level::EARLY).run().unwrap();
    let error = init::run().unwrap_err();
    assert_eq!((error.kind(), error.function()), (ErrorKind::AlreadyRun, "tears_down"));
}
