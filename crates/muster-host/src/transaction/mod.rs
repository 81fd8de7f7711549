//! Changes to the set of running modules. Each happens whole or not at all.

mod member;
mod proposal;
mod stage;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use self::member::{Member, Wiring};
use self::proposal::Proposal;
pub(crate) use self::stage::Staged;
use crate::node::Node;
use crate::services::ExitRequest;
use crate::{Error, logging};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verb {
    /// A module whose name is taken is an error.
    Load,
    /// A module whose name is taken replaces the one that has it.
    Reload,
}

/// The running modules, providers first.
pub(crate) struct Roster {
    members: Vec<Member>,
    exit: ExitRequest,
    /// How long a module that must stop waits for the calls inside it.
    pub(crate) patience: Duration,
}

impl Roster {
    pub(crate) fn new(exit: ExitRequest) -> Self {
        Self { members: Vec::new(), exit, patience: Duration::from_secs(5) }
    }

    pub(crate) fn nodes(&self) -> Vec<Arc<Node>> {
        self.members.iter().map(|member| member.node.clone()).collect()
    }

    pub(crate) fn apply(&mut self, staged: &Staged, verb: Verb) -> Result<(), Error> {
        let Proposal { plan, positions } = Proposal::new(&self.members, staged, verb)?;
        let editions = staged.open()?;

        let (present, mut nodes) = (self.members.len(), self.nodes());
        for (module, _) in staged.modules().zip(&positions).filter(|(_, at)| **at >= present) {
            nodes.push(Node::new(module.clone())?);
        }
        // Holds each new wiring, and once that is in place, the old one.
        let mut spares = BTreeMap::new();
        for (edition, &position) in editions.into_iter().zip(&positions) {
            let providers =
                plan.bindings[position].iter().map(|bound| nodes[bound.provider].clone());
            let wiring = Wiring { edition, providers: providers.collect() };
            if position < present {
                spares.insert(position, wiring);
            } else {
                self.members.push(Member::new(nodes[position].clone(), wiring, &self.exit));
            }
        }

        let mut switch =
            Switch { roster: self, present, spares, touched: Vec::new(), started: Vec::new() };
        if let Err(cause) = switch.forward(&plan.order) {
            return Err(switch.roll_back(cause));
        }
        switch.commit();
        plan.warnings.iter().for_each(logging::warning);
        let mut members: Vec<_> = self.members.drain(..).map(Some).collect();
        self.members.extend(plan.order.iter().filter_map(|&position| members[position].take()));
        Ok(())
    }

    pub(crate) fn unload(&mut self, name: &str) -> Result<(), Error> {
        let names = self.members.iter().map(|member| &*member.node.name);
        let position = names.clone().position(|known| known == name);
        let position = position.ok_or_else(|| Error::unknown("module", name, names))?;
        let importers: Vec<_> = (self.members.iter())
            .filter(|member| member.wiring.providers.iter().any(|provider| &*provider.name == name))
            .map(|member| member.node.name.to_string())
            .collect();
        if !importers.is_empty() {
            return Err(Error::InUse { module: name.into(), importers });
        }
        let member = &mut self.members[position];
        member.retire(self.patience).inspect_err(|_| member.publish())?;
        self.members.remove(position);
        Ok(())
    }
}

impl Drop for Roster {
    fn drop(&mut self) {
        while let Some(mut member) = self.members.pop() {
            member.retire(self.patience).unwrap_or_else(logging::error);
        }
    }
}

/// The part of a load or reload that stops and starts modules, and remembers how to undo that.
struct Switch<'a> {
    roster: &'a mut Roster,
    /// Members from this position on are being added.
    present: usize,
    spares: BTreeMap<usize, Wiring>,
    /// The members whose gates were closed, dependents first.
    touched: Vec<usize>,
    /// The members whose new version was tried, providers first.
    started: Vec<usize>,
}

impl Switch<'_> {
    fn forward(&mut self, order: &[usize]) -> Result<(), Error> {
        let patience = self.roster.patience;
        // One at a time, so that a `stop` can still call its providers.
        for &position in self.spares.keys().rev() {
            self.touched.push(position);
            self.roster.members[position].suspend(patience)?;
        }
        for &position in order {
            let member = &mut self.roster.members[position];
            match self.spares.get_mut(&position) {
                Some(spare) => std::mem::swap(&mut member.wiring, spare),
                None if position < self.present => continue,
                None => {}
            }
            self.started.push(position);
            member.start(patience)?;
            // An added module has no earlier state to go back to, so its callers need not wait.
            if position >= self.present {
                member.publish();
            }
        }
        Ok(())
    }

    fn commit(self) {
        self.touched.iter().for_each(|&position| self.roster.members[position].publish());
    }

    fn roll_back(mut self, cause: Error) -> Error {
        let Roster { members, patience, .. } = self.roster;
        let mut errors = vec![cause];
        for position in self.started.into_iter().rev() {
            let member = &mut members[position];
            match self.spares.remove(&position) {
                // A new version that cannot be stopped without loss has to stay.
                Some(old) => match member.withdraw(*patience) {
                    Ok(()) => member.wiring = old,
                    Err(error) => errors.push(error),
                },
                None => errors.extend(member.retire(*patience).err()),
            }
        }
        members.truncate(self.present);
        for position in self.touched.into_iter().rev() {
            let member = &mut members[position];
            if let Err(cause) = member.start(*patience) {
                let module = member.node.name.to_string();
                errors.push(Error::NotRestored { module, cause: Box::new(cause) });
            }
            member.publish();
        }
        Error::all(errors)
    }
}
