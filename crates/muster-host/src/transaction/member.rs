//! The life of one module: running, stopped, or only its saved state.
//!
//! This file alone starts and stops instances, and it does so only behind a closed, drained gate.

use std::mem;
use std::sync::Arc;
use std::time::Duration;

use crate::Error;
use crate::instance::{Edition, Instance, State};
use crate::node::Node;
use crate::services::{ExitRequest, Services};

const UNLOADED: &str = "it has been unloaded";

pub(crate) struct Member {
    pub(super) node: Arc<Node>,
    services: Arc<Services>,
    pub(super) wiring: Wiring,
    life: Life,
}

/// A version of a module, and the provider of each of its imports.
#[derive(Clone)]
pub(super) struct Wiring {
    pub(super) edition: Edition,
    pub(super) providers: Vec<Arc<Node>>,
}

enum Life {
    /// Calls may be inside it. It keeps the state that it started from until that is committed.
    Running(Instance, State),
    /// Its state could not be saved, so the instance is kept.
    Stopped(Instance),
    Saved(State),
}

impl Member {
    pub(super) fn new(node: Arc<Node>, wiring: Wiring, exit: &ExitRequest) -> Self {
        let services = Services::new(node.name.clone(), exit.clone());
        Self { node, services, wiring, life: Life::Saved(State::new()) }
    }

    /// Starts the module if it is not running, and opens its gate on trial.
    pub(super) fn start(&mut self, patience: Duration) -> Result<(), Error> {
        let (instance, state) = match self.take_life() {
            Life::Running(instance, state) => (instance, state),
            Life::Stopped(mut instance) => match instance.start(&self.services) {
                Ok(()) => (instance, State::new()),
                Err(error) => return self.stay(Life::Stopped(instance), error),
            },
            Life::Saved(state) => match self.start_from(&state) {
                Ok(instance) => (instance, state),
                Err(error) => return self.stay(Life::Saved(state), error),
            },
        };
        self.life = Life::Running(instance, state);
        self.node.gate.open_on_trial(patience);
        Ok(())
    }

    fn start_from(&self, state: &State) -> Result<Instance, Error> {
        let Wiring { edition, providers } = &self.wiring;
        let module = edition.module();
        let links: Vec<_> = (module.imports.iter().zip(providers))
            .map(|(import, provider)| provider.link(import.interface.clone(), Some(module.clone())))
            .collect();
        let params = self.node.adopt(module.clone());
        let mut instance = Instance::create(edition, &links, &params, state)?;
        instance.start(&self.services)?;
        // SAFETY: a member that is not running has a closed, drained gate.
        unsafe { self.node.serve(instance.serving()) };
        Ok(instance)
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
        self.close(patience)?;
        self.stop_and_save()
    }

    fn stop_and_save(&mut self) -> Result<(), Error> {
        let mut instance = match self.take_life() {
            Life::Running(mut instance, _) => {
                instance.stop();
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
        if self.close(patience)? {
            return self.stop_and_save();
        }
        self.discard();
        Ok(())
    }

    /// Stops the module for good.
    pub(super) fn retire(&mut self, patience: Duration) -> Result<(), Error> {
        self.close(patience)?;
        // Its `stop` may join a thread that is waiting at the gate.
        self.node.gate.refuse(UNLOADED);
        self.discard();
        Ok(())
    }

    fn discard(&mut self) {
        self.life = match self.take_life() {
            Life::Running(mut instance, state) => {
                instance.stop();
                Life::Saved(state)
            }
            other => other,
        };
    }

    /// Closes and drains the gate, and says whether it had been open to all.
    fn close(&self, patience: Duration) -> Result<bool, Error> {
        let was_open = self.node.gate.close();
        self.node.gate.drain(patience).map(|()| was_open).map_err(|thread| Error::Busy {
            module: self.node.name.to_string(),
            thread: thread
                .name()
                .map_or_else(|| format!("{:?}", thread.id()), |name| format!("`{name}`")),
        })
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
