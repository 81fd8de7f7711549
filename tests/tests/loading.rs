//! Discovery, wiring, start and stop order, and what is refused.

use std::fs;

use muster::ErrorKind;
use muster_host::{Host, Value};
use muster_record::Kind;
use muster_test_plugins::{Counter, Journal, Reporter};
use muster_tests::{assert_fails, file_name, folder_of, load, load_from, plugin, running};

fn host_with_journal() -> (Host, muster::Import<dyn Journal>) {
    let host = Host::new();
    load(&host, &["journal"]).unwrap();
    let journal = host.import().unwrap();
    (host, journal)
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
    fs::write(folder.path().join(format!("._{}", file_name("tally"))), "a resource fork").unwrap();
    fs::copy(plugin("tally"), folder.path().join("libtally.so.bak")).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(file_name("tally"), folder.path().join(file_name("z"))).unwrap();
    let host = Host::new();
    load_from(&host, folder.path()).unwrap();
    assert_eq!(running(&host), ["journal", "tally"]);
}

#[test]
fn a_set_with_a_problem_starts_nothing() {
    let cases: [(&[&str], &[&str]); 6] = [
        (&["report"], &["`report`", "report.", "`test.counter` 1.0.0", "no module exports"]),
        (&["tally", "circle"], &["circle", "`hen`", "`nest`", "circle.", "`test.eggs`"]),
        (&["tally", "twin", "report"], &["more than one provider", "tally.", "twin."]),
        (&["tally", "tally_next"], &["module `tally` is in", "tally.", "tally_next."]),
        (&["tally", "plain"], &["plain.", "holds no module"]),
        (&["tally_swapped", "report"], &["report.", "tally_swapped.", "`low: u64`"]),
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
    let (machine, number, named) = match library[0] {
        b'M' => (usize::from(library[0x3c]) + 4, 0xaa64_u16, "it is for aarch64"),
        _ => (18, 243, "it is for riscv64"),
    };
    foreign[machine..][..2].copy_from_slice(&number.to_le_bytes());
    let mut newer = library.clone();
    let section = &muster_scan::scan(&plugin("journal")).unwrap()[0].sections[0];
    let record = section.records().flatten().find(|it| it.kind() == Kind::MODULE).unwrap().bytes();
    let record = library.windows(record.len()).position(|bytes| bytes == record).unwrap();
    newer[record] = 2;
    let mut half_written = library.clone();
    half_written[record..].fill(0);

    let cases: [(&[u8], &str); 6] = [
        (b"", "it is empty"),
        (b"just some text, and long enough for a header", "not a program or a library"),
        (&library[..library.len() / 2], "damaged or only partly written"),
        (&half_written, "damaged or only partly written"),
        (&foreign, named),
        (&newer, "format version 2, newer than 1; upgrade Muster"),
    ];
    let (host, path) = (Host::new(), folder.path().join(file_name("bad")));
    for (bytes, cause) in cases {
        fs::write(&path, bytes).unwrap();
        assert_fails(load_from(&host, &path), &["bad.", cause]);
        assert_fails(load_from(&host, folder.path()), &["bad.", cause]);
    }
    assert_fails(load_from(&host, "absent.so"), &["absent.so", "cannot be read"]);
    assert_fails(load_from(&host, std::env::current_exe().unwrap()), &["not a shared library"]);
    assert_eq!(running(&host), [""; 0]);
}

#[test]
fn a_missing_native_dependency_is_named() {
    let (needed, renamed) = match cfg!(windows) {
        true => ("ntdll.dll", "nodll.dll"),
        false => ("libgcc_s.so.1", "libgone_.so.1"),
    };
    let (folder, mut library) = (folder_of(&[]), fs::read(plugin("journal")).unwrap());
    while let Some(at) = library.windows(needed.len()).position(|bytes| bytes == needed.as_bytes())
    {
        library[at..][..needed.len()].copy_from_slice(renamed.as_bytes());
    }
    fs::write(folder.path().join(file_name("needy")), library).unwrap();
    let cause = format!("it needs the library `{renamed}`, which the system cannot find");
    assert_fails(load_from(&Host::new(), folder.path()), &["needy.", &cause]);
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
    assert_fails(
        host.set("tally.stop", 1),
        &["`tally.stop` is not known; did you mean `tally.step`?"],
    );
    assert_eq!(host.import::<dyn Counter>().unwrap().add(2), Ok(20));
}
