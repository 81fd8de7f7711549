//! The interface whose calls are timed.

/// The least that a method can do, so that the call is what is timed.
#[muster::interface(name = "bench.stepper", version = "1.0.0")]
pub trait Stepper {
    /// `value` plus the stepper's step.
    fn step(&self, value: u64) -> u64;
}
