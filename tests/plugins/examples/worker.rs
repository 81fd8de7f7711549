//! Calls the counter from a thread of its own, which `start` waits for and `stop` joins.

use std::sync::mpsc::{self, Sender, TryRecvError};
use std::thread::{self, JoinHandle};

use muster::{Context, Import};
use muster_test_plugins::{Counter, Journal};

#[muster::module(name = "worker", start = Self::start, stop = Self::stop)]
struct Worker {
    #[import]
    counter: Import<dyn Counter>,
    #[import]
    journal: Import<dyn Journal>,
    thread: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Worker {
    fn start(&mut self, _: &Context) -> muster::Result<()> {
        let edition =
            thread::scope(|scope| scope.spawn(|| self.counter.edition()).join()).unwrap()?;
        self.journal.note(&format!("start worker on {edition}"))?;
        let (counter, (keep_going, told)) = (self.counter.clone(), mpsc::channel());
        let work = move || {
            while told.try_recv() == Err(TryRecvError::Empty) {
                counter.add(0).unwrap();
            }
        };
        self.thread = Some((keep_going, thread::spawn(work)));
        Ok(())
    }

    fn stop(&mut self) {
        let (keep_going, thread) = self.thread.take().unwrap();
        drop(keep_going);
        thread.join().unwrap();
    }
}
