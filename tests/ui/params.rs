use muster::{Param, Providers};

#[muster::interface(name = "ui.any", version = "1.0.0")]
trait Any {}

#[muster::module(name = "low")]
struct Low {
    #[param(range = 1..=8)]
    threads: Param<u8>,
}

#[muster::module(name = "open")]
struct Open {
    #[param(range = 0..8)]
    threads: Param<u8>,
}

#[muster::module(name = "friends")]
struct Friends {
    #[param(access = friends)]
    threads: Param<u8>,
}

#[muster::module(name = "chosen")]
struct Chosen {
    #[import(from = "one")]
    all: Providers<dyn Any>,
}

fn main() {}
