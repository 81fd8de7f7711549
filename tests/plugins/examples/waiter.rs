//! A `start` that waits until someone else has raised the counter from 5, as it might for their lock.

use muster::{Context, Import};
use muster_test_plugins::{Counter, Journal};

#[muster::module(name = "report", start = Self::start)]
struct Waiter {
    #[import]
    counter: Import<dyn Counter>,
    #[import]
    journal: Import<dyn Journal>,
}

impl Waiter {
    fn start(&mut self, _: &Context) -> muster::Result<()> {
        self.journal.note("lingering")?;
        while self.counter.add(0)? == 5 {
            std::thread::yield_now();
        }
        Err("it gave up".into())
    }
}
