//! A module that is linked into the program, and imports from a shared library.

use muster::{Import, Param};
use words_api::{Counter, Reporter};

use crate::formatters::FORMATTERS;

#[muster::module(name = "reporter", exports(Reporter))]
struct TextReporter {
    #[import]
    counter: Import<dyn Counter>,
    /// How many of the commonest words to show.
    #[param(default = 10)]
    top: Param<usize>,
}

impl Reporter for TextReporter {
    fn report(&self) -> muster::Result<String> {
        let summary = self.counter.summary(self.top.get())?;
        Ok(FORMATTERS
            .iter()
            .map(|(title, format)| format!("{title}\n{}", format(&summary)))
            .collect())
    }
}
