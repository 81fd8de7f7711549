//! A panic in an init function is its failure, and a second thread waits for the first.

#![cfg(feature = "std")]

use muster::init::{self, ErrorKind};

#[muster::init(core)]
fn panics() {
    std::thread::sleep(std::time::Duration::from_millis(20));
    panic!("no clock");
}

#[test]
fn one_of_two_threads_gets_the_panic_as_an_error() {
    let other = std::thread::spawn(init::run);
    let mut errors = [init::run().unwrap_err(), other.join().unwrap().unwrap_err()];
    errors.sort_by_key(|error| error.kind() == ErrorKind::AlreadyRun);
    assert!(errors[0].to_string().ends_with("failed: it panicked: no clock"));
    assert_eq!(errors[1].kind(), ErrorKind::AlreadyRun);
}
