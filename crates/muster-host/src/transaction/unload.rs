//! Stops modules for good.

use std::collections::HashSet;
use std::sync::atomic::Ordering;

use muster_plan::Need;

use super::Roster;
use super::member::Member;
use crate::instance::Home;
use crate::{Error, Event, logging};

impl Roster {
    pub(crate) fn unload(&mut self, name: &str) -> Result<(), Error> {
        self.directory.find(name)?;
        self.unload_each(|member| &*member.node.name == name).map(drop)
    }

    pub(crate) fn unload_with_dependents(&mut self, name: &str) -> Result<Vec<String>, Error> {
        self.directory.find(name)?;
        let doomed = self.directory.with_dependents(name);
        self.unload_each(|member| doomed.contains(&member.node.name))
    }

    /// Unloads the modules that were waiting for their importers to go.
    pub(crate) fn unload_deferred(&mut self) -> Result<Vec<String>, Error> {
        self.unload_each(|member| {
            member.node.is_deferred.load(Ordering::Relaxed) && is_unimported(member)
        })
    }

    /// A module that exports nothing is there for what it does, and one that has a handle out is
    /// in use.
    pub(crate) fn prune(&mut self) -> Result<Vec<String>, Error> {
        let mut unloaded = Vec::new();
        // A provider that is one of many can go only in the round after its importer.
        loop {
            let imports = self.members.iter().flat_map(|it| &it.wiring.edition.module.imports);
            let gathered: HashSet<_> = imports
                .filter(|it| it.need == Need::Many)
                .map(|it| it.interface.name.clone())
                .collect();
            let round = self.unload_each(|member| {
                let edition = &member.wiring.edition;
                !edition.module.exports.is_empty()
                    && !matches!(edition.code.home, Home::Provided(_))
                    && !edition.module.exports.iter().any(|export| gathered.contains(&export.name))
                    && !member.node.gate.has_loans()
                    && is_unimported(member)
            })?;
            if round.is_empty() {
                return Ok(unloaded);
            }
            unloaded.extend(round);
        }
    }

    /// Goes dependents first, and asks about each member only when its turn has come.
    fn unload_each(&mut self, is_chosen: impl Fn(&Member) -> bool) -> Result<Vec<String>, Error> {
        let mut unloaded = Vec::new();
        for position in (0..self.members.len()).rev() {
            let member = &mut self.members[position];
            if is_chosen(member) {
                self.directory.unlist(&member.node)?;
                member.retire(self.patience)?;
                let name = self.members.remove(position).node.name.to_string();
                self.directory.events.send(Event::Unloaded(unloaded.push_mut(name).clone()));
            }
        }
        Ok(unloaded)
    }
}

fn is_unimported(Member { node, .. }: &Member) -> bool {
    node.dependents().is_empty() && !node.is_imported_by_application()
}

impl Drop for Roster {
    fn drop(&mut self) {
        self.sort();
        while let Some(mut member) = self.members.pop() {
            // One that could not be stopped may still depend on it, but it has to go.
            drop(self.directory.unlist(&member.node));
            match member.retire(self.patience) {
                Ok(()) => self.directory.events.send(Event::Unloaded(member.node.name.to_string())),
                Err(error) => logging::error(error),
            }
        }
        self.directory.list_only(std::iter::empty());
        self.directory.application.gate.recall_loans(self.patience).unwrap_or_else(logging::error);
        self.directory.events.close();
    }
}
