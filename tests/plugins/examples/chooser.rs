//! Builds its export as it starts, from a file beside it.

use std::path::PathBuf;

use muster::{Context, Export, Param};
use muster_test_plugins::Reporter;

#[muster::module(name = "chooser", start = Self::start)]
struct Chooser {
    #[export]
    reporter: Export<dyn Reporter>,
    #[param(default = "quoting")]
    style: Param<String>,
    #[resource("words/greeting.txt")]
    greeting: PathBuf,
}

impl Chooser {
    fn start(&mut self, context: &Context) -> muster::Result<()> {
        assert_eq!(context.resource("words").join("greeting.txt"), self.greeting);
        match self.style.get().as_str() {
            "quoting" => self.reporter.set(Quoting(std::fs::read_to_string(&self.greeting)?)),
            "shouting" => self.reporter.set(Shouting),
            _ => {}
        }
        Ok(())
    }
}

struct Quoting(String);

impl Reporter for Quoting {
    fn report(&self, title: &str) -> muster::Result<String> {
        Ok(format!("{} {title}", self.0))
    }
}

struct Shouting;

impl Reporter for Shouting {
    fn report(&self, title: &str) -> muster::Result<String> {
        Ok(title.to_uppercase())
    }
}
