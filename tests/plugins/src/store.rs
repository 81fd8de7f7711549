//! An interface with objects, callbacks, futures and an error type of its own.

use std::fmt;

use muster::{Callback, Object};

#[derive(muster::Abi, Debug, PartialEq)]
pub enum StoreError {
    Full { limit: u32 },
}

impl fmt::Display for StoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Full { limit } = self;
        write!(f, "it is full at {limit}")
    }
}

#[muster::object]
pub trait Cursor {
    fn next(&mut self) -> Option<(String, u32)>;
    fn left(&self) -> usize;
    /// Gives away all but the first.
    fn split(&mut self) -> Object<dyn Cursor>;
    /// Waits until the store has `key`, and then has that one too.
    async fn extend(&mut self, key: &str) -> usize;
}

pub type Step<'a> = &'a dyn Fn(u32, &[u8], u32) -> muster::Result<u32>;
pub type Listener = Callback<dyn Fn(&str, u32) -> bool>;

#[muster::interface(name = "test.storage.store", version = "1.0.0")]
pub trait Store {
    fn put(&self, key: &str, value: u32) -> Result<(), StoreError>;
    fn cursor(&self) -> Object<dyn Cursor>;
    fn left_in(&self, cursors: &[Object<dyn Cursor>]) -> muster::Result<usize>;
    /// Calls it at once with `("hello", 0)`, from another thread, and then on each `put` until it
    /// says no or fails.
    fn listen(&self, listener: Listener);
    fn listeners(&self) -> usize;
    fn each(&self, visit: &mut dyn FnMut(&str, u32));
    fn each_cursor(&self, visit: &mut dyn FnMut(Object<dyn Cursor>));
    fn fold(&self, step: Step<'_>) -> muster::Result<u32>;
    /// Waits until it has `key`. It panics if the value is zero.
    async fn wait_for(&self, key: &str) -> u32;
    /// Its name, label and limit, and the limits that its hook has agreed to.
    fn about(&self) -> String;
    /// Sets its private parameter.
    fn confide(&self, secret: i8) -> muster::Result<()>;
    /// How many cursors and futures exist, and how many bytes its library has allocated.
    fn usage(&self) -> (usize, usize);
}

/// Lets a test look at a module's imports, and use its context.
#[muster::interface(name = "test.router", version = "1.0.0")]
pub trait Router {
    /// The providers of its required import, its optional one, and its import of many.
    fn providers(&self) -> (String, Option<String>, Vec<String>);
    fn put_in(&self, store: &str, key: &str) -> muster::Result<()>;
    /// The keys that its listener has heard of.
    fn heard(&self) -> Vec<String>;
    /// Imports a store or a router at run time.
    fn attach(&self, provider: &str) -> muster::Result<()>;
    fn detach(&self);
    fn get(&self, param: &str) -> muster::Result<String>;
    fn set(&self, param: &str, value: &str) -> muster::Result<()>;
}
