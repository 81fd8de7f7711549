//! A reload keeps state and importers, and happens whole or not at all.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use muster::{ErrorKind, Import};
use muster_host::Host;
use muster_test_plugins::{Counter, Journal, Range, Reporter};
use muster_tests::{assert_fails, folder_of, load, load_from, plugin, reload, reload_from};

struct Fixture {
    host: Host,
    journal: Import<dyn Journal>,
    counter: Import<dyn Counter>,
}

/// `tally` at 5, and `report`, which imports it.
fn fixture(host: Host) -> Fixture {
    load(&host, &["journal", "tally", "report"]).unwrap();
    let fixture =
        Fixture { journal: host.import().unwrap(), counter: host.import().unwrap(), host };
    fixture.counter.add(5).unwrap();
    fixture.journal.take().unwrap();
    fixture
}

impl Fixture {
    #[track_caller]
    fn assert_serving(&self, edition: u32, total: u64) {
        assert_eq!((self.counter.edition(), self.counter.add(0)), (Ok(edition), Ok(total)));
    }

    fn wait_for_lingering(&self) {
        while !self.journal.take().unwrap().iter().any(|event| event == "lingering") {
            thread::yield_now();
        }
    }
}

#[test]
fn state_is_kept_and_importers_are_rebound_not_restarted() {
    let it = fixture(Host::new());
    reload(&it.host, &["tally_next"]).unwrap();
    assert_eq!(it.journal.take().unwrap(), ["stop tally 1", "start tally 2"]);
    assert_eq!(it.counter.within(Range { low: 5, high: 6 }), Ok(true));
    assert_eq!(it.host.import::<dyn Reporter>().unwrap().report("now").unwrap(), "now: 5 (2)");
    assert_eq!(it.host.call("test.counter", "notes", &[]).unwrap(), Some(serde_json::json!([])));
}

#[test]
fn what_stop_writes_is_kept() {
    let it = fixture(Host::new());
    it.journal.sabotage("flush").unwrap();
    reload(&it.host, &["tally_next"]).unwrap();
    it.assert_serving(2, 105);
}

#[test]
fn a_parameter_keeps_a_value_that_was_set_and_otherwise_follows_its_default() {
    let it = fixture(Host::new());
    reload(&it.host, &["tally_next"]).unwrap();
    assert_eq!(it.counter.add(1), Ok(7));
    it.host.set("tally.step", 10).unwrap();
    reload(&it.host, &["tally_next"]).unwrap();
    assert_eq!(it.counter.add(1), Ok(17));
}

#[test]
fn neither_a_poisoned_lock_nor_a_panicking_stop_blocks_the_fix() {
    let it = fixture(Host::new());
    it.counter.share(0).unwrap_err();
    it.journal.sabotage("stop tally 1").unwrap();
    reload(&it.host, &["tally_next"]).unwrap();
    it.assert_serving(2, 5);
}

#[test]
fn a_version_that_does_not_fit_is_refused_before_anything_stops() {
    let it = fixture(Host::new());
    it.host.set("tally.step", 300).unwrap();
    let cases: [(&str, &[&str]); 5] = [
        ("tally_swapped", &["the application", "`report`", "type `Range`, field 1", "`high: u64`"]),
        ("tally_bare", &["no state field `total`", "does not export `test.counter`"]),
        ("tally_narrow", &["`tally.step`", "`u8`", "`300`"]),
        ("twin", &["none of the modules to reload is running", "`twin`"]),
        ("plain", &["holds no module"]),
    ];
    for (name, parts) in cases {
        assert_fails(reload(&it.host, &[name]), parts);
        assert_eq!(it.journal.take().unwrap(), [""; 0]);
        it.assert_serving(1, 5);
    }
}

#[test]
fn state_that_does_not_fit_brings_the_old_version_back() {
    let it = fixture(Host::new());
    it.counter.add(295).unwrap();
    assert_fails(reload(&it.host, &["tally_narrow"]), &["state field `total`", "u8"]);
    assert_eq!(it.journal.take().unwrap(), ["stop tally 1", "start tally 1"]);
    it.assert_serving(1, 300);
}

#[test]
fn state_that_cannot_be_saved_stays_in_the_old_instance() {
    let host = Host::new();
    load(&host, &["unsaveable"]).unwrap();
    let reporter = host.import::<dyn Reporter>().unwrap();
    reporter.report("bad").unwrap();
    assert_fails(reload(&host, &["unsaveable"]), &["state field `path` cannot be saved"]);
    assert_eq!(reporter.report("good").unwrap(), "bad\u{fffd}");
    reload(&host, &["unsaveable"]).unwrap();
    assert_eq!(reporter.report("").unwrap(), "good");
}

#[test]
fn a_set_stops_dependents_first_and_rolls_back_together() {
    let it = fixture(Host::new());
    it.journal.sabotage("start report on 2").unwrap();
    assert_fails(reload(&it.host, &["report", "tally_next"]), &["`report`", "sabotaged"]);
    let forward = ["stop report on 1", "stop tally 1", "start tally 2", "start report on 2"];
    let back = ["stop tally 2", "start tally 1", "start report on 1"];
    assert_eq!(it.journal.take().unwrap(), [&forward[..], &back].concat());
    it.assert_serving(1, 5);

    reload(&it.host, &["report", "tally_next"]).unwrap();
    assert_eq!(it.journal.take().unwrap(), forward);
    it.assert_serving(2, 5);
}

