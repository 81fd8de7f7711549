//! A library's `log` and `tracing` output reaches whichever of the two the application uses.

use std::io;
use std::sync::Mutex;

use muster_host::{Host, Settings};
use muster_test_plugins::Reporter;
use muster_tests::{load_from, sources};

static WRITTEN: Mutex<Vec<u8>> = Mutex::new(Vec::new());

struct Sink;

impl io::Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        WRITTEN.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl log::Log for Sink {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        let (level, target, text) = (record.level(), record.target(), record.args().to_string());
        assert!(!text.contains("deadly"), "a logger's panic");
        WRITTEN.lock().unwrap().extend(format!("{level} {target}: {text}\n").bytes());
    }

    fn flush(&self) {}
}

fn output_of(title: &str) -> Vec<String> {
    let (host, settings) =
        (Host::new(), Settings::new().instance("first", "talker").instance("second", "talker"));
    load_from(&host, sources(&["talker"]).settings(settings)).unwrap();
    host.import_from::<dyn Reporter>("second").unwrap().report(title).unwrap();
    let written = String::from_utf8(std::mem::take(&mut WRITTEN.lock().unwrap())).unwrap();
    written.lines().map(|line| line.trim().into()).collect()
}

/// One test, since a process has one logger.
#[test]
fn it_is_tagged_with_its_module() {
    log::set_logger(&Sink).unwrap();
    log::set_max_level(log::LevelFilter::Debug);
    let by_log = [
        "INFO mumbler::talker: starting",
        "INFO mumbler: by context",
        "INFO second::orders: hi by log count=2",
        "WARN second::talker: hi by tracing user=ada spans=request{id=7}:step",
    ];
    assert_eq!(output_of("hi"), by_log);
    assert_eq!(output_of("deadly"), by_log[..2]);

    tracing_subscriber::fmt().without_time().with_writer(|| Sink).init();
    let _span = tracing::info_span!("main").entered();
    let by_tracing = [
        "INFO main: mumbler::talker: starting module=mumbler",
        "INFO main: mumbler: by context module=mumbler",
        "INFO main: second::orders: hi by log module=second count=2",
        "WARN main: second::talker: hi by tracing module=second user=ada spans=request{id=7}:step",
    ];
    assert_eq!(output_of("hi"), by_tracing);
}
