//! Resolves a whole set of modules.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use foldhash::fast::RandomState;

use crate::{Binding, Import, Module, Need, Party, Problem, Wanted, Warning, order};

type ByName<'a, T> = hashbrown::HashMap<&'a str, T, RandomState>;

/// A module of a set. Numbers here and in a [`Plan`] are positions in that set.
#[derive(Clone, Debug)]
pub struct Entrant<'a> {
    /// Its description.
    pub module: &'a Module,
    /// Whether it runs already.
    pub standing: Standing,
}

/// Whether a module runs already.
#[derive(Clone, Debug)]
pub enum Standing {
    /// It does not.
    New,
    /// It runs, and keeps these providers.
    Running(Vec<usize>),
    /// It replaces a version whose imports, by name, had these providers. Where several would
    /// fit, an import keeps the one that it had.
    Replacing(Vec<(String, usize)>),
}

impl<'a> From<&'a Module> for Entrant<'a> {
    fn from(module: &'a Module) -> Self {
        Self { module, standing: Standing::New }
    }
}

/// How a set of modules runs together.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Plan {
    /// The start order: providers first, and otherwise the order of the set.
    pub order: Vec<usize>,
    /// For each module that is to start, the provider of each import that has exactly one.
    pub providers: Vec<Vec<Option<usize>>>,
    /// Each reason why the set cannot run, with the module to leave out for it.
    pub problems: Vec<(usize, Problem)>,
    /// What may fail later.
    pub warnings: Vec<Warning>,
}

/// Finds each import's provider, and an order in which the modules can start.
pub fn resolve(entrants: &[Entrant<'_>]) -> Plan {
    let mut resolver = Resolver {
        entrants,
        exporters: ByName::with_capacity_and_hasher(entrants.len(), RandomState::default()),
        wishes: vec![Vec::new(); entrants.len()],
        plan: Plan::default(),
    };
    resolver.index_exporters();
    for (position, Entrant { module, .. }) in entrants.iter().enumerate() {
        let providers = module.imports.iter().map(|import| resolver.import(position, import));
        let providers = providers.collect();
        resolver.plan.providers.push(providers);
    }
    resolver.order();
    resolver.plan
}

struct Resolver<'a> {
    entrants: &'a [Entrant<'a>],
    exporters: ByName<'a, Vec<usize>>,
    /// For each module, the providers of its imports of many. They start first if they can.
    wishes: Vec<Vec<usize>>,
    plan: Plan,
}

