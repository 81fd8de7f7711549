//! One piece of work, offered as a module and as a bare function.

use bench_api::Stepper;

#[muster::module(name = "stepper", exports(Stepper))]
struct Module {
    #[state]
    step: u64,
}

impl Stepper for Module {
    fn step(&self, value: u64) -> u64 {
        value.wrapping_add(self.step)
    }
}

/// What the peers call.
#[unsafe(no_mangle)]
pub extern "C" fn bench_step(step: &u64, value: u64) -> u64 {
    value.wrapping_add(*step)
}
