//! The interfaces whose calls are timed.

use muster::{Callback, Object};

/// The least that a method can do, so that the call is what is timed.
#[muster::interface(name = "bench.stepper", version = "1.0.0")]
pub trait Stepper {
    /// `value` plus the stepper's step.
    fn step(&self, value: u64) -> u64;
    /// The same, and ready at once.
    async fn step_later(&self, value: u64) -> u64;
    /// An object that does the same.
    fn walker(&self) -> Object<dyn Walker>;
    /// A closure that does the same.
    fn closure(&self) -> Callback<dyn Fn(u64) -> u64>;
    /// A copy of the text.
    fn copy(&self, text: &str) -> String;
}

/// What a stepper makes.
#[muster::object]
pub trait Walker {
    /// `value` plus its step.
    fn step(&mut self, value: u64) -> u64;
}

/// Makes calls from inside a library.
#[muster::interface(name = "bench.pacer", version = "1.0.0")]
pub trait Pacer {
    /// Steps this many times through its import.
    fn pace(&self, calls: u64);
}
