//! Filters, skipping, the ways to unload, and what the application is told.

use std::fs;

use muster_host::{Event, Host, Settings, Sources};
use muster_test_commands::COMMANDS;
use muster_test_plugins::store::Store;
use muster_test_plugins::{Counter, Journal};
use muster_tests::{
    assert_fails, file_name, folder_of, host_with, load, load_from, reload, reload_from,
};
use muster_tests::{running, sources};

#[test]
fn a_filter_keeps_libraries_from_being_opened() {
    let (host, folder) =
        (Host::new(), folder_of(&["journal", "store", "commands_clash", "talker"]));
    let wanted = Sources::from(folder.path())
        .filter(|module| module.name != "clash")
        .filter(|module| !module.exports.iter().any(|export| export.is_in("test.storage")))
        .filter(|module| module.name != "mumbler")
        .settings(Settings::new().set("store.limit", 3));
    assert_eq!(muster_host::describe(wanted.clone()).unwrap().len(), 2);
    assert_eq!(load_from(&host, wanted).unwrap().started, ["journal", "talker"]);
}

#[test]
fn on_request_what_fails_is_skipped_with_its_reason() {
    let host = host_with(&["journal"]);
    let folder =
        folder_of(&["tally", "report", "circle", "store", "router", "chooser", "world_allocator"]);
    fs::write(folder.path().join(file_name("cut")), "").unwrap();
    host.import::<dyn Journal>().unwrap().sabotage("start tally 1").unwrap();
    assert_fails(load_from(&host, folder.path()), &["it is empty"]);
    assert_eq!(running(&host), ["journal"]);

    let events = host.events();
    let loaded = load_from(&host, Sources::from(folder.path()).skip_failures()).unwrap();
    assert_eq!(loaded.started, ["store", "router"]);
    let reasons: Vec<_> = loaded.skipped.iter().map(ToString::to_string).collect();
    let expected = [
        "it is empty",
        "in a circle",
        "greeting.txt",
        "is left out, since it imports from `hen`",
        "wrong allocator",
        "sabotaged `start tally 1`",
        "`report` is left out, since it imports from `tally`",
    ];
    assert_eq!(reasons.len(), expected.len(), "{reasons:#?}");
    for part in expected {
        assert!(reasons.iter().any(|reason| reason.contains(part)), "{part}: {reasons:#?}");
    }
    let told = events
        .try_iter()
        .filter_map(|event| if let Event::Skipped(why) = event { Some(why) } else { None });
    assert_eq!(Vec::from_iter(told), reasons);
    assert_eq!(running(&host), ["journal", "store", "router"]);
}

#[test]
fn a_replacement_that_fails_is_never_skipped() {
    let host = host_with(&["journal", "tally", "store"]);
    host.import::<dyn Journal>().unwrap().sabotage("start tally 2").unwrap();
    let set = || sources(&["tally_next", "store", "circle"]).skip_failures();
    assert_fails(reload_from(&host, set()), &["sabotaged"]);
    assert_eq!(host.import::<dyn Counter>().unwrap().edition(), Ok(1));
    let loaded = reload_from(&host, set()).unwrap();
    assert_eq!((loaded.reloaded, loaded.skipped.len()), (vec!["tally".into(), "store".into()], 2));
}

#[test]
fn unloading_cascades_on_request() {
    let host = host_with(&["journal", "tally", "report", "store"]);
    assert_eq!(host.unload_with_dependents("tally").unwrap(), ["report", "tally"]);
    assert_eq!(running(&host), ["journal", "store"]);
}

#[test]
fn a_deferred_module_goes_with_its_last_importer() {
    let host = host_with(&["journal", "tally", "report"]);
    let journal = host.import::<dyn Journal>().unwrap();
    host.defer_unload("tally").unwrap();
    host.defer_unload("journal").unwrap();
    assert!(host.status("tally").unwrap().is_deferred);
    assert_eq!(running(&host), ["journal", "tally", "report"]);
    host.unload("report").unwrap();
    assert_eq!(running(&host), ["journal"]);
    drop(journal);
    assert_eq!(host.unload_deferred().unwrap(), ["journal"]);
}

