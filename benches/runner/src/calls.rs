//! A call into a shared library, and a reload of it.

use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::pin::{Pin, pin};
use std::sync::Barrier;
use std::task::{Context, Waker};
use std::thread;

use arc_swap::ArcSwap;
use bench_api::{Pacer, Stepper};
use libloading::Library;
use muster::Import;
use muster_host::Host;

use crate::table::{per_step, row};

const CALLS: usize = 1_000_000;

/// What a program that reloads by hand keeps of its plugin.
struct Plugin {
    function: extern "C" fn(&u64, u64) -> u64,
    step: u64,
}

impl Plugin {
    /// Opens a copy, since a path that is open gives the old code back, and never unmaps it.
    fn open(path: &Path) -> Result<Self, Box<dyn Error>> {
        let copy = tempfile::NamedTempFile::new()?.into_temp_path();
        std::fs::copy(path, &copy)?;
        // SAFETY: the library is the benchmark's own, and its function has this type.
        let function = unsafe { *Box::leak(Box::new(Library::new(&*copy)?)).get("bench_step")? };
        Ok(Self { function, step: 0 })
    }

    #[inline]
    fn step(&self, value: u64) -> u64 {
        (self.function)(&self.step, value)
    }
}

pub(crate) fn run(library: &Path) -> Result<(), Box<dyn Error>> {
    let host = Host::new();
    // SAFETY: the library is the benchmark's own.
    unsafe { host.load(library) }?;
    let stepper = host.import::<dyn Stepper>()?;
    let (raw, swapped) = (Plugin::open(library)?, ArcSwap::from_pointee(Plugin::open(library)?));

    for (measure, threads) in [("one call", 1), ("one call, two threads at once", 2)] {
        row(
            measure,
            &mut || calls(threads, |value| black_box(&stepper).step(value).expect("it runs")),
            &mut [
                ("raw pointer", &mut || calls(threads, |value| black_box(&raw).step(value))),
                ("arc-swap", &mut || {
                    calls(threads, |value| black_box(&swapped).load().step(value))
                }),
            ],
        );
    }

    let pacer = host.import::<dyn Pacer>()?;
    // SAFETY: the library is the benchmark's own, and its function has this type.
    let pace: extern "C" fn(u64) =
        unsafe { *Box::leak(Box::new(Library::new(library)?)).get("bench_pace")? };
    row(
        "one call, from inside a library",
        &mut || per_step(CALLS, || pacer.pace(CALLS as u64)),
        &mut [("arc-swap", &mut || per_step(CALLS, || pace(CALLS as u64)))],
    );
    handles(&stepper)?;

    let mut with_muster = || {
        per_step(1, || {
            // SAFETY: as for the load.
            unsafe { host.reload(library) }.map(|_| stepper.step(1)).expect("it reloads")
        })
    };
    let mut by_hand = || {
        per_step(1, || {
            swapped.store(Plugin::open(library).expect("it opens").into());
            swapped.load().step(1)
        })
    };
    row("one reload", &mut with_muster, &mut [("copy + libloading", &mut by_hand)]);
    Ok(())
}

/// Each beside the same in one binary, with no check, gate or caught panic: a floor, not a peer.
fn handles(stepper: &Import<dyn Stepper>) -> muster::Result<()> {
    fn repeat<T>(mut work: impl FnMut(u64) -> T) -> f64 {
        per_step(CALLS / 10, || {
            (0..CALLS as u64 / 10).for_each(|value| drop(black_box(work(value))))
        })
    }
    fn poll(future: Pin<&mut (impl Future<Output: Sized> + ?Sized)>) -> bool {
        future.poll(&mut Context::from_waker(Waker::noop())).is_ready()
    }
    let boxed =
        |step: u64| -> Box<dyn Fn(u64) -> u64> { black_box(Box::new(move |value| value + step)) };
    let later = |value: u64| -> Pin<Box<dyn Future<Output = u64>>> {
        black_box(Box::pin(async move { value }))
    };
    let (mut walker, closure, floor) = (stepper.walker()?, stepper.closure()?, boxed(0));
    let text = "a text of thirty-two bytes or so";

    let mut floor_call = || repeat(|value| black_box(&floor)(value));
    row(
        "a call on an object",
        &mut || repeat(|value| walker.step(value).is_ok()),
        &mut [("Box<dyn>", &mut floor_call)],
    );
    row(
        "a call of a callback",
        &mut || repeat(|value| closure.call(value).is_ok()),
        &mut [("Box<dyn>", &mut floor_call)],
    );
    row(
        "an object, made and dropped",
        &mut || repeat(|_| stepper.walker()),
        &mut [("Box<dyn>", &mut || repeat(boxed))],
    );
    row(
        "an async call that is ready",
        &mut || repeat(|value| poll(pin!(stepper.step_later(value)))),
        &mut [("Box<dyn>", &mut || repeat(|value| poll(later(value).as_mut())))],
    );
    row(
        "a call that gives a String",
        &mut || repeat(|_| stepper.copy(text)),
        &mut [("String::from", &mut || repeat(|_| String::from(black_box(text))))],
    );
    Ok(())
}

/// The time of one call on the slowest of these threads. Each has a core of its own, since the
/// scheduler may leave two new threads on one for longer than a sample takes.
fn calls(threads: usize, call: impl Fn(u64) -> u64 + Sync) -> f64 {
    let (ready, cores) = (Barrier::new(threads), core_affinity::get_core_ids().unwrap_or_default());
    let sample = &|thread: usize| {
        assert!(core_affinity::set_for_current(cores[thread]), "a thread cannot be given a core");
        ready.wait();
        per_step(CALLS, || (0..CALLS as u64).for_each(|value| _ = black_box(call(value))))
    };
    thread::scope(|scope| {
        let samples: Vec<_> =
            (0..threads).map(|thread| scope.spawn(move || sample(thread))).collect();
        samples.into_iter().map(|thread| thread.join().expect("it runs")).fold(0.0, f64::max)
    })
}
