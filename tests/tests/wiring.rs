//! Kinds of import, instances, the application's services, and exports that are built at start.

use std::fs;
use std::sync::{Arc, Mutex};

use muster::{ErrorKind, Import};
use muster_host::{Event, Host, Settings};
use muster_test_plugins::store::{Router, Store};
use muster_test_plugins::{Counter, Journal, Reporter};
use muster_tests::{
    assert_fails, folder_of, host_with, load, load_from, reload, reload_from, running, sources,
};

fn two_stores() -> Settings {
    Settings::new().instance("hot", "store").instance("cold", "store").set("cold.label", "icy")
}

fn with_router(settings: Settings) -> Host {
    let host = Host::new();
    load_from(&host, sources(&["router", "store"]).settings(settings)).unwrap();
    host
}

fn stores_of(router: &Import<dyn Router>) -> Vec<String> {
    router.providers().unwrap().2
}

#[test]
fn instances_have_their_own_names_settings_and_state_and_reload_together() {
    let host = Host::new();
    load_from(&host, sources(&["store"]).settings(two_stores())).unwrap();
    assert_fails(
        host.import::<dyn Store>(),
        &["more than one provider", "`cold`", "`hot`", "by name"],
    );
    assert_fails(host.import_from::<dyn Store>("hott"), &["did you mean `hot`?"]);
    let [cold, hot] = host.providers::<dyn Store>().unwrap().try_into().unwrap();
    hot.put("key", 1).unwrap();

    assert_eq!(reload(&host, &["store"]).unwrap().reloaded, ["cold", "hot"]);
    assert_eq!(
        [cold.about().unwrap(), hot.about().unwrap()],
        ["cold icy 8 0.5 0 []", "hot plain 8 0.5 0 []"]
    );
    assert_eq!([&cold, &hot].map(|store| store.cursor().unwrap().left().unwrap()), [0, 1]);

    assert_fails(load(&host, &["store"]), &["`store`", "is loaded already; reload it"]);
    let third =
        host.configure(Settings::new().instance("warm", "store").set("warm.limit", 2)).unwrap();
    assert_eq!(third.started, ["warm"]);
    let about = host.call("test.storage.store@warm", "about", &[]).unwrap().unwrap();
    assert_eq!(about, "warm plain 2 0.5 0 []");
}

#[test]
fn a_provider_is_chosen_by_name_and_kept() {
    let host = Host::new();
    let both = || sources(&["router", "store"]).settings(two_stores());
    assert_fails(load_from(&host, both()), &["`router`", "more than one provider"]);
    let choose = |name| Settings::new().set("router.primary", name);
    assert_fails(
        load_from(&host, both().settings(choose("absent"))),
        &["from `absent`, but no module"],
    );

    load_from(&host, both().settings(choose("hot"))).unwrap();
    let router = host.import::<dyn Router>().unwrap();
    reload(&host, &["router"]).unwrap();
    assert_eq!(router.providers().unwrap().0, "hot");
    assert_fails(host.configure(choose("cold")), &["`primary` cannot get another provider"]);
    reload_from(&host, sources(&["router"]).settings(choose("cold"))).unwrap();
    assert_eq!(router.providers().unwrap().0, "cold");
    host.unload("hot").unwrap();
}

#[test]
fn many_providers_are_followed_and_a_second_one_upsets_nobody() {
    let host = host_with(&["router", "store"]);
    let router = host.import::<dyn Router>().unwrap();
    assert_eq!(stores_of(&router), ["store"]);
    host.configure(Settings::new().instance("extra", "store")).unwrap();
    assert_eq!(stores_of(&router), ["extra", "store"]);
    router.put_in("extra", "key").unwrap();

    reload(&host, &["router", "store"]).unwrap();
    assert_eq!(router.providers().unwrap().0, "store");
    host.unload("extra").unwrap();
    assert_eq!(stores_of(&router), ["store"]);
    assert_fails(router.put_in("extra", "key"), &["no such store"]);
}

#[test]
fn an_optional_import_is_decided_at_each_start() {
    let host = host_with(&["router", "store"]);
    let router = host.import::<dyn Router>().unwrap();
    load(&host, &["journal"]).unwrap();
    assert_eq!(router.providers().unwrap().1, None);
    reload(&host, &["router"]).unwrap();
    assert_eq!(router.providers().unwrap().1.unwrap(), "journal");
    assert_eq!(running(&host), ["store", "journal", "router"]);
    assert_fails(host.unload("journal"), &["imported by `router`"]);
}

