//! One piece of work, offered as a module and as a bare function.

use std::hint::black_box;

use arc_swap::ArcSwap;
use bench_api::{Pacer, Stepper, Walker};
use muster::{Callback, Import, Object};

#[muster::module(name = "stepper", exports(Stepper))]
struct Module {
    #[state]
    step: u64,
}

impl Stepper for Module {
    fn step(&self, value: u64) -> u64 {
        value.wrapping_add(self.step)
    }

    async fn step_later(&self, value: u64) -> u64 {
        self.step(value)
    }

    fn walker(&self) -> Object<dyn Walker> {
        Object::new(Self { step: self.step })
    }

    fn closure(&self) -> Callback<dyn Fn(u64) -> u64> {
        let step = self.step;
        Callback::new(move |value: u64| value.wrapping_add(step))
    }

    fn copy(&self, text: &str) -> String {
        text.into()
    }
}

impl Walker for Module {
    fn step(&mut self, value: u64) -> u64 {
        value.wrapping_add(self.step)
    }
}

#[muster::module(name = "pacer", exports(Pacer))]
struct Caller {
    #[import]
    stepper: Import<dyn Stepper>,
}

impl Pacer for Caller {
    fn pace(&self, calls: u64) {
        (0..calls).for_each(|value| {
            _ = black_box(black_box(&self.stepper).step(value).expect("it runs"))
        });
    }
}

/// The peer of [`Pacer::pace`].
#[unsafe(no_mangle)]
pub extern "C" fn bench_pace(calls: u64) {
    let swapped =
        ArcSwap::from_pointee((black_box(bench_step as extern "C" fn(&u64, u64) -> u64), 0));
    for value in 0..calls {
        let plugin = black_box(&swapped).load();
        black_box((plugin.0)(&plugin.1, value));
    }
}

/// What the peers call.
#[unsafe(no_mangle)]
pub extern "C" fn bench_step(step: &u64, value: u64) -> u64 {
    value.wrapping_add(*step)
}
