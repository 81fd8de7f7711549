//! The life of one module: running, stopped, or only its saved state.
//!
//! This file alone starts and stops instances, and it does so only behind a closed, drained gate.

use std::mem;
use std::sync::Arc;
use std::time::Duration;

use crate::cast::{Choices, Running};
use crate::directory::Directory;
use crate::gate::Futures;
use crate::instance::{Edition, Instance, Makings, State};
use crate::link::{Importer, Tie};
use crate::node::{Bond, Node};
use crate::{Error, logging};

const UNLOADED: &str = "it has been unloaded";

pub(crate) struct Member {
    pub(super) node: Arc<Node>,
    pub(super) wiring: Wiring,
    life: Life,
    directory: Arc<Directory>,
}

/// A version of a module, and its providers. It depends on them for as long as this lasts.
pub(super) struct Wiring {
    pub(super) edition: Edition,
    /// For each import that has exactly one.
    providers: Vec<Option<Arc<Node>>>,
    /// Those that settings have chosen.
    pub(super) chosen: Choices,
    _bonds: Arc<()>,
}

impl Wiring {
    pub(super) fn new(
        edition: Edition,
        providers: Vec<Option<Arc<Node>>>,
        chosen: Choices,
    ) -> Self {
        let (life, importer) = (Arc::new(()), Arc::<str>::from(&*edition.module.name));
        for provider in providers.iter().flatten() {
            provider.add_bond(Bond {
                importer: importer.clone(),
                life: Arc::downgrade(&life),
                link: None,
            });
        }
        Self { edition, providers, chosen, _bonds: life }
    }

    /// The name of each import that has one provider, and of that provider.
    pub(super) fn bound(&self) -> impl Iterator<Item = (&str, &str)> {
        let imports = self.edition.module.imports.iter().zip(&self.providers);
        imports.filter_map(|(import, provider)| Some((&*import.name, &*provider.as_ref()?.name)))
    }
}

enum Life {
    /// Calls may be inside it. It keeps the state that it started from until that is committed.
    Running(Instance, State),
    /// Its state could not be saved, so the instance is kept.
    Stopped(Instance),
    Saved(State),
}

impl Member {
    pub(super) fn new(node: Arc<Node>, wiring: Wiring, directory: Arc<Directory>) -> Self {
        Self { node, wiring, life: Life::Saved(State::new()), directory }
    }

    pub(super) fn as_running(&self) -> Running<'_> {
        let Wiring { edition, chosen, .. } = &self.wiring;
        Running { name: &self.node.name, declared: &edition.code.declared, providers: chosen }
    }

    /// Starts the module if it is not running. Its gate stays as it is.
    pub(super) fn start(&mut self, patience: Duration) -> Result<(), Error> {
        self.life = match self.take_life() {
            running @ Life::Running(..) => running,
            Life::Stopped(mut instance) => match self.serve(&mut instance, patience) {
                Ok(()) => Life::Running(instance, State::new()),
                Err(error) => return self.stay(Life::Stopped(instance), error),
            },
            Life::Saved(state) => match self.start_from(&state, patience) {
                Ok(instance) => Life::Running(instance, state),
                Err(error) => return self.stay(Life::Saved(state), error),
            },
        };
        Ok(())
    }

    fn start_from(&self, state: &State, patience: Duration) -> Result<Instance, Error> {
        let Wiring { edition, providers, .. } = &self.wiring;
        let (module, gate) = (&edition.module, &self.node.gate);
        let importer = Importer { module: Some(module.clone()), gate: gate.clone() };
        let links = module.imports.iter().zip(providers).map(|(import, provider)| {
            Some(provider.as_ref()?.link(import.interface.clone(), importer.clone(), Tie::Declared))
        });
        let (links, params) = (links.collect(), self.node.params.adopt(module.clone()));
        if let Some(library) = edition.code.library() {
            library.runtime.admit(module, gate);
        }
        let mut instance =
            Instance::create(edition, Makings { importer, links, params, state }, &self.directory)?;
        self.serve(&mut instance, patience)?;
        Ok(instance)
    }

    fn serve(&self, instance: &mut Instance, patience: Duration) -> Result<(), Error> {
        let serving = instance.start().inspect_err(|_| self.recall_loans(patience))?;
        // SAFETY: a member that is not running has a closed, drained gate.
        unsafe { self.node.serve(serving) };
        Ok(())
    }

    fn stop(&self, instance: &mut Instance, patience: Duration) {
        instance.stop();
        self.recall_loans(patience);
    }

    /// Ends the handles that `start` or `stop` gave out. They do not borrow the instance, so one
    /// that is in use for too long can safely stay.
    fn recall_loans(&self, patience: Duration) {
        self.node.gate.recall_loans(patience).unwrap_or_else(logging::error);
    }

    /// Lets every caller in, or makes them all fail if the module is not running.
    pub(super) fn publish(&mut self) {
        match &mut self.life {
            Life::Running(_, state) => {
                self.node.gate.open();
                state.clear();
            }
            _ => self
                .node
                .gate
                .refuse("it failed to start again after a reload; reload a version that works"),
        }
    }

    /// Closes the gate, waits for calls to leave, stops the module, saves its state and drops it.
    pub(super) fn suspend(&mut self, patience: Duration) -> Result<(), Error> {
        self.node.gate.close(patience, Futures::Await)?;
        self.stop_and_save(patience)
    }

    fn stop_and_save(&mut self, patience: Duration) -> Result<(), Error> {
        let mut instance = match self.take_life() {
            Life::Running(mut instance, _) => {
                self.stop(&mut instance, patience);
                instance
            }
            Life::Stopped(instance) => instance,
            saved @ Life::Saved(_) => {
                self.life = saved;
                return Ok(());
            }
        };
        match instance.save() {
            Ok(state) => self.life = Life::Saved(state),
            Err(error) => return self.stay(Life::Stopped(instance), error),
        }
        Ok(())
    }

    /// Stops a version that is on trial, and goes back to the state that it started from. If it has
    /// served other callers, their work is kept instead.
    pub(super) fn withdraw(&mut self, patience: Duration) -> Result<(), Error> {
        if self.node.gate.close(patience, Futures::Await)? {
            return self.stop_and_save(patience);
        }
        self.discard(patience);
        Ok(())
    }

    /// Stops the module for good.
    pub(super) fn retire(&mut self, patience: Duration) -> Result<(), Error> {
        self.node.gate.close(patience, Futures::Cancel)?;
        // Its `stop` may join a thread that is waiting at the gate.
        self.node.gate.refuse(UNLOADED);
        self.discard(patience);
        Ok(())
    }

    fn discard(&mut self, patience: Duration) {
        self.life = match self.take_life() {
            Life::Running(mut instance, state) => {
                self.stop(&mut instance, patience);
                Life::Saved(state)
            }
            other => other,
        };
    }

    fn take_life(&mut self) -> Life {
        mem::replace(&mut self.life, Life::Saved(State::new()))
    }

    fn stay(&mut self, life: Life, error: Error) -> Result<(), Error> {
        self.life = life;
        Err(error)
    }
}

impl Drop for Member {
    fn drop(&mut self) {
        self.node.gate.refuse(UNLOADED);
        if let running @ Life::Running(..) = self.take_life() {
            // It could not be drained, so a call may still be using it.
            mem::forget(running);
        }
    }
}
