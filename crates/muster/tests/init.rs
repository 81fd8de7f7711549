//! Init functions run once in a process, so this is one story.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use muster::init::{self, ErrorKind, Level, Outcome, Runner};

static EVENTS: Mutex<Vec<&str>> = Mutex::new(Vec::new());
static NOW: AtomicU64 = AtomicU64::new(0);

fn note(event: &'static str) {
    EVENTS.lock().unwrap().push(event);
}

fn take() -> Vec<&'static str> {
    std::mem::take(&mut EVENTS.lock().unwrap())
}

#[muster::init(late)]
fn never_reached() {
    note("never");
}

#[muster::init(device, stop = || note("never"))]
fn fails() -> Result<(), String> {
    Err("é".repeat(200))
}

#[muster::init(core, stop = || note("stop last"), order = i16::MAX)]
fn last_of_core() {
    NOW.fetch_add(7, Relaxed);
    note("last");
}

#[muster::init(postcore, order = i16::MIN, stop = || note("never"))]
fn skipped() {
    note("never");
}

#[muster::init(Level::new(-3), stop = || note("stop first"))]
fn first() {
    assert_eq!(init::run().unwrap_err().kind(), ErrorKind::AlreadyRun);
    note("first");
}

#[test]
fn levels_run_in_order_once_and_a_failure_tears_down() {
    let error = Runner::new().skip(&["skiped"]).run().unwrap_err();
    assert_eq!(
        (error.kind(), error.function(), take()),
        (ErrorKind::UnknownSkip, "skiped", vec![])
    );

    let runner = Runner::new()
        .skip(&["skipped"])
        .through(Level::FS)
        .clock(|| Duration::from_secs(NOW.load(Relaxed)));
    let mut steps = Vec::new();
    for _ in 0..2 {
        let watch = |step: init::Step| {
            steps.push((step.level.to_string(), step.outcome, step.time.map(|time| time.as_secs())))
        };
        runner.run_watched(watch).unwrap();
    }
    let expected = [
        ("-3", Outcome::Started, Some(0)),
        ("core", Outcome::Started, Some(7)),
        ("postcore", Outcome::Skipped, None),
    ];
    assert_eq!(steps, expected.map(|(level, outcome, time)| (level.to_owned(), outcome, time)));
    assert_eq!(take(), ["first", "last"]);

    let error = init::run().unwrap_err();
    assert_eq!((error.kind(), take()), (ErrorKind::Failed, vec!["stop last", "stop first"]));
    let message = error.to_string();
    assert!(
        message.starts_with("init function `fails` (level device, ")
            && message.ends_with(&"é".repeat(127))
    );

    init::teardown();
    let error = init::run().unwrap_err();
    assert_eq!((error.kind(), error.function(), take()), (ErrorKind::AlreadyRun, "fails", vec![]));
}