#[test]
fn an_import_at_run_time_is_a_dependency_until_it_is_dropped() {
    let host = with_router(two_stores().set("router.primary", "hot"));
    let (router, events) = (host.import::<dyn Router>().unwrap(), host.events());
    router.attach("cold").unwrap();
    assert_eq!(host.status("router").unwrap().providers, ["cold", "hot"]);
    router.detach().unwrap();
    let [importer, provider] = ["router", "cold"].map(String::from);
    let imported = Event::Imported { importer: importer.clone(), provider: provider.clone() };
    assert_eq!(
        Vec::from_iter(events.try_iter()),
        [imported, Event::ImportDropped { importer, provider }]
    );

    router.attach("cold").unwrap();
    assert_fails(host.unload("cold"), &["imported by `router`"]);
    reload(&host, &["router"]).unwrap();
    host.unload("cold").unwrap();
    assert_fails(router.attach("cold"), &["from `cold`, but no module"]);
}

#[test]
fn an_import_at_run_time_cannot_close_a_circle_and_decides_the_stop_order() {
    let host = with_router(
        ["a", "b", "c"].iter().fold(Settings::new(), |all, it| all.instance(it, "router")),
    );
    let [a, b, c] = host.providers::<dyn Router>().unwrap().try_into().unwrap();
    a.attach("b").unwrap();
    b.attach("c").unwrap();
    assert_fails(c.attach("a"), &["`c` cannot import from `a`, which depends on it"]);
    assert_eq!(host.unload_with_dependents("store").unwrap(), ["a", "b", "c", "store"]);
}

#[derive(Default)]
struct Notebook(Mutex<Vec<String>>);

impl Journal for Notebook {
    fn note(&self, event: &str) -> muster::Result<()> {
        self.0.lock()?.push(event.into());
        Ok(())
    }

    fn sabotage(&self, _: &str) {}

    fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

#[test]
fn the_application_provides_a_live_value() {
    let (host, notebook) = (Host::new(), Arc::new(Notebook::default()));
    host.provide::<dyn Journal>(notebook.clone()).unwrap();
    assert_fails(
        host.provide::<dyn Journal>(notebook.clone()),
        &["`test.journal` (the application) is loaded already"],
    );
    assert_eq!(muster_host::check(sources(&["tally"])).errors.len(), 1);
    assert_eq!(muster_host::check(sources(&["tally"]).provided("test.journal")).errors.len(), 0);
    load(&host, &["tally"]).unwrap();
    assert_eq!(notebook.take(), ["start tally 1", "started tally 1"]);
    assert_eq!(host.import::<dyn Counter>().unwrap().add(2), Ok(2));

    let journal = host.import::<dyn Journal>().unwrap();
    assert_eq!(host.unload_with_dependents("test.journal").unwrap(), ["tally", "test.journal"]);
    assert_eq!(journal.take().unwrap_err().kind(), ErrorKind::Gone);
    assert_eq!(Arc::strong_count(&notebook), 1);
}

#[test]
fn an_export_is_built_at_start_from_a_resource_beside_the_library() {
    let (host, folder) = (Host::new(), folder_of(&["chooser"]));
    assert_fails(
        load_from(&host, folder.path()),
        &["`chooser`", "greeting.txt`, which is not there"],
    );
    assert_eq!(muster_host::check(folder.path()).errors.len(), 1);
    fs::create_dir(folder.path().join("words")).unwrap();
    fs::write(folder.path().join("words/greeting.txt"), "hello").unwrap();
    load_from(&host, folder.path()).unwrap();
    let reporter = host.import::<dyn Reporter>().unwrap();
    assert_eq!(reporter.report("you").unwrap(), "hello you");

    let styled = |style| {
        muster_host::Sources::from(folder.path())
            .settings(Settings::new().set("chooser.style", style))
    };
    assert_fails(
        reload_from(&host, styled("mute")),
        &["`reporter` is empty; call `self.reporter.set(..)`"],
    );
    assert_eq!(reporter.report("you").unwrap(), "hello you");
    reload_from(&host, styled("shouting")).unwrap();
    assert_eq!(reporter.report("you").unwrap(), "YOU");
}
