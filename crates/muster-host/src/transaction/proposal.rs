//! Checks what the running set would become, before anything is opened or stopped.

use std::collections::HashMap;

use muster_plan::{Module, Plan};

use super::member::Member;
use super::{Staged, Verb};
use crate::Error;

/// Positions count the present members first, and then the modules that would be added.
pub(super) struct Proposal {
    pub(super) plan: Plan,
    /// The position of each staged module.
    pub(super) positions: Vec<usize>,
}

impl Proposal {
    pub(super) fn new(members: &[Member], staged: &Staged, verb: Verb) -> Result<Self, Error> {
        let mut modules: Vec<&Module> =
            members.iter().map(|member| &**member.wiring.edition.module()).collect();
        let mut replaceable: HashMap<&str, usize> = match verb {
            Verb::Load => HashMap::new(),
            Verb::Reload => modules.iter().map(|module| module.name.as_str()).zip(0..).collect(),
        };
        let mut positions = Vec::new();
        for module in staged.modules() {
            let position = replaceable.remove(module.name.as_str()).unwrap_or(modules.len());
            match modules.get_mut(position) {
                Some(running) => *running = module,
                None => modules.push(module),
            }
            positions.push(position);
        }

        let replaced = positions.iter().copied().filter(|&position| position < members.len());
        if verb == Verb::Reload && replaced.clone().next().is_none() {
            let found = staged.modules().map(|module| format!("`{}`", module.name)).collect();
            return Err(Error::NothingToReload { found });
        }
        // The links of a module that is being replaced go with it; the plan checks its successor's.
        let stays = |importer: &Module| {
            let position = replaceable.get(importer.name.as_str());
            position.is_some_and(|&position| std::ptr::eq(modules[position], importer))
        };
        let mut errors = Vec::new();
        for position in replaced {
            let (member, new) = (&members[position], modules[position]);
            let links = member.node.links();
            let importers =
                links.iter().map(|link| link.wanted()).filter(|w| w.importer.is_none_or(stays));
            let mut problems =
                muster_plan::check_replacement(member.wiring.edition.module(), new, importers);
            problems.dedup();
            errors.extend(problems.into_iter().map(Error::from));
            errors.extend(member.node.misfit_params(new));
        }
        Error::unless_empty(errors)?;
        Ok(Self { plan: muster_plan::plan(&modules).map_err(Error::all)?, positions })
    }
}
