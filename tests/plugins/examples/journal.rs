//! The module that the others tell what they do.

use std::sync::Mutex;

use muster_test_plugins::Journal;

#[muster::module(name = "journal", exports(Journal))]
struct Recorder {
    events: Mutex<Vec<String>>,
    sabotaged: Mutex<Vec<String>>,
}

impl Journal for Recorder {
    fn note(&self, event: &str) -> muster::Result<()> {
        if ["start ", "stop ", "lingering"].iter().any(|kept| event.starts_with(kept)) {
            self.events.lock()?.push(event.into());
        }
        let mut sabotaged = self.sabotaged.lock()?;
        match sabotaged.iter().position(|known| known == event) {
            Some(position) => Err(format!("sabotaged `{}`", sabotaged.remove(position)).into()),
            None => Ok(()),
        }
    }

    fn sabotage(&self, event: &str) {
        self.sabotaged.lock().unwrap().push(event.into());
    }

    fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.events.lock().unwrap())
    }
}
