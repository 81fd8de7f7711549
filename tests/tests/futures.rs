//! Async methods, under tokio and polled by hand.

use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Waker};
use std::time::Duration;

use muster::{ErrorKind, Import};
use muster_host::Host;
use muster_test_plugins::store::Store;
use muster_tests::{assert_fails, host_with, load, reload};
use serde_json::json;
use tokio::task::{spawn, spawn_blocking, yield_now};

fn store() -> (Arc<Host>, Import<dyn Store>) {
    let host = host_with(&["store"]);
    let store = host.import().unwrap();
    (Arc::new(host), store)
}

#[track_caller]
fn begin(future: Pin<&mut impl Future>) {
    assert!(future.poll(&mut Context::from_waker(Waker::noop())).is_pending());
}

async fn until_pending(store: &Import<dyn Store>, count: usize) {
    while store.usage().unwrap().0 != count {
        yield_now().await;
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn many_tasks_wait_and_are_woken() {
    let (_host, store) = store();
    let wait = |key: &'static str| {
        let store = store.clone();
        spawn(async move { store.wait_for(key).await })
    };
    let tasks: Vec<_> = ["even", "odd"].into_iter().cycle().take(100).map(wait).collect();
    until_pending(&store, 100).await;
    store.put("odd", 1).unwrap();
    store.put("even", 2).unwrap();
    for (task, expected) in tasks.into_iter().zip([2, 1].into_iter().cycle()) {
        assert_eq!(task.await.unwrap(), Ok(expected));
    }
    assert_eq!(store.wait_for("odd").await, Ok(1));
    assert_eq!(store.usage().unwrap().0, 0);
}

#[tokio::test]
async fn a_panic_is_an_error_and_dropping_a_call_cancels_it() {
    let (_host, store) = store();
    let (error, ()) = tokio::join!(store.wait_for("none"), async { store.put("none", 0).unwrap() });
    assert_fails(
        error,
        &["`test.storage.store.wait_for` of module `store` panicked: `none` is zero"],
    );

    assert!(tokio::time::timeout(Duration::from_millis(5), store.wait_for("never")).await.is_err());
    assert_eq!(store.usage().unwrap().0, 0);
}

#[tokio::test]
async fn an_object_has_async_methods() {
    let (_host, store) = store();
    let mut cursor = store.cursor().unwrap();
    let (length, ()) = tokio::join!(cursor.extend("late"), async { store.put("late", 5).unwrap() });
    assert_eq!((length, cursor.next()), (Ok(1), Ok(Some(("late".into(), 5)))));
}

#[tokio::test]
async fn unloading_wakes_a_pending_call_as_stale() {
    let (host, store) = store();
    let theirs = store.clone();
    let task = spawn(async move { theirs.wait_for("never").await });
    until_pending(&store, 1).await;
    host.unload("store").unwrap();
    assert_eq!(task.await.unwrap().unwrap_err().kind(), ErrorKind::Stale);
}

/// On one thread, so that any call that blocked would keep the pending one from ending.
#[tokio::test]
async fn a_reload_lets_pending_calls_end_and_holds_new_ones_back() {
    let (host, store) = store();
    store.put("there", 1).unwrap();
    let theirs = store.clone();
    let pending = spawn(async move { theirs.wait_for("late").await });
    until_pending(&store, 1).await;

    let reloading = spawn_blocking({
        let host = host.clone();
        move || reload(&host, &["store"])
    });
    let held_back = loop {
        let mut call = Box::pin(store.wait_for("there"));
        if call.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending() {
            break call;
        }
        yield_now().await;
    };
    store.put("late", 2).unwrap();
    assert_eq!((held_back.await, pending.await.unwrap()), (Ok(1), Ok(2)));
    reloading.await.unwrap().unwrap();
}

#[tokio::test]
async fn a_call_that_stays_pending_is_named_and_goes_on() {
    let host = Host::new().with_drain_timeout(Duration::from_millis(20));
    load(&host, &["store"]).unwrap();
    let store = host.import::<dyn Store>().unwrap();
    let mut call = pin!(store.wait_for("late"));
    begin(call.as_mut());
    assert_fails(
        reload(&host, &["store"]),
        &["`store`", "`test.storage.store.wait_for` is pending"],
    );
    store.put("late", 3).unwrap();
    assert_eq!(call.await, Ok(3));
}

/// The store ends the process if a future is left when it stops.
#[test]
fn a_leaked_future_keeps_no_borrow_and_is_dropped_with_its_owner() {
    let (host, store) = store();
    let (key, mut cursor) = (String::from("never"), store.cursor().unwrap());
    let mut of_store = Box::pin(store.wait_for(&key));
    let mut of_cursor = Box::pin(cursor.extend(&key));
    begin(of_store.as_mut());
    begin(of_cursor.as_mut());
    std::mem::forget((of_store, of_cursor));
    drop(key);
    assert_fails(cursor.next(), &["was leaked"]);
    assert_fails(cursor.left(), &["was leaked"]);
    assert_fails(store.left_in(&[cursor]), &["was leaked"]);
    assert_eq!(store.usage().unwrap().0, 2);
    host.unload("store").unwrap();
}

#[test]
fn a_call_by_name_waits_for_the_value() {
    let (host, store) = store();
    std::thread::scope(|scope| {
        let call = scope.spawn(|| host.call("test.storage.store", "wait_for", &[json!("late")]));
        while store.usage().unwrap().0 == 0 {
            std::thread::yield_now();
        }
        store.put("late", 4).unwrap();
        assert_eq!(call.join().unwrap().unwrap(), Some(json!(4)));
    });
}
