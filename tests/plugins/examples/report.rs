//! Imports the counter, and calls it while it starts and stops.

use muster::{Context, Import};
use muster_test_plugins::{Counter, Journal, Reporter};

#[muster::module(name = "report", exports(Reporter), start = Self::start, stop = Self::stop)]
struct Report {
    #[import]
    counter: Import<dyn Counter>,
    #[import]
    journal: Import<dyn Journal>,
}

impl Report {
    fn start(&mut self, _: &Context) -> muster::Result<()> {
        self.journal.note(&format!("start report on {}", self.counter.edition()?))
    }

    fn stop(&mut self) {
        self.journal.note(&format!("stop report on {}", self.counter.edition().unwrap())).unwrap();
    }
}

impl Reporter for Report {
    fn report(&self, title: &str) -> muster::Result<String> {
        Ok(format!("{title}: {} ({})", self.counter.add(0)?, self.counter.edition()?))
    }
}