#[test]
fn a_module_that_cannot_come_back_keeps_its_state_for_the_next_try() {
    let it = fixture(Host::new());
    it.journal.sabotage("start tally 2").unwrap();
    it.journal.sabotage("start tally 1").unwrap();
    assert_fails(reload(&it.host, &["tally_next"]), &["`start tally 2`", "did not start again"]);
    assert_eq!(it.counter.add(1).unwrap_err().kind(), ErrorKind::Gone);
    reload(&it.host, &["tally_next"]).unwrap();
    it.assert_serving(2, 5);
}

#[test]
fn overwriting_the_loaded_file_harms_nothing_and_reloads_its_new_code() {
    let (folder, host) = (folder_of(&["journal", "tally"]), Host::new());
    load_from(&host, folder.path()).unwrap();
    let (counter, path) =
        (host.import::<dyn Counter>().unwrap(), folder.path().join("libtally.so"));
    std::fs::write(&path, std::fs::read(plugin("tally_next")).unwrap()).unwrap();
    assert_eq!(counter.edition(), Ok(1));
    reload_from(&host, &path).unwrap();
    assert_eq!(counter.edition(), Ok(2));
}

#[test]
fn a_call_in_the_way_is_named_and_the_old_version_runs_on() {
    let it = fixture(Host::new().with_drain_timeout(Duration::from_millis(20)));
    thread::scope(|scope| {
        let slow = thread::Builder::new().name("slow".into());
        let call = slow.spawn_scoped(scope, || it.counter.linger()).unwrap();
        it.wait_for_lingering();
        assert_fails(reload(&it.host, &["tally_next"]), &["`tally`", "thread `slow`"]);
        it.assert_serving(1, 5);
        // Gates are per module, so another can be reloaded meanwhile.
        reload(&it.host, &["report"]).unwrap();
        it.journal.sabotage("release").unwrap();
        assert_eq!(call.join().unwrap(), Ok(()));
    });
}

#[test]
fn a_call_from_a_thread_that_is_ending_is_seen_too() {
    struct CallsOnDrop(Import<dyn Counter>);
    impl Drop for CallsOnDrop {
        fn drop(&mut self) {
            self.0.linger().unwrap();
        }
    }
    thread_local!(static LAST: std::cell::OnceCell<CallsOnDrop> = const { std::cell::OnceCell::new() });

    let it = fixture(Host::new().with_drain_timeout(Duration::from_millis(20)));
    let counter = it.counter.clone();
    // Destructors run in reverse, so the thread's slot is gone by the time this one calls.
    let ending =
        thread::spawn(move || LAST.with(|last| last.get_or_init(|| CallsOnDrop(counter)).0.add(1)));
    it.wait_for_lingering();
    // Windows opens no library while a thread's destructor runs, so this cannot be a reload.
    assert_fails(it.host.unload_with_dependents("tally"), &["`tally` cannot stop while thread"]);
    it.journal.sabotage("release").unwrap();
    assert_eq!(ending.join().unwrap(), Ok(6));
}

#[test]
fn no_call_fails_is_lost_or_runs_twice_during_reloads() {
    let it = fixture(Host::new());
    let (reporter, done) = (it.host.import::<dyn Reporter>().unwrap(), AtomicBool::new(false));
    let keep_calling = || {
        let mut calls = 0;
        while !done.load(Relaxed) {
            it.counter.add(1).unwrap();
            reporter.report("nested").unwrap();
            calls += 1;
        }
        calls
    };
    let calls: u64 = thread::scope(|scope| {
        let callers: Vec<_> = (0..3).map(|_| scope.spawn(keep_calling)).collect();
        let sets: [&[&str]; 2] = [&["tally"], &["tally", "report"]];
        let reloads = (0..40).try_for_each(|round| reload(&it.host, sets[round % 2]).map(drop));
        done.store(true, Relaxed);
        reloads.unwrap();
        callers.into_iter().map(|caller| caller.join().unwrap()).sum()
    });
    assert!(calls > 0);
    it.assert_serving(1, 5 + calls);
}

#[test]
fn a_modules_own_threads_reach_its_providers_during_a_set() {
    // With no deadline, only the threads' own links can let them in.
    let host = Host::new().with_drain_timeout(Duration::MAX);
    load(&host, &["journal", "tally", "worker", "report"]).unwrap();
    let journal = host.import::<dyn Journal>().unwrap();
    journal.sabotage("start report on 2").unwrap();
    assert_fails(reload(&host, &["tally_next", "worker", "report"]), &["sabotaged"]);
    assert!(journal.take().unwrap().contains(&"start worker on 2".into()));
    reload(&host, &["tally_next", "worker", "report"]).unwrap();
}

#[test]
fn a_caller_that_a_start_waits_for_gets_in_and_its_work_is_kept() {
    let it = fixture(Host::new().with_drain_timeout(Duration::from_millis(300)));
    thread::scope(|scope| {
        let reloading = scope.spawn(|| reload(&it.host, &["tally_next", "waiter"]));
        it.wait_for_lingering();
        assert_eq!(it.counter.add(1), Ok(7));
        assert_fails(reloading.join().unwrap(), &["it gave up"]);
    });
    it.assert_serving(1, 7);
}
