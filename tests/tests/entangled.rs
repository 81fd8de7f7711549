//! Modules that wait for each other while they are reloaded or set.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Barrier};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use muster::{Context, Import, Param, Providers};
use muster_host::{Host, Settings, Sources};
use muster_tests::{assert_fails, folder_of, load_from, plugin, reload_from, running};

fn only(names: &'static [&str]) -> Sources {
    Sources::new().linked().filter(|module| names.contains(&&*module.name))
}

fn impatient_host_with(names: &'static [&str]) -> Host {
    let host = Host::new().with_drain_timeout(Duration::from_millis(200));
    load_from(&host, only(names)).unwrap();
    host
}

#[muster::interface(name = "test.count", version = "1.0.0")]
trait Count {
    fn add(&self, amount: u64) -> muster::Result<u64>;

    async fn add_later(&self, amount: u64) -> muster::Result<u64> {
        self.add(amount)
    }
}

#[muster::interface(name = "test.core", version = "1.0.0")]
trait Core {}

#[muster::module(name = "count", exports(Count))]
struct Counter {
    #[state]
    total: AtomicU64,
    #[import]
    _core: Option<Import<dyn Core>>,
}

impl Count for Counter {
    fn add(&self, amount: u64) -> muster::Result<u64> {
        Ok(self.total.fetch_add(amount, SeqCst) + amount)
    }
}

/// Wraps the interface that it exports.
#[muster::module(name = "double", exports(Count))]
struct Doubler {
    #[import]
    inner: Import<dyn Count>,
}

impl Count for Doubler {
    fn add(&self, amount: u64) -> muster::Result<u64> {
        self.inner.add(2 * amount)
    }
}

#[test]
fn a_module_that_wraps_an_interface_gets_the_other_provider() {
    let host = impatient_host_with(&["count", "double"]);
    assert_eq!(host.import_from::<dyn Count>("double").unwrap().add(2), Ok(4));
}

#[test]
fn one_filtered_set_mixes_linked_modules_a_file_and_a_folder() {
    let (host, folder) = (Host::new(), folder_of(&["journal", "store"]));
    let set = only(&["count", "tally", "journal"]).path(plugin("tally")).path(folder.path());
    assert_eq!(load_from(&host, set).unwrap().started, ["count", "journal", "tally"]);
}

#[muster::module(name = "gatherer", exports(Core), start = Self::start, stop = Self::stop)]
struct Gatherer {
    #[import]
    counts: Providers<dyn Count>,
    is_done: Arc<AtomicBool>,
    worker: Option<JoinHandle<()>>,
}

impl Core for Gatherer {}

impl Gatherer {
    fn start(&mut self, _: &Context) -> muster::Result<()> {
        let (counts, is_done) = (self.counts.clone(), self.is_done.clone());
        self.worker = Some(thread::spawn(move || {
            while !is_done.load(SeqCst) {
                counts.all().iter().for_each(|count| drop(count.add(1)));
            }
        }));
        Ok(())
    }

    fn stop(&mut self) {
        // Time for the worker to meet the closed gate.
        thread::sleep(Duration::from_millis(20));
        self.is_done.store(true, SeqCst);
        self.worker.take().unwrap().join().unwrap();
    }
}

#[test]
fn a_gatherer_that_joins_its_worker_reloads_with_a_plugin_that_depends_on_it() {
    let host = impatient_host_with(&["count", "gatherer"]);
    assert_eq!(running(&host), ["gatherer", "count"]);
    assert_eq!(
        reload_from(&host, only(&["count", "gatherer"])).unwrap().reloaded,
        ["gatherer", "count"]
    );
}

#[test]
fn a_gatherer_stops_before_a_provider_that_came_later() {
    let host = impatient_host_with(&["gatherer"]);
    host.provide::<dyn Count>(Arc::new(Counter { total: 0.into(), _core: None })).unwrap();
    assert_eq!(running(&host), ["test.count", "gatherer"]);
}

/// Each test has a barrier of its own. The module waits at it twice as it starts, and then fails.
static BARRIERS: [Barrier; 2] = [Barrier::new(2), Barrier::new(2)];

#[muster::module(name = "saboteur", start = Self::start)]
struct Saboteur {
    #[param]
    barrier: Param<usize>,
}

impl Saboteur {
    fn start(&mut self, _: &Context) -> muster::Result<()> {
        (0..2).for_each(|_| _ = BARRIERS[self.barrier.get()].wait());
        Err("on purpose".into())
    }
}

/// Runs `work` while `count` is on trial and `double` has been added, and then has the set fail.
fn during_a_trial(host: &Host, barrier: usize, work: impl FnOnce()) {
    let set = only(&["count", "double", "saboteur"])
        .settings(Settings::new().set("saboteur.barrier", barrier));
    thread::scope(|scope| {
        let reload = scope.spawn(|| reload_from(host, set));
        BARRIERS[barrier].wait();
        work();
        BARRIERS[barrier].wait();
        assert_fails(reload.join().unwrap(), &["on purpose"]);
    });
}

#[test]
fn an_async_caller_that_a_start_waits_for_gets_in() {
    let (host, runtime) =
        (impatient_host_with(&["count"]), tokio::runtime::Runtime::new().unwrap());
    let count = host.import::<dyn Count>().unwrap();
    during_a_trial(&host, 0, || assert_eq!(runtime.block_on(count.add_later(5)), Ok(5)));
    assert_eq!(count.add(0), Ok(5));
}

#[test]
fn work_that_came_through_an_added_module_outlasts_a_rollback() {
    let host = impatient_host_with(&["count"]);
    during_a_trial(&host, 1, || {
        assert_eq!(host.import_from::<dyn Count>("double").unwrap().add(5), Ok(10))
    });
    assert_eq!(host.import::<dyn Count>().unwrap().add(0), Ok(10));
}

static BOTH_IN_HOOKS: Barrier = Barrier::new(2);

#[muster::module(name = "mirror", start = Self::start)]
struct Mirror {
    #[param(on_change = Self::mirror)]
    level: Param<u8>,
    context: Option<Context>,
}

impl Mirror {
    fn start(&mut self, context: &Context) -> muster::Result<()> {
        self.context = Some(context.clone());
        Ok(())
    }

    fn mirror(&self, level: u8) -> muster::Result<()> {
        let context = self.context.as_ref().unwrap();
        if level == 1 && self.level.get() != 1 {
            BOTH_IN_HOOKS.wait();
            context.set(if context.name() == "left" { "right.level" } else { "left.level" }, 2)?;
        }
        Ok(())
    }
}

#[test]
fn two_hooks_that_set_each_others_parameters_end() {
    let (host, settings) =
        (Host::new(), Settings::new().instance("left", "mirror").instance("right", "mirror"));
    load_from(&host, only(&["mirror"]).settings(settings)).unwrap();
    let outcomes = thread::scope(|scope| {
        let other = scope.spawn(|| host.set("left.level", 1));
        [host.set("right.level", 1), other.join().unwrap()]
    });
    assert_fails(Result::<Vec<_>, _>::from_iter(outcomes), &["has been running for too long"]);
}
