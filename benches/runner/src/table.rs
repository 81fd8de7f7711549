//! Samples contenders in turn, and prints medians and ratios.

use std::hint::black_box;
use std::time::Instant;

const ROUNDS: usize = 31;

/// A name, and a way to take one sample in nanoseconds.
pub(crate) type Contender<'a> = (&'a str, &'a mut dyn FnMut() -> f64);

pub(crate) fn print_header() {
    println!("Medians of {ROUNDS} rounds. A ratio above 1 means that Muster is faster.\n");
    println!("{:<34}{:>11}   {:<22}{:>11}{:>8}", "measure", "Muster", "peer", "its time", "ratio");
}

/// Each round samples every contender, so that a slow moment of the machine falls on all alike.
pub(crate) fn row(measure: &str, muster: &mut dyn FnMut() -> f64, peers: &mut [Contender<'_>]) {
    let (mut own, mut theirs) = (Vec::new(), vec![Vec::new(); peers.len()]);
    for _ in 0..ROUNDS {
        own.push(muster());
        peers.iter_mut().zip(&mut theirs).for_each(|((_, sample), all)| all.push(sample()));
    }
    let own = median(own);
    for ((peer, _), samples) in peers.iter().zip(theirs) {
        let time = median(samples);
        println!(
            "{measure:<34}{:>11}   {peer:<22}{:>11}{:>8.2}",
            spelled(own),
            spelled(time),
            time / own
        );
    }
}

/// For a measure that has no peer.
pub(crate) fn lone_row(measure: &str, muster: &mut dyn FnMut() -> f64) {
    println!("{measure:<34}{:>11}", spelled(median((0..ROUNDS).map(|_| muster()).collect())));
}

/// The time of one of the `steps` that `work` takes.
pub(crate) fn per_step<T>(steps: usize, work: impl FnOnce() -> T) -> f64 {
    let began = Instant::now();
    black_box(work());
    began.elapsed().as_nanos() as f64 / steps as f64
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

fn spelled(nanoseconds: f64) -> String {
    if nanoseconds < 1e3 {
        format!("{nanoseconds:.2} ns")
    } else if nanoseconds < 1e6 {
        format!("{:.1} µs", nanoseconds / 1e3)
    } else {
        format!("{:.2} ms", nanoseconds / 1e6)
    }
}