#[test]
fn pruning_unloads_the_providers_that_nothing_uses() {
    let host = host_with(&["journal", "tally", "report", "store", "commands"]);
    let journal = host.import::<dyn Journal>().unwrap();
    let cursor = host.import::<dyn Store>().unwrap().cursor().unwrap();
    assert_eq!(host.prune().unwrap(), ["report", "tally"]);
    drop((journal, cursor));
    assert_eq!(host.prune().unwrap(), ["store", "journal"]);
    assert_eq!(running(&host), ["commands"]);
}

#[test]
fn queries_and_events_tell_all_of_it() {
    let host = Host::new();
    let events = host.events();
    load(&host, &["tally", "journal", "store"]).unwrap();
    let status = host.status("journal").unwrap();
    assert_eq!(
        (status.dependents, status.providers, status.has_failed),
        (vec!["tally".into()], vec![], false)
    );
    let exports =
        |namespace| Vec::from_iter(host.exports(namespace).into_iter().map(|(module, _)| module));
    assert_eq!(exports("test"), ["journal", "tally", "store"]);
    assert_eq!(exports("test.storage"), ["store"]);

    host.set("tally.step", 2).unwrap();
    reload(&host, &["store"]).unwrap();
    host.defer_unload("store").unwrap();
    let journal = host.import::<dyn Journal>().unwrap();
    ["start tally 2", "start tally 1"].iter().for_each(|event| journal.sabotage(event).unwrap());
    let refusal = reload(&host, &["tally_next"]).unwrap_err().to_string();
    assert!(host.status("tally").unwrap().has_failed);
    drop(host);
    let expected = [
        Event::Started("journal".into()),
        Event::Started("tally".into()),
        Event::Started("store".into()),
        Event::ParamSet("tally.step".into()),
        Event::Reloaded("store".into()),
        Event::UnloadDeferred("store".into()),
        Event::Unloaded("store".into()),
        Event::Failed("tally".into()),
        Event::Refused(refusal),
        Event::Unloaded("tally".into()),
        Event::Unloaded("journal".into()),
    ];
    assert_eq!(Vec::from_iter(events), expected);
}

#[muster::register(COMMANDS)]
extern "C" fn own(_: u32) -> u32 {
    0
}

fn commands(host: &Host) -> Vec<String> {
    let all = host.collection(&COMMANDS).unwrap();
    let keys = all.entries().iter().map(|entry| entry.key().unwrap());
    keys.map(|key| format!("{key} {}", all.get(key).unwrap()(1))).collect()
}

#[test]
fn a_named_collection_follows_load_reload_and_unload() {
    let host = Host::new();
    assert_eq!(commands(&host), ["own 0", "same 1"]);
    load(&host, &["commands", "journal"]).unwrap();
    assert_eq!(commands(&host), ["double 2", "many 10", "own 0", "same 1"]);
    let earlier = host.collection(&COMMANDS).unwrap();
    reload(&host, &["commands_next"]).unwrap();
    assert_eq!(commands(&host), ["many 100", "own 0", "same 1", "triple 3"]);
    host.unload("commands").unwrap();
    assert_eq!(commands(&host), ["own 0", "same 1"]);
    assert_eq!(earlier.get("many").unwrap()(2), 20);
}

#[test]
fn entries_that_clash_or_do_not_fit_are_refused_before_their_library_is_opened() {
    #[muster::collection]
    static PRIVATE: muster::List<u8>;

    let host = host_with(&["commands"]);
    let clash = ["\"many\" is in `test.commands`", "commands.rs:3", "commands_clash.rs:3"];
    assert_fails(load(&host, &["commands_clash"]), &clash);
    assert_fails(load(&host, &["commands_misfit"]), &["`half`", "another type"]);
    assert_eq!(commands(&host), ["double 2", "many 10", "own 0", "same 1"]);
    assert_fails(
        Err::<(), _>(&muster_host::check(sources(&["commands", "commands_clash"])).errors[0]),
        &clash[..1],
    );
    assert_fails(host.collection(&PRIVATE), &["`PRIVATE` has no name"]);
}
