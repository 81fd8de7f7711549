//! A store in memory, with an allocator of its own.

use std::collections::BTreeMap;
use std::future::poll_fn;
use std::sync::{Arc, Mutex};
use std::task::{Poll, Waker};

use muster::{Context, Object, Param};
use muster_test_plugins::allocator::{Checking, allocated};
use muster_test_plugins::store::{Cursor, Listener, Step, Store, StoreError};

#[global_allocator]
static ALLOCATOR: Checking = Checking;

#[muster::module(name = "store", exports(Store), start = Self::start, stop = Self::stop)]
struct Memory {
    #[param(default = 8, range = 1..=100, on_change = Self::limit_changes)]
    limit: Param<u32>,
    #[param(default = "plain")]
    label: Param<String>,
    #[param(default = 0.5, range = ..=1.0, write = dependents)]
    ratio: Param<f32>,
    #[param(range = -5.., access = private)]
    secret: Param<i8>,
    #[state]
    entries: Arc<Mutex<BTreeMap<String, u32>>>,
    name: String,
    agreed: Mutex<Vec<u32>>,
    listeners: Mutex<Vec<Listener>>,
    /// Each cursor and each future has a reference.
    waiting: Arc<Mutex<Vec<Waker>>>,
}

impl Memory {
    fn start(&mut self, context: &Context) -> muster::Result<()> {
        self.name = context.name().into();
        if self.label.get() == "broken" { Err("its label says so".into()) } else { Ok(()) }
    }

    fn stop(&mut self) {
        if Arc::strong_count(&self.waiting) > 1 {
            eprintln!("a cursor or a future has outlived its store");
            std::process::abort();
        }
    }

    fn limit_changes(&self, limit: u32) -> muster::Result<()> {
        if (limit as usize) < self.entries.lock()?.len() {
            return Err("it holds more than that".into());
        }
        self.agreed.lock()?.push(limit);
        Ok(())
    }

    fn rows(&self, rows: Vec<(String, u32)>) -> Rows {
        Rows { rows, entries: self.entries.clone(), waiting: self.waiting.clone() }
    }
}

struct Rows {
    rows: Vec<(String, u32)>,
    entries: Arc<Mutex<BTreeMap<String, u32>>>,
    waiting: Arc<Mutex<Vec<Waker>>>,
}

impl Rows {
    async fn value_of(&self, key: &str) -> u32 {
        let look = poll_fn(|context| {
            let entries = self.entries.lock().unwrap();
            let Some(&value) = entries.get(key) else {
                self.waiting.lock().unwrap().push(context.waker().clone());
                return Poll::Pending;
            };
            Poll::Ready(value)
        });
        look.await
    }
}

impl Cursor for Rows {
    fn next(&mut self) -> Option<(String, u32)> {
        (!self.rows.is_empty()).then(|| self.rows.remove(0))
    }

    fn left(&self) -> usize {
        self.rows.len()
    }

    fn split(&mut self) -> Object<dyn Cursor> {
        let (entries, waiting) = (self.entries.clone(), self.waiting.clone());
        Object::new(Self { rows: self.rows.split_off(1), entries, waiting })
    }

    async fn extend(&mut self, key: &str) -> usize {
        let value = self.value_of(key).await;
        self.rows.push((key.into(), value));
        self.rows.len()
    }
}

impl Store for Memory {
    fn put(&self, key: &str, value: u32) -> Result<(), StoreError> {
        let (mut entries, limit) = (self.entries.lock().unwrap(), self.limit.get());
        if entries.len() >= limit as usize && !entries.contains_key(key) {
            return Err(StoreError::Full { limit });
        }
        entries.insert(key.into(), value);
        drop(entries);
        std::mem::take(&mut *self.waiting.lock().unwrap()).into_iter().for_each(Waker::wake);
        self.listeners.lock().unwrap().retain(|listener| listener.call(key, value) == Ok(true));
        Ok(())
    }

    fn cursor(&self) -> Object<dyn Cursor> {
        Object::new(self.rows(self.entries.lock().unwrap().clone().into_iter().collect()))
    }

    fn left_in(&self, cursors: &[Object<dyn Cursor>]) -> muster::Result<usize> {
        cursors.iter().map(|cursor| cursor.left()).sum()
    }

    fn listen(&self, listener: Listener) {
        std::thread::scope(|scope| drop(scope.spawn(|| listener.call("hello", 0).unwrap())));
        self.listeners.lock().unwrap().push(listener);
    }

    fn listeners(&self) -> usize {
        self.listeners.lock().unwrap().iter().filter(|listener| !listener.is_stale()).count()
    }

    fn each(&self, visit: &mut dyn FnMut(&str, u32)) {
        let entries = self.entries.lock().unwrap().clone();
        entries.iter().for_each(|(key, &value)| visit(key, value));
    }

    fn each_cursor(&self, visit: &mut dyn FnMut(Object<dyn Cursor>)) {
        visit(self.cursor());
    }

    fn fold(&self, step: Step<'_>) -> muster::Result<u32> {
        let entries = self.entries.lock()?.clone();
        entries.iter().try_fold(0, |total, (key, &value)| step(total, key.as_bytes(), value))
    }

    async fn wait_for(&self, key: &str) -> u32 {
        let value = self.rows(Vec::new()).value_of(key).await;
        assert!(value != 0, "`{key}` is zero");
        value
    }

    fn about(&self) -> String {
        let Self { name, label, limit, ratio, secret, .. } = self;
        let numbers = format!("{} {} {}", limit.get(), ratio.get(), secret.get());
        format!("{name} {} {numbers} {:?}", label.get(), self.agreed.lock().unwrap())
    }

    fn confide(&self, secret: i8) -> muster::Result<()> {
        self.secret.set(secret)
    }

    fn usage(&self) -> (usize, usize) {
        (Arc::strong_count(&self.waiting) - 1, allocated())
    }
}