impl<'a> Resolver<'a> {
    fn module(&self, position: usize) -> &'a Module {
        self.entrants[position].module
    }

    fn is_running(&self, position: usize) -> bool {
        matches!(self.entrants[position].standing, Standing::Running(_))
    }

    /// A second module of one name is reported and left out, so that it does not also count as a
    /// second provider. Instances of one module come from one place.
    fn index_exporters(&mut self) {
        let table =
            || ByName::with_capacity_and_hasher(self.entrants.len(), RandomState::default());
        let (mut named, mut declared) = (table(), table());
        for (position, &Entrant { module, .. }) in self.entrants.iter().enumerate() {
            let namesake = *named.entry(&module.name).or_insert(position);
            let sibling = self.module(*declared.entry(&module.declared_name).or_insert(position));
            let twin = if namesake != position {
                Some((self.module(namesake), &module.name))
            } else {
                (sibling.origin != module.origin).then_some((sibling, &module.declared_name))
            };
            if let Some((first, name)) = twin {
                let origins = [first.origin.clone(), module.origin.clone()];
                let packages = [first.package.clone(), module.package.clone()];
                let problem = Problem::DuplicateModule { name: name.clone(), origins, packages };
                self.plan.problems.push((position, problem));
                continue;
            }
            for export in &module.exports {
                let positions = self.exporters.entry(&export.name).or_default();
                if positions.last() != Some(&position) {
                    positions.push(position);
                }
            }
        }
    }

    fn import(&mut self, importer: usize, import: &'a Import) -> Option<usize> {
        let (interface, from) = (&*import.interface, import.from.as_deref());
        let wanted = Wanted { importer: Some(self.module(importer)), interface, from };
        let exporters = self.exporters.get(interface.name.as_str()).map_or(&[][..], Vec::as_slice);
        let entrants = self.entrants;
        let among = |positions: &[usize]| {
            wanted.bind(positions.iter().map(|&position| (position, entrants[position].module)))
        };
        if import.need == Need::Many {
            // A copy, since `accept` changes the resolver.
            for provider in Vec::from(exporters) {
                // One bad plugin should not take down what gathers them all.
                let blamed = if self.is_running(provider) { importer } else { provider };
                if self.is_running(blamed)
                    || self.accept(importer, import, among(&[provider]), blamed).is_some()
                {
                    self.wishes[importer].push(provider);
                }
            }
            return None;
        }
        let earlier = match &entrants[importer].standing {
            Standing::Running(_) => return None,
            Standing::Replacing(earlier) => earlier.iter().find(|(name, _)| *name == import.name),
            Standing::New => None,
        };
        // A module that also exports the interface means some other provider, if there is one.
        let others: Vec<_>;
        let candidates = match exporters {
            [_, _, ..] if exporters.contains(&importer) => {
                others = exporters.iter().copied().filter(|&it| it != importer).collect();
                &others
            }
            _ => exporters,
        };
        let bound = among(candidates).or_else(|problem| match (&*problem, earlier) {
            (Problem::ManyProviders { .. }, Some(&(_, kept))) => {
                among(&[kept]).map_err(|_| problem)
            }
            _ => Err(problem),
        });
        self.accept(importer, import, bound, importer)
    }

    fn accept(
        &mut self,
        importer: usize,
        import: &Import,
        bound: Result<Binding, Box<Problem>>,
        blamed: usize,
    ) -> Option<usize> {
        let problem = match bound {
            Ok(binding) => {
                self.warn_of_missing_methods(importer, import, &binding);
                return Some(binding.provider);
            }
            Err(problem) => problem,
        };
        match (import.need == Need::Required, &*problem) {
            (false, Problem::NoProvider { .. } | Problem::NoSuchProvider { .. }) => {}
            (false, Problem::WrongVersion { .. }) => {
                let import = import.name.clone();
                self.plan.warnings.push(Warning::PassedOver { import, cause: problem });
            }
            _ => self.plan.problems.push((blamed, *problem)),
        }
        None
    }

    fn warn_of_missing_methods(&mut self, importer: usize, import: &Import, binding: &Binding) {
        for (method, found) in import.interface.methods.iter().zip(&binding.methods) {
            if found.is_none() && !method.has_default {
                self.plan.warnings.push(Warning::MissingMethod {
                    importer: self.module(importer).into(),
                    provider: self.module(binding.provider).into(),
                    interface: import.interface.name.clone(),
                    method: method.name.clone(),
                });
            }
        }
    }

    fn needs(&self) -> Vec<Vec<usize>> {
        let needs_of = |(position, entrant): (usize, &Entrant<'_>)| {
            let kept = match &entrant.standing {
                Standing::Running(providers) => providers.as_slice(),
                _ => &[],
            };
            let bound = self.plan.providers[position].iter().flatten();
            bound.chain(kept).chain(&self.wishes[position]).copied().collect()
        };
        self.entrants.iter().enumerate().map(needs_of).collect()
    }

    /// Where needs form a circle, wishes give way first and optional imports next.
    fn order(&mut self) {
        let remedies: [fn(&mut Self, &[usize]); 2] =
            [Self::drop_wishes, Self::drop_optional_imports];
        let mut needs = self.needs();
        for remedy in remedies.map(Some).into_iter().chain([None]) {
            self.plan.order = order::providers_first(&needs);
            if self.plan.order.len() == needs.len() {
                return;
            }
            let components = order::components(&needs);
            match remedy {
                Some(remedy) => {
                    remedy(self, &components);
                    needs = self.needs();
                }
                None => self.refuse_cycles(&mut needs, &components),
            }
        }
        self.plan.order = order::providers_first(&needs);
    }

    fn drop_wishes(&mut self, components: &[usize]) {
        for (wishes, &own) in self.wishes.iter_mut().zip(components) {
            wishes.retain(|&provider| components[provider] != own);
        }
    }

    fn drop_optional_imports(&mut self, components: &[usize]) {
        for (position, providers) in self.plan.providers.iter_mut().enumerate() {
            let module = self.entrants[position].module;
            for (import, provider) in module.imports.iter().zip(providers) {
                let closes_circle = |&mut provider: &mut usize| {
                    import.need == Need::Optional && components[provider] == components[position]
                };
                if let Some(provider) = provider.take_if(closes_circle) {
                    self.plan.warnings.push(Warning::OptionalCycle {
                        importer: module.into(),
                        import: import.name.clone(),
                        provider: self.entrants[provider].module.into(),
                    });
                }
            }
        }
    }

    fn refuse_cycles(&mut self, needs: &mut [Vec<usize>], components: &[usize]) {
        for cycle in order::cycles(needs, components) {
            let providers = cycle.iter().cycle().skip(1);
            let steps = cycle.iter().zip(providers).map(|(&importer, &provider)| {
                (Party::from(self.module(importer)), self.interface_between(importer, provider))
            });
            let blamed = cycle.iter().find(|&&member| !self.is_running(member));
            let problem = Problem::Cycle { steps: steps.collect() };
            self.plan.problems.push((*blamed.unwrap_or(&cycle[0]), problem));
        }
        for (providers, &own) in needs.iter_mut().zip(components) {
            providers.retain(|&provider| components[provider] != own);
        }
    }

    /// What a running module imports from a provider is not in the plan, so that is any export.
    fn interface_between(&self, importer: usize, provider: usize) -> String {
        let imports = self.module(importer).imports.iter().zip(&self.plan.providers[importer]);
        let bound = imports.filter(|(_, bound)| **bound == Some(provider));
        let mut names =
            bound.map(|(import, _)| &import.interface).chain(&self.module(provider).exports);
        names.next().map(|interface| interface.name.clone()).unwrap_or_default()
    }
}
