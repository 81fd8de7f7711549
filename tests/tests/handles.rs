//! Objects, callbacks, opaque borrows, and a method's own error type.

use std::sync::{Arc, Mutex};

use muster::{Callback, ErrorKind, Import, Object};
use muster_host::Host;
use muster_test_plugins::Reporter;
use muster_test_plugins::store::{Cursor, Router, Store, StoreError};
use muster_test_plugins::world::{Frame, World};
use muster_tests::{assert_fails, host_with, load, reload, running};
use serde_json::json;

fn filled() -> (Host, Import<dyn Store>) {
    let host = host_with(&["store"]);
    let store = host.import::<dyn Store>().unwrap();
    for (key, value) in [("a", 1), ("b", 2), ("c", 3)] {
        store.put(key, value).unwrap();
    }
    (host, store)
}

#[test]
fn an_error_of_the_methods_own_type_is_wrapped_once() {
    let (host, store) = filled();
    host.set("store.limit", 3).unwrap();
    let error: muster::Error<StoreError> = store.put("d", 4).unwrap_err();
    assert_eq!(
        (error.kind(), error.returned()),
        (ErrorKind::Failed, Some(&StoreError::Full { limit: 3 }))
    );
    let text = "`test.storage.store.put` of module `store` failed: it is full at 3";
    assert_eq!(error.to_string(), text);
    assert_eq!(<muster::Error>::from(error).to_string(), text);

    assert_eq!(host.call("test.storage.store", "put", &[json!("a"), json!(9)]).unwrap(), None);
    let refused = host.call("test.storage.store", "put", &[json!("d"), json!(9)]);
    assert_fails(refused, &[r#"failed: {"Full":{"limit":3}}"#]);

    host.unload("store").unwrap();
    assert_eq!(store.put("d", 4).unwrap_err().into_returned().unwrap_err().kind(), ErrorKind::Gone);
}

#[test]
fn an_object_is_changed_lent_and_dropped_once() {
    let (host, store) = filled();
    let use_objects = || {
        let mut cursor = store.cursor().unwrap();
        assert_eq!(cursor.next(), Ok(Some(("a".into(), 1))));
        let rest = cursor.split().unwrap();
        let mut both = [cursor, rest];
        assert_eq!(store.left_in(&both), Ok(2));
        assert_eq!(store.usage().unwrap().0, 2);
        assert_eq!(both[1].next(), Ok(Some(("c".into(), 3))));
        assert_eq!(both[1].split().unwrap_err().kind(), ErrorKind::Panicked);
    };
    // The first round fills the library's caches.
    use_objects();
    let before = store.usage().unwrap();
    use_objects();
    let shown = host.call("test.storage.store", "cursor", &[]).unwrap();
    assert_eq!(shown, Some(json!("<Object<dyn Cursor>>")));
    assert_eq!(store.usage(), Ok((0, before.1)));
    assert_fails(
        host.call("test.storage.store", "listen", &[json!(1)]),
        &["cannot be written in JSON"],
    );
}

/// The store ends the process if a cursor is left when it stops.
#[test]
fn an_object_that_outlives_its_owner_is_stale() {
    let endings: [fn(Host) -> Option<Host>; 3] = [
        |host| reload(&host, &["store"]).map(|_| Some(host)).unwrap(),
        |host| host.unload("store").map(|()| Some(host)).unwrap(),
        |_| None,
    ];
    for end in endings {
        let (host, store) = filled();
        let mut cursors = vec![store.cursor().unwrap()];
        let part = cursors[0].split().unwrap();
        cursors.push(part);
        store.each_cursor(&mut |cursor| cursors.push(cursor)).unwrap();
        assert!(!cursors.iter().any(Object::is_stale));
        let _host = end(host);
        for mut cursor in cursors {
            assert!(Object::is_stale(&cursor));
            let error = cursor.next().unwrap_err();
            assert_eq!((error.kind(), error.module()), (ErrorKind::Stale, Some("store")));
        }
    }
}

#[test]
fn the_application_makes_objects_too() {
    struct Endless;
    impl Cursor for Endless {
        fn next(&mut self) -> Option<(String, u32)> {
            Some(Default::default())
        }
        fn left(&self) -> usize {
            1000
        }
        fn split(&mut self) -> Object<dyn Cursor> {
            Object::new(Self)
        }
        async fn extend(&mut self, _: &str) -> usize {
            1000
        }
    }
    let (_host, store) = filled();
    let mut own = Object::<dyn Cursor>::new(Endless);
    assert_eq!(store.left_in(&[own.split().unwrap(), store.cursor().unwrap(), own]), Ok(2003));
}

#[test]
fn a_borrowed_closure_runs_during_the_call() {
    let (_host, store) = filled();
    let mut seen = String::new();
    store.each(&mut |key, value| seen += &format!("{key}{value}")).unwrap();
    assert_eq!(seen, "a1b2c3");
    assert_eq!(store.fold(&|total, key, value| Ok(total + u32::from(key[0]) * value)), Ok(590));

    let failed = store.fold(&|_, _, _| Err("not today".into())).unwrap_err();
    assert!(
        failed.kind() == ErrorKind::Failed && failed.message().ends_with("not today"),
        "{failed}"
    );
    let panicked = store.each(&mut |_, _| panic!("in the closure")).unwrap_err();
    assert!(
        panicked.kind() == ErrorKind::Panicked && panicked.message().ends_with("in the closure")
    );
}

#[test]
fn a_callback_is_kept_and_dropped_by_its_holder() {
    let (_host, store) = filled();
    let heard = Arc::new(Mutex::new(Vec::new()));
    let theirs = heard.clone();
    let listener = move |key: &str, value: u32| {
        theirs.lock().unwrap().push(key.to_owned());
        value < 2
    };
    store.listen(Callback::new(listener)).unwrap();
    (1..4).for_each(|value| store.put(&value.to_string(), value).unwrap());
    assert_eq!(Arc::into_inner(heard).unwrap().into_inner().unwrap(), ["hello", "1", "2"]);
}

#[test]
fn a_modules_callback_works_during_its_start_and_is_stale_after_its_stop() {
    let host = host_with(&["store", "router"]);
    let (store, router) =
        (host.import::<dyn Store>().unwrap(), host.import::<dyn Router>().unwrap());
    store.put("first", 1).unwrap();
    assert_eq!(router.heard().unwrap(), ["hello", "first"]);

    reload(&host, &["router"]).unwrap();
    assert_eq!(store.listeners(), Ok(1));
    store.put("second", 2).unwrap();
    assert_eq!(router.heard().unwrap(), ["hello", "second"]);
    host.unload("router").unwrap();
    assert_eq!(store.listeners(), Ok(0));
}

#[test]
fn a_reload_waits_for_a_call_on_a_handle_and_lets_it_call_its_module() {
    let (host, store) = filled();
    let mut cursor = store.cursor().unwrap();
    let (entered, has_entered) = std::sync::mpsc::channel();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let visit = &mut |_: &str, _| {
                entered.send(()).unwrap();
                std::thread::sleep(std::time::Duration::from_millis(30));
                assert!(cursor.next().unwrap().is_some());
            };
            store.each(visit).unwrap();
        });
        has_entered.recv().unwrap();
        reload(&host, &["store"]).unwrap();
    });
    assert!(Object::is_stale(&cursor));
}

#[test]
fn an_opaque_type_is_lent_as_it_is() {
    let host = host_with(&["world", "world_driver"]);
    assert_eq!(host.import::<dyn Reporter>().unwrap().report("crab").unwrap(), "crab 1 of 2");
}

#[test]
fn an_opaque_type_is_refused_for_another_build_or_allocator() {
    #[muster::interface(name = "test.system", version = "1.0.0")]
    trait Lookalike {
        fn run(&self, #[opaque] world: &mut World, #[opaque] frame: &Frame<'_>, count: u32);
    }
    let host = host_with(&["world"]);
    assert_fails(
        host.import::<dyn Lookalike>(),
        &["`world: &mut World` of build", "one cargo command"],
    );

    let host = Host::new();
    assert_fails(load(&host, &["world_allocator"]), &["`World`", "#[global_allocator]"]);
    assert_eq!(running(&host), [""; 0]);
}
