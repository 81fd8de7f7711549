//! Callers that were built against other versions of an interface than its provider.

use muster::{Callback, ErrorKind, Object};
use muster_test_plugins::store::StoreError;
use muster_tests::{assert_fails, host_with};

#[muster::object]
trait Cursor {
    fn added(&self) -> u8;

    fn count(&mut self) -> usize {
        std::iter::from_fn(|| self.next()).count()
    }

    fn left(&self) -> usize {
        unreachable!("the provider has this one")
    }

    fn next(&mut self) -> Option<(String, u32)>;
}

/// It has methods in another order, lacks some, and has new ones.
#[muster::interface(name = "test.storage.store", version = "1.0.0")]
trait Store {
    fn cursor(&self) -> Object<dyn Cursor>;
    fn added(&self) -> u8;
    async fn wait_for(&self, key: &str) -> u32;

    fn put_all(&self, keys: &[String]) -> Result<(), StoreError> {
        keys.iter().try_for_each(|key| self.put(key, 7))
    }

    async fn sum(&self, first: &str, second: &str) -> u32 {
        self.wait_for(first).await + self.wait_for(second).await
    }

    fn twice_added(&self) -> u8 {
        self.added() * 2
    }

    fn put(&self, name: &str, value: u32) -> Result<(), StoreError>;
}

#[tokio::test]
async fn a_default_body_stands_in_for_a_method_that_the_provider_lacks() {
    let host = host_with(&["store"]);
    let store = host.import::<dyn Store>().unwrap();
    store.put_all(&["a".into(), "b".into()]).unwrap();
    assert_eq!(store.sum("a", "b").await, Ok(14));

    host.set("store.limit", 2).unwrap();
    assert_eq!(
        store.put_all(&["c".into()]).unwrap_err().returned(),
        Some(&StoreError::Full { limit: 2 })
    );
    assert_eq!(store.twice_added().unwrap_err().kind(), ErrorKind::Missing);
    store.put("b", 0).unwrap();
    assert_fails(store.sum("a", "b").await, &["wait_for` of module `store` panicked"]);
}

#[test]
fn an_objects_methods_evolve_as_an_interfaces_do() {
    let host = host_with(&["store"]);
    let store = host.import::<dyn Store>().unwrap();
    store.put("a", 1).unwrap();
    let mut cursor = store.cursor().unwrap();
    assert_eq!(cursor.added().unwrap_err().kind(), ErrorKind::Missing);
    assert_eq!((cursor.left(), cursor.count(), cursor.left()), (Ok(1), Ok(1), Ok(0)));
}

/// The relay knows none of the object's methods, so it agrees with both of its neighbours.
#[test]
fn an_object_that_was_passed_on_is_checked_against_its_maker() {
    #[muster::object]
    trait Blank {}
    #[muster::interface(name = "test.storage.store", version = "1.0.0")]
    trait Source {
        fn cursor(&self) -> Object<dyn Blank>;
    }
    #[muster::interface(name = "test.relay", version = "1.0.0")]
    trait Relay {
        fn cursor(&self) -> muster::Result<Object<dyn Blank>>;
    }
    impl Relay for muster::Import<dyn Source> {
        fn cursor(&self) -> muster::Result<Object<dyn Blank>> {
            (**self).cursor()
        }
    }
    #[muster::interface(name = "test.relay", version = "1.0.0")]
    trait Fitting {
        fn cursor(&self) -> Object<dyn Cursor>;
    }
    #[muster::object]
    trait Retyped {
        fn left(&self) -> String;
    }
    #[muster::interface(name = "test.relay", version = "1.0.0")]
    trait Unfitting {
        fn cursor(&self) -> Object<dyn Retyped>;
    }

    let host = host_with(&["store"]);
    host.provide::<dyn Relay>(std::sync::Arc::new(host.import::<dyn Source>().unwrap())).unwrap();
    let fitting = host.import::<dyn Fitting>().unwrap().cursor().unwrap();
    let unfitting = host.import::<dyn Unfitting>().unwrap().cursor().unwrap();
    assert_eq!((fitting.left(), unfitting.left().unwrap_err().kind()), (Ok(0), ErrorKind::Missing));
    host.unload("test.relay").unwrap();
    assert_eq!(fitting.left(), Ok(0));
}

macro_rules! refused {
    ($host:ident, $parts:expr, $(object { $($object:tt)* })? => $($method:tt)*) => {{
        $(#[muster::object] trait Rows { $($object)* })?
        #[muster::interface(name = "test.storage.store", version = "1.0.0")]
        trait Changed {
            $($method)*
        }
        let error = $host.import::<dyn Changed>().unwrap_err().to_string();
        assert!(error.len() < 500 && !error.contains('\n'), "{error}");
        assert_fails(Err::<(), _>(error), &$parts);
    }};
}

#[test]
fn a_change_is_refused_with_its_path_and_both_sides() {
    let host = host_with(&["store"]);
    refused!(
        host,
        ["method `cursor`, type `Rows`, method `next`", "Option<(String, u64)>`", "Option<(String, u32)>`"],
        object { fn next(&mut self) -> Option<(String, u64)>; } => fn cursor(&self) -> Object<dyn Rows>;
    );
    refused!(
        host,
        ["has `next() ->", "has `next(&mut self) ->"],
        object { fn next(&self) -> Option<(String, u32)>; } => fn cursor(&self) -> Object<dyn Rows>;
    );
    refused!(host, ["has `wait_for(key: &str)", "has `async wait_for("], => fn wait_for(&self, key: &str) -> u32;);
    refused!(
        host,
        ["Callback<dyn Fn(&str) -> bool>", "Callback<dyn Fn(&str, u32) -> bool>"],
        => fn listen(&self, listener: Callback<dyn Fn(&str) -> bool>);
    );
    refused!(host, ["&dyn Fn(&str, u32)", "&mut dyn FnMut(&str, u32)"], => fn each(&self, visit: &dyn Fn(&str, u32)););
    refused!(host, ["Result<(), String>", "Result<(), StoreError>"], => fn put(&self, key: &str, value: u32) -> Result<(), String>;);
}
