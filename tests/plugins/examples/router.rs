//! A module with every kind of import.

#![forbid(unsafe_code)]

use std::any::Any;
use std::sync::{Arc, Mutex};

use muster::{Callback, Context, Import, Providers};
use muster_test_plugins::Journal;
use muster_test_plugins::store::{Router, Store};

#[muster::module(name = "router", exports(Router), start = Self::start)]
struct Switchboard {
    #[import]
    primary: Import<dyn Store>,
    #[import(from = "journal")]
    journal: Option<Import<dyn Journal>>,
    #[import]
    stores: Providers<dyn Store>,
    context: Option<Context>,
    attached: Mutex<Vec<Box<dyn Any + Send>>>,
    heard: Arc<Mutex<Vec<String>>>,
}

impl Switchboard {
    fn start(&mut self, context: &Context) -> muster::Result<()> {
        self.context = Some(context.clone());
        let heard = self.heard.clone();
        self.primary.listen(Callback::new(move |key: &str, _: u32| {
            heard.lock().unwrap().push(key.into());
            true
        }))
    }

    fn context(&self) -> &Context {
        self.context.as_ref().unwrap()
    }
}

impl Router for Switchboard {
    fn providers(&self) -> (String, Option<String>, Vec<String>) {
        let journal = self.journal.as_ref().map(|journal| Import::provider(journal).into());
        let stores = self.stores.all().iter().map(|store| Import::provider(store).into()).collect();
        (Import::provider(&self.primary).into(), journal, stores)
    }

    fn put_in(&self, store: &str, key: &str) -> muster::Result<()> {
        Ok(self.stores.get(store).ok_or("there is no such store")?.put(key, 1)?)
    }

    fn heard(&self) -> Vec<String> {
        self.heard.lock().unwrap().clone()
    }

    fn attach(&self, provider: &str) -> muster::Result<()> {
        let import: Box<dyn Any + Send> = match self.stores.get(provider) {
            Some(_) => Box::new(self.context().import_from::<dyn Store>(provider)?),
            None => Box::new(self.context().import_from::<dyn Router>(provider)?),
        };
        self.attached.lock()?.push(import);
        Ok(())
    }

    fn detach(&self) {
        self.attached.lock().unwrap().clear();
    }

    fn get(&self, param: &str) -> muster::Result<String> {
        self.context().get(param)
    }

    fn set(&self, param: &str, value: &str) -> muster::Result<()> {
        self.context().set(param, value)
    }
}
