//! Checks what the running set would become, before anything is stopped or started.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::mem;
use std::sync::Arc;

use muster_plan::{Entrant, Module, Need, Plan, Standing};
use muster_record::{Kind, Record};

use super::member::Member;
use super::{Roster, Staged, Verb};
use crate::cast::{Cast, Role, Running, Source};
use crate::instance::{Code, Edition};
use crate::link::Tie;
use crate::{Error, Sources, survey};

/// Positions count the present members first, and then the modules that would be added.
pub(super) struct Proposal {
    pub(super) plan: Plan,
    /// The modules that would be added, and the new versions.
    pub(super) roles: BTreeMap<usize, Role>,
    /// The members that run on, and have settings.
    pub(super) adjusted: Vec<(usize, Role)>,
    pub(super) failures: Failures,
}

/// What has gone wrong so far, and whether the rest may go on.
pub(super) struct Failures {
    are_skipped: bool,
    /// Members below this position run already, and cannot be left out.
    present: usize,
    pub(super) errors: Vec<Error>,
    left_out: HashSet<usize>,
}

impl Failures {
    pub(super) fn add(&mut self, position: usize, errors: impl IntoIterator<Item: Into<Error>>) {
        let before = self.errors.len();
        self.errors.extend(errors.into_iter().map(Into::into));
        if self.errors.len() > before {
            self.leave_out(position);
        }
    }

    fn leave_out(&mut self, position: usize) {
        self.left_out.insert(position);
        self.are_skipped &= position >= self.present;
    }

    pub(super) fn has(&self, position: usize) -> bool {
        self.left_out.contains(&position)
    }

    pub(super) fn check(&mut self) -> Result<(), Error> {
        if self.are_skipped { Ok(()) } else { Error::unless_empty(mem::take(&mut self.errors)) }
    }
}

impl Proposal {
    pub(super) fn new(
        roster: &Roster,
        staged: &mut Staged,
        sources: &Sources,
        verb: Verb,
    ) -> Result<Self, Error> {
        let (members, errors) = (&roster.members[..], mem::take(&mut staged.errors));
        let mut failures = Failures {
            are_skipped: sources.skips_failures,
            present: members.len(),
            errors,
            left_out: HashSet::new(),
        };
        failures.check()?;
        let running: Vec<_> = members.iter().map(Member::as_running).collect();
        let mut cast = Cast::new(
            &staged.modules,
            &running,
            verb == Verb::Reload,
            &sources.settings,
            &staged.passed_over,
        );
        if verb == Verb::Load {
            let loaded: HashSet<_> =
                running.iter().map(|it| (&it.declared.name, &it.declared.origin)).collect();
            let is_loaded = |module: &Module| loaded.contains(&(&module.name, &module.origin));
            let again = staged.modules.iter().filter(|module| is_loaded(module));
            failures.errors.extend(again.map(|module| Error::AlreadyLoaded((&**module).into())));
            cast.roles.retain(
                |role| !matches!(role.source, Source::Found(at) if is_loaded(&staged.modules[at])),
            );
        }
        failures.errors.extend(cast.errors);
        failures.check()?;

        let positions: HashMap<_, _> = running.iter().map(|it| it.name).zip(0..).collect();
        let roles = place(cast.roles, &running, &positions, verb);
        if verb == Verb::Reload && roles.range(..members.len()).next().is_none() {
            let found = staged.modules.iter().map(|module| format!("`{}`", module.name)).collect();
            failures.errors.push(Error::NothingToReload { found });
            return Err(Error::all(failures.errors));
        }
        let adjusted =
            cast.adjusted.into_iter().map(|role| (positions[&*role.module.name], role)).collect();
        let mut proposal = Self { plan: Plan::default(), roles, adjusted, failures };
        proposal.check_members(members, &positions);
        proposal.failures.check()?;
        proposal.resolve(roster, &positions);
        proposal.check_files(members, staged)?;
        proposal.failures.check()?;
        Ok(proposal)
    }

    fn check_members(&mut self, members: &[Member], positions: &HashMap<&str, usize>) {
        // The links of a module that is being replaced go with it; the plan checks its successor's.
        let stays = |importer: &Module| {
            positions.get(&*importer.name).is_some_and(|at| {
                !self.roles.contains_key(at)
                    && std::ptr::eq(&*members[*at].wiring.edition.module, importer)
            })
        };
        for (&position, role) in self.roles.range(..members.len()) {
            let (member, links) = (&members[position], members[position].node.links());
            let firm = links.iter().filter(|link| !matches!(link.tie, Tie::Loose));
            let importers =
                firm.map(|link| link.wanted()).filter(|it| it.importer.is_none_or(stays));
            let mut problems = muster_plan::check_replacement(
                &member.wiring.edition.module,
                &role.module,
                importers,
            );
            problems.dedup();
            self.failures.add(position, problems);
            self.failures.add(position, member.node.params.misfits(&role.module, &role.params));
        }
        for (position, Role { module, providers, .. }) in &self.adjusted {
            let wiring = &members[*position].wiring;
            let is_bound = |(import, provider): (&str, &str)| {
                wiring.bound().any(|it| it == (import, provider))
            };
            let changed = providers.iter().filter(|(import, provider)| {
                wiring.chosen.get(*import) != Some(provider) && !is_bound((import, provider))
            });
            let refusal = |(import, _)| Error::Rewired {
                module: module.name.clone(),
                import: String::clone(import),
            };
            self.failures.add(*position, changed.map(refusal));
        }
    }

