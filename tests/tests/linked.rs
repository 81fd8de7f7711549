//! Modules that are linked into the program, alone and beside libraries.

use std::sync::{Arc, Mutex, Weak};

use muster::{Context, Import};
use muster_host::{Host, Sources};
use muster_test_plugins::{Counter, Journal};
use muster_tests::{assert_fails, load_from, plugin, running};

static EVENTS: Mutex<Vec<String>> = Mutex::new(Vec::new());
static HOST: Mutex<Weak<Host>> = Mutex::new(Weak::new());

fn unload(module: &str) -> String {
    let host = HOST.lock().unwrap().upgrade().unwrap();
    host.unload(module).unwrap_err().to_string()
}

#[muster::module(name = "diary", exports(Journal), stop = |diary| diary.note("stop diary").unwrap())]
struct Diary;

impl Journal for Diary {
    fn note(&self, event: &str) -> muster::Result<()> {
        if event.starts_with("start ") || event.starts_with("stop ") {
            EVENTS.lock()?.push(event.into());
        }
        Ok(())
    }

    fn sabotage(&self, _: &str) {}

    fn take(&self) -> Vec<String> {
        std::mem::take(&mut EVENTS.lock().unwrap())
    }
}

#[muster::interface(name = "test.meddler", version = "1.0.0")]
trait Meddle {
    fn refusals(&self) -> [String; 2];
}

#[muster::module(name = "app", exports(Meddle), start = Self::start, stop = Self::stop)]
struct App {
    #[import]
    counter: Import<dyn Counter>,
    refusal_in_start: String,
}

impl App {
    fn start(&mut self, context: &Context) -> muster::Result<()> {
        self.refusal_in_start = unload("diary");
        Diary.note(&format!("start {} on {}", context.name(), self.counter.edition()?))
    }

    fn stop(&mut self) {
        Diary.note(&format!("stop app on {}", self.counter.edition().unwrap())).unwrap();
    }
}

impl Meddle for App {
    fn refusals(&self) -> [String; 2] {
        [self.refusal_in_start.clone(), unload("app")]
    }
}

#[test]
fn they_are_wired_with_libraries_and_stop_in_reverse_when_the_host_is_dropped() {
    let host = Arc::new(Host::new());
    *HOST.lock().unwrap() = Arc::downgrade(&host);
    assert_fails(host.load_linked(), &["`app` (the program) imports `test.counter`"]);

    load_from(&host, Sources::new().linked().path(plugin("tally"))).unwrap();
    assert_eq!(running(&host), ["diary", "tally", "app"]);

    let [in_start, in_call] = host.import::<dyn Meddle>().unwrap().refusals().unwrap();
    assert!(in_start.contains("from its own start or stop"), "{in_start}");
    assert!(in_call.contains("`app` cannot stop while thread"), "{in_call}");

    drop(host);
    let expected =
        ["start tally 1", "start app on 1", "stop app on 1", "stop tally 1", "stop diary"];
    assert_eq!(Diary.take(), expected);
}
