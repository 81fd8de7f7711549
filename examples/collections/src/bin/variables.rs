//! Variables that are defined and registered in one line, and then listed and set by name.

use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

#[muster::collection]
static VARIABLES: muster::Map<AtomicI32>;

macro_rules! variable {
    ($name:ident = $default:expr) => {
        #[muster::register(VARIABLES)]
        static $name: AtomicI32 = AtomicI32::new($default);
    };
}

variable!(VOLUME = 7);
variable!(BRIGHTNESS = 50);

fn main() {
    for (name, value) in [("VOLUME", 11), ("COLOUR", 1)] {
        match VARIABLES.get(name) {
            Some(variable) => variable.store(value, Relaxed),
            None => println!("there is no {name}"),
        }
    }
    for (name, variable) in &VARIABLES {
        println!("{name} = {}", variable.load(Relaxed));
    }
    println!("playing at {}", VOLUME.load(Relaxed));
}