    fn resolve(&mut self, roster: &Roster, positions: &HashMap<&str, usize>) {
        let mut entrants = roster.entrants();
        for (&position, Role { module, .. }) in &self.roles {
            let Some(member) = roster.members.get(position) else {
                entrants.push(Entrant::from(&**module));
                continue;
            };
            let earlier = member
                .wiring
                .bound()
                .filter_map(|(import, from)| Some((import.into(), *positions.get(from)?)));
            entrants[position] =
                Entrant { module, standing: Standing::Replacing(earlier.collect()) };
        }
        self.plan = muster_plan::resolve(&entrants);
        for (position, problem) in mem::take(&mut self.plan.problems) {
            self.failures.add(position, [problem]);
        }
    }

    fn check_files(&mut self, members: &[Member], staged: &Staged) -> Result<(), Error> {
        let mut files = BTreeMap::<_, (Vec<Record<'_>>, Vec<usize>)>::new();
        for (&position, role) in &self.roles {
            let Source::Found(found) = role.source else { continue };
            self.failures
                .add(position, survey::missing_resources(&role.module, staged.folder(found)));
            if let Some(file) = staged.file(found).filter(|_| !self.failures.has(position)) {
                let records = || (file.binary.records().flatten().collect(), Vec::new());
                files.entry(&*role.module.origin).or_insert_with(records).1.push(position);
            }
        }
        if !files.values().flat_map(|(records, _)| records).any(|it| it.kind() == Kind::NAMED_ENTRY)
        {
            return Ok(());
        }
        let staying = members.iter().enumerate().filter(|(at, _)| !self.roles.contains_key(at));
        let libraries = super::libraries_of(staying.map(|(_, member)| member));
        let mut binaries = vec![("the program", muster::raw::linked_records().flatten().collect())];
        binaries.extend(
            libraries.iter().map(|library| (&*library.origin, library.records().collect())),
        );
        let settled = binaries.len();
        binaries
            .extend(files.iter_mut().map(|(&origin, (records, _))| (origin, mem::take(records))));
        let modules: Vec<_> = files.values().map(|(_, positions)| positions).collect();
        for (binary, problem) in muster_plan::check_joined(&binaries).map_err(Error::Linked)? {
            if let Some(file) = binary.checked_sub(settled) {
                self.failures.errors.push(problem.into());
                modules[file].iter().for_each(|&position| self.failures.leave_out(position));
            }
        }
        Ok(())
    }

    /// Opens the libraries of the modules that are still in, providers first.
    pub(super) fn open(
        &mut self,
        members: &[Member],
        staged: &mut Staged,
    ) -> Result<BTreeMap<usize, Edition>, Error> {
        let mut editions = BTreeMap::new();
        for position in self.plan.order.clone() {
            if !self.may_start(position, |provider| {
                provider < members.len() || editions.contains_key(&provider)
            }) {
                self.failures.check()?;
                continue;
            }
            let Role { source, module, .. } = &self.roles[&position];
            let code = match *source {
                Source::Found(found) => staged.open(found),
                Source::Running(member) => Ok(members[member].wiring.edition.code.clone()),
            };
            match code.and_then(|code| Ok(check_heap(module, code)?)) {
                Ok(code) => _ = editions.insert(position, Edition { module: module.clone(), code }),
                Err(error) => {
                    self.failures.errors.extend(error);
                    self.failures.leave_out(position);
                    self.failures.check()?;
                }
            }
        }
        Ok(editions)
    }

    /// Whether a module is to start, and has each provider that it requires. If it lacks one, it
    /// is left out.
    pub(super) fn may_start(&mut self, position: usize, is_there: impl Fn(usize) -> bool) -> bool {
        let Some(Role { module, .. }) =
            self.roles.get(&position).filter(|_| !self.failures.has(position))
        else {
            return false;
        };
        let imports = module.imports.iter().zip(&self.plan.providers[position]);
        let mut required =
            imports.filter(|(import, _)| import.need == Need::Required).flat_map(|(_, it)| it);
        let lacking = required.find(|&&provider| !is_there(provider)).map(|provider| {
            Error::ProviderSkipped {
                module: module.name.clone(),
                provider: self.roles[provider].module.name.clone(),
            }
        });
        self.failures.add(position, lacking);
        !self.failures.has(position)
    }
}

/// In a reload, a role takes the position of the member of its name.
fn place(
    roles: Vec<Role>,
    running: &[Running<'_>],
    positions: &HashMap<&str, usize>,
    verb: Verb,
) -> BTreeMap<usize, Role> {
    let (mut placed, mut end) = (BTreeMap::new(), running.len());
    for role in roles {
        let replaced = positions.get(&*role.module.name).copied().filter(|at| {
            verb == Verb::Reload
                && !placed.contains_key(at)
                && running[*at].declared.name == role.module.declared_name
        });
        placed.insert(replaced.unwrap_or(end), role);
        end += usize::from(replaced.is_none());
    }
    placed
}

fn check_heap(module: &Arc<Module>, code: Code) -> Result<Code, Error> {
    match module.interfaces().find_map(|interface| interface.opaque_type()) {
        Some(ty) if !code.shares_heap() => {
            Err(Error::OtherAllocator { module: (&**module).into(), ty: ty.into() })
        }
        _ => Ok(code),
    }
}
