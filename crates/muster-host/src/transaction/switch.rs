//! The part of a load or reload that stops and starts modules, and remembers how to undo that.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;

use super::member::{Member, Wiring};
use super::proposal::Proposal;
use super::{Loaded, Roster};
use crate::instance::Edition;
use crate::node::Node;
use crate::{Error, Event, logging};

/// Positions are those of the proposal.
pub(super) struct Switch<'a> {
    roster: &'a mut Roster,
    proposal: Proposal,
    /// The members whose gates were closed, dependents first.
    touched: Vec<usize>,
    /// The new versions that were tried and the modules that were added, providers first.
    started: Vec<usize>,
    /// What those new versions took the place of.
    old: BTreeMap<usize, Wiring>,
    added: BTreeMap<usize, Member>,
    changes: Vec<ParamChange>,
}

struct ParamChange {
    node: Arc<Node>,
    param: String,
    before: Option<String>,
    /// Whether a running instance has seen it.
    is_live: bool,
}

impl<'a> Switch<'a> {
    pub(super) fn run(
        roster: &'a mut Roster,
        proposal: Proposal,
        editions: BTreeMap<usize, Edition>,
    ) -> Result<Loaded, Error> {
        let (old, added) = (BTreeMap::new(), BTreeMap::new());
        let mut switch = Self {
            roster,
            proposal,
            touched: vec![],
            started: vec![],
            old,
            added,
            changes: vec![],
        };
        match switch.forward(editions) {
            Ok(()) => Ok(switch.commit()),
            Err(cause) => Err(switch.roll_back(cause)),
        }
    }

    fn forward(&mut self, mut editions: BTreeMap<usize, Edition>) -> Result<(), Error> {
        let (patience, present) = (self.roster.patience, self.roster.members.len());
        for (position, role) in &self.proposal.adjusted {
            let node = &self.roster.members[*position].node;
            for (param, text) in &role.params {
                let before = node.set(param, Some(text))?;
                self.changes.push(ParamChange {
                    node: node.clone(),
                    param: param.clone(),
                    before,
                    is_live: true,
                });
            }
        }
        // One at a time, so that a `stop` can still call its providers.
        for (&position, _) in editions.range(..present).rev() {
            self.touched.push(position);
            self.roster.members[position].suspend(patience)?;
        }
        for position in self.proposal.plan.order.clone() {
            let Some(edition) = editions.remove(&position) else { continue };
            if self.proposal.may_start(position, |it| it < present || self.added.contains_key(&it))
            {
                let failure = self.start(position, edition).err();
                self.proposal.failures.add(position, failure);
            }
            self.proposal.failures.check()?;
        }
        Ok(())
    }

    fn start(&mut self, position: usize, edition: Edition) -> Result<(), Error> {
        let node_at = |at: usize| {
            self.roster.members.get(at).or(self.added.get(&at)).map(|it| it.node.clone())
        };
        let providers =
            self.proposal.plan.providers[position].iter().map(|it| it.and_then(node_at));
        let (role, directory) = (&self.proposal.roles[&position], &self.roster.directory);
        let node = node_at(position)
            .map_or_else(|| Node::new(edition.module.clone(), &directory.events), Ok)?;
        let wiring = Wiring::new(edition, providers.collect(), role.providers.clone());
        for (param, text) in &role.params {
            let before = node.params.choose(param, Some(text));
            self.changes.push(ParamChange {
                node: node.clone(),
                param: param.clone(),
                before,
                is_live: false,
            });
        }
        let patience = self.roster.patience;
        if let Some(member) = self.roster.members.get_mut(position) {
            self.old.insert(position, mem::replace(&mut member.wiring, wiring));
            self.started.push(position);
            member.start(patience)?;
            node.gate.open_on_trial(patience);
        } else {
            let mut member = Member::new(node.clone(), wiring, directory.clone());
            member.start(patience)?;
            // It has no earlier state to go back to, but a provider that its callers reach may have.
            if self.touched.is_empty() {
                member.publish()
            } else {
                node.gate.open_on_trial(patience)
            }
            self.added.insert(position, member);
            self.started.push(position);
        }
        directory.list(&node);
        Ok(())
    }

    fn commit(mut self) -> Loaded {
        let Roster { members, directory, .. } = self.roster;
        self.touched.iter().for_each(|&position| members[position].publish());
        for (position, role) in self.proposal.adjusted {
            members[position].wiring.chosen = role.providers;
        }
        self.proposal.plan.warnings.iter().for_each(logging::warning);
        let mut loaded = Loaded { skipped: self.proposal.failures.errors, ..Loaded::default() };
        for position in self.started {
            let name = self.proposal.roles[&position].module.name.clone();
            if let Some(member) = self.added.remove(&position) {
                members.push_mut(member).publish();
                directory.events.send(Event::Started(loaded.started.push_mut(name).clone()));
            } else {
                directory.events.send(Event::Reloaded(loaded.reloaded.push_mut(name).clone()));
            }
        }
        loaded
            .skipped
            .iter()
            .for_each(|cause| directory.events.send(Event::Skipped(cause.to_string())));
        loaded
    }

    fn roll_back(mut self, cause: Error) -> Error {
        let Roster { members, patience, directory } = self.roster;
        let mut errors = vec![cause];
        for position in self.started.into_iter().rev() {
            match self.old.remove(&position) {
                // A new version that cannot be stopped without loss has to stay.
                Some(old) => match members[position].withdraw(*patience) {
                    Ok(()) => members[position].wiring = old,
                    Err(error) => errors.push(error),
                },
                None => errors.extend(
                    self.added.remove(&position).and_then(|mut it| it.retire(*patience).err()),
                ),
            }
        }
        directory.list_only(members.iter().map(|member| member.node.clone()));
        for ParamChange { node, param, before, is_live } in self.changes.into_iter().rev() {
            match is_live {
                true => errors.extend(node.set(&param, before.as_deref()).err()),
                false => _ = node.params.choose(&param, before.as_deref()),
            }
        }
        for position in self.touched.into_iter().rev() {
            let member = &mut members[position];
            if let Err(cause) = member.start(*patience) {
                let module = member.node.name.to_string();
                directory.events.send(Event::Failed(module.clone()));
                errors.push(Error::NotRestored { module, cause: Box::new(cause) });
            }
            member.publish();
        }
        Error::all(errors)
    }
}
