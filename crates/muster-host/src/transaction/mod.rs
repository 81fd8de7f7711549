//! Changes to the set of running modules.

mod member;
mod proposal;
mod stage;
mod switch;
mod unload;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use muster_plan::{Entrant, Standing};

use self::member::Member;
use self::proposal::Proposal;
pub(crate) use self::stage::Staged;
use self::switch::Switch;
use crate::directory::Directory;
use crate::library::Library;
use crate::{Error, Sources};

/// What a load or a reload did.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Loaded {
    /// The modules that were added, in start order.
    pub started: Vec<String>,
    /// The modules that were replaced, in start order.
    pub reloaded: Vec<String>,
    /// With [`Sources::skip_failures`], why each file or module was left out.
    pub skipped: Vec<Error>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verb {
    /// A module whose name is taken is an error.
    Load,
    /// A module whose name is taken replaces the one that has it.
    Reload,
}

/// The running modules.
pub(crate) struct Roster {
    /// Providers first, as of the last [`sort`](Self::sort).
    members: Vec<Member>,
    directory: Arc<Directory>,
    /// How long a module that must stop waits for the calls inside it.
    pub(crate) patience: Duration,
}

impl Roster {
    pub(crate) fn new(directory: Arc<Directory>) -> Self {
        Self { members: Vec::new(), directory, patience: Duration::from_secs(5) }
    }

    /// It happens whole or not at all, but for the failures that `sources` lets it skip.
    pub(crate) fn apply(
        &mut self,
        mut staged: Staged,
        sources: &Sources,
        verb: Verb,
    ) -> Result<Loaded, Error> {
        let mut proposal = Proposal::new(self, &mut staged, sources, verb)?;
        let editions = proposal.open(&self.members, &mut staged)?;
        Switch::run(self, proposal, editions)
    }

    pub(crate) fn libraries(&self) -> Vec<Arc<Library>> {
        libraries_of(self.members.iter())
    }

    /// Puts providers first, since imports at run time may have changed who needs whom, and has
    /// the directory list them so.
    pub(crate) fn sort(&mut self) {
        let order = muster_plan::resolve(&self.entrants()).order;
        let mut members: Vec<_> = self.members.drain(..).map(Some).collect();
        self.members.extend(order.into_iter().filter_map(|position| members[position].take()));

        self.directory.list_only(self.members.iter().map(|member| member.node.clone()));
    }

    /// Each member, with the positions of those that it depends on.
    fn entrants(&self) -> Vec<Entrant<'_>> {
        let positions: HashMap<_, _> =
            self.members.iter().map(|it| &it.node.name).zip(0..).collect();
        let mut needs = vec![Vec::new(); self.members.len()];
        for (provider, member) in self.members.iter().enumerate() {
            let dependents = member.node.dependents();
            dependents
                .iter()
                .filter_map(|name| positions.get(name))
                .for_each(|&at: &usize| needs[at].push(provider));
        }
        let members = self.members.iter().zip(needs);
        members
            .map(|(it, needs)| Entrant {
                module: &it.wiring.edition.module,
                standing: Standing::Running(needs),
            })
            .collect()
    }
}

/// Each once.
fn libraries_of<'a>(members: impl Iterator<Item = &'a Member>) -> Vec<Arc<Library>> {
    let mut seen = HashSet::new();
    let libraries = members.filter_map(|member| member.wiring.edition.code.library());
    libraries.filter(|library| seen.insert(Arc::as_ptr(library))).cloned().collect()
}
