//! Start-up in levels: one function is skipped, one fails, and what had started is stopped.

use muster::init::{Level, Runner};

const NETWORK: Level = Level::new(Level::DEVICE.rank() + 10);

#[muster::init(NETWORK)]
fn get_address() -> Result<(), &'static str> {
    Err("no cable")
}

#[muster::init(device, stop = || println!("disk closed"))]
fn open_disk() {}

#[muster::init(device, order = -1)]
fn probe_usb() {}

#[muster::init(core, stop = || println!("clocks stopped"))]
fn start_clocks() {}

fn main() {
    let outcome = Runner::new().skip(&["probe_usb"]).run_watched(|step| {
        println!("{} {}: {:?}", step.level.rank(), step.function, step.outcome);
        eprintln!("  in {:?}", step.time.unwrap_or_default());
    });
    match outcome {
        Ok(()) => muster::init::teardown(),
        Err(error) => println!("{} failed", error.function()),
    }
}
