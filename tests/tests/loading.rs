//! Discovery, wiring, start and stop order, and what is refused.

use std::fs;

use muster::ErrorKind;
use muster_host::{Host, Sources, Value};
use muster_test_plugins::{Counter, Journal, Reporter};
use muster_tests::{assert_fails, folder_of, load, plugin, running};

fn host_with_journal() -> (Host, muster::Import<dyn Journal>) {
    let host = Host::new();
    load(&host, &["journal"]).unwrap();
    let journal = host.import().unwrap();
    (host, journal)
}

fn load_path(host: &Host, path: impl Into<Sources>) -> Result<(), muster_host::Error> {
    // SAFETY: the libraries are the tests' own.
    unsafe { host.load(path) }
}

#[test]
fn providers_start_first_and_stop_last() {
    let (host, journal) = host_with_journal();
    load(&host, &["report", "tally"]).unwrap();
    assert_eq!(running(&host), ["journal", "tally", "report"]);
    assert_eq!(journal.take().unwrap(), ["start tally 1", "start report on 1"]);

    assert_fails(host.unload("tally"), &["`tally` is imported by `report`"]);
    host.unload("report").unwrap();
    host.unload("tally").unwrap();
    assert_eq!(journal.take().unwrap(), ["stop report on 1", "stop tally 1"]);
    assert_fails(host.unload("tally"), &["module `tally` is not known", "`journal`"]);
}

#[test]
fn a_folder_passes_over_what_is_no_module() {
    let folder = folder_of(&["journal", "tally", "plain"]);
    fs::write(folder.path().join("notes.txt"), "text").unwrap();
    fs::write(folder.path().join("._libtally.so"), "a resource fork").unwrap();
    fs::copy(plugin("tally"), folder.path().join("libtally.so.bak")).unwrap();
    std::os::unix::fs::symlink("libtally.so", folder.path().join("libz.so")).unwrap();
    let host = Host::new();
    load_path(&host, folder.path()).unwrap();
    assert_eq!(running(&host), ["journal", "tally"]);
}

#[test]
fn a_set_with_a_problem_starts_nothing() {
    let cases: [(&[&str], &[&str]); 6] = [
        (&["report"], &["`report`", "libreport.so", "`test.counter` 1.0.0", "no module exports"]),
        (&["tally", "circle"], &["circle", "`hen`", "`nest`", "libcircle.so", "`test.eggs`"]),
        (&["tally", "twin", "report"], &["more than one provider", "libtally.so", "libtwin.so"]),
        (&["tally", "tally_next"], &["module `tally` is in", "libtally.so", "libtally_next.so"]),
        (&["tally", "plain"], &["libplain.so", "holds no module"]),
        (&["tally_swapped", "report"], &["libreport.so", "libtally_swapped.so", "`low: u64`"]),
    ];
    for (names, parts) in cases {
        let (host, journal) = host_with_journal();
        let error = load(&host, names).unwrap_err().to_string();
        assert_eq!(error.lines().count(), 1, "{error}");
        assert_fails(Err::<(), _>(error), parts);
        assert_eq!(running(&host), ["journal"]);
        assert_eq!(journal.take().unwrap(), [""; 0]);
    }
}

#[test]
fn files_that_are_no_library_are_refused_by_name() {
    let folder = folder_of(&[]);
    let library = fs::read(plugin("journal")).unwrap();
    let mut foreign = library.clone();
    foreign[18..20].copy_from_slice(&243_u16.to_le_bytes());
    let mut half_written = library.clone();
    half_written[library.len() / 2..].fill(0);
    let cases: [(&[u8], &str); 5] = [
        (b"", "it is empty"),
        (b"just some text, and long enough for a header", "not a program or a library"),
        (&library[..library.len() / 2], "damaged or only partly written"),
        (&half_written, "damaged or only partly written"),
        (&foreign, "it is for riscv64"),
    ];
    let (host, path) = (Host::new(), folder.path().join("libbad.so"));
    for (bytes, cause) in cases {
        fs::write(&path, bytes).unwrap();
        assert_fails(load_path(&host, &path), &["libbad.so", cause]);
        assert_fails(load_path(&host, folder.path()), &["libbad.so", cause]);
    }
    assert_fails(load_path(&host, "absent.so"), &["absent.so", "cannot be read"]);
    assert_fails(load_path(&host, std::env::current_exe().unwrap()), &["not a shared library"]);
    assert_eq!(running(&host), [""; 0]);
}

#[test]
fn a_failing_or_panicking_start_undoes_the_set() {
    let (host, journal) = host_with_journal();
    journal.sabotage("start report on 1").unwrap();
    assert_fails(
        load(&host, &["tally", "report"]),
        &["`report`", "failed while starting", "sabotaged"],
    );
    assert_eq!(journal.take().unwrap(), ["start tally 1", "start report on 1", "stop tally 1"]);

    journal.sabotage("started tally 1").unwrap();
    assert_fails(load(&host, &["tally", "report"]), &["`tally`", "panicked while starting"]);
    assert_eq!(journal.take().unwrap(), ["start tally 1"]);
    assert_eq!(running(&host), ["journal"]);
    load(&host, &["tally", "report"]).unwrap();
}

#[test]
fn a_panic_is_an_error_and_the_module_runs_on() {
    let (host, _) = host_with_journal();
    load(&host, &["tally"]).unwrap();
    let counter = host.import::<dyn Counter>().unwrap();
    let error = counter.share(0).unwrap_err();
    assert_eq!((error.kind(), error.module()), (ErrorKind::Panicked, Some("tally")));
    assert_eq!(
        error.to_string(),
        "`test.counter.share` of module `tally` panicked: attempt to divide by zero"
    );
    assert_eq!(counter.add(2), Ok(2));
}

#[test]
fn an_import_outlives_its_module_and_its_host() {
    let (host, journal) = host_with_journal();
    load(&host, &["tally"]).unwrap();
    let counter = host.import::<dyn Counter>().unwrap();
    host.unload("tally").unwrap();
    assert_eq!(counter.add(1).unwrap_err().kind(), ErrorKind::Gone);
    assert_fails(host.import::<dyn Reporter>(), &["the application imports `test.reporter`"]);
    drop(host);
    assert_eq!(journal.clone().take().unwrap_err().kind(), ErrorKind::Gone);
}

#[test]
fn a_method_that_the_provider_lacks_fails_when_called() {
    #[muster::interface(name = "test.counter", version = "1.0.0")]
    trait Wider {
        fn absent(&self, text: String);
        fn add(&self, steps: u64) -> u64;
    }
    let (host, _) = host_with_journal();
    load(&host, &["tally"]).unwrap();
    let wider = host.import::<dyn Wider>().unwrap();
    assert_eq!(wider.absent("text".into()).unwrap_err().kind(), ErrorKind::Missing);
    assert_eq!(wider.add(3), Ok(3));
    host.unload("tally").unwrap();
}

#[test]
fn parameters_are_set_by_name_and_checked() {
    let (host, _) = host_with_journal();
    load(&host, &["tally"]).unwrap();
    assert_eq!(host.get("tally.step").unwrap(), Value::Unsigned(1));
    host.set("tally.step", 10).unwrap();
    assert_fails(host.set("tally.step", -1), &["`tally.step`", "`u64`", "`-1`"]);
    assert_fails(host.set("tally.stop", 1), &["`tally.stop` is not known", "`tally.step`"]);
    assert_eq!(host.import::<dyn Counter>().unwrap().add(2), Ok(20));
}
