//! Resolves a whole set of modules.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use crate::{Binding, Module, Party, Problem, Wanted, Warning, order};

/// How a set of modules runs together. Numbers are positions in that set.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plan {
    /// The start order: providers first, and otherwise the order of the set.
    pub order: Vec<usize>,
    /// For each module, the binding of each of its imports.
    pub bindings: Vec<Vec<Binding>>,
    /// What may fail later.
    pub warnings: Vec<Warning>,
}

/// Finds each import's provider, and an order in which the modules can start.
///
/// # Errors
///
/// Every problem that the set has.
pub fn plan(modules: &[&Module]) -> Result<Plan, Vec<Problem>> {
    let mut problems = Vec::new();
    let exporters = index_exporters(modules, &mut problems);
    let (mut bindings, mut warnings) = (Vec::with_capacity(modules.len()), Vec::new());
    for &module in modules {
        let mut bound = Vec::with_capacity(module.imports.len());
        for import in &module.imports {
            let wanted = Wanted { importer: Some(module), interface: &import.interface };
            let candidates = exporters.get(import.interface.name.as_str()).into_iter().flatten();
            match wanted.bind(candidates.map(|&position| (position, modules[position]))) {
                Ok(binding) => {
                    let methods = import.interface.methods.iter().zip(&binding.methods);
                    warnings.extend(methods.filter(|(_, found)| found.is_none()).map(
                        |(method, _)| Warning::MissingMethod {
                            importer: module.into(),
                            provider: modules[binding.provider].into(),
                            interface: import.interface.name.clone(),
                            method: method.name.clone(),
                        },
                    ));
                    bound.push(binding);
                }
                Err(problem) => problems.push(*problem),
            }
        }
        bindings.push(bound);
    }

    let needs: Vec<Vec<usize>> = bindings
        .iter()
        .map(|bound| bound.iter().map(|binding| binding.provider).collect())
        .collect();
    let order = order::providers_first(&needs);
    let cycles = order::cycles(&needs, &order);
    problems.extend(cycles.iter().map(|cycle| describe_cycle(cycle, modules, &bindings)));
    if problems.is_empty() { Ok(Plan { order, bindings, warnings }) } else { Err(problems) }
}

/// The modules that export each interface. A second module of one name is reported and left out,
/// so that it does not also count as a second provider.
fn index_exporters<'a>(
    modules: &[&'a Module],
    problems: &mut Vec<Problem>,
) -> BTreeMap<&'a str, Vec<usize>> {
    let mut first_of_name = BTreeMap::new();
    let mut exporters = BTreeMap::<&str, Vec<usize>>::new();
    for (position, &module) in modules.iter().enumerate() {
        let first_position = *first_of_name.entry(module.name.as_str()).or_insert(position);
        if first_position != position {
            let first = modules[first_position];
            problems.push(Problem::DuplicateModule {
                name: module.name.clone(),
                origins: [first.origin.clone(), module.origin.clone()],
                packages: [first.package.clone(), module.package.clone()],
            });
            continue;
        }
        for export in &module.exports {
            let positions = exporters.entry(&export.name).or_default();
            if positions.last() != Some(&position) {
                positions.push(position);
            }
        }
    }
    exporters
}

fn describe_cycle(cycle: &[usize], modules: &[&Module], bindings: &[Vec<Binding>]) -> Problem {
    let providers = cycle.iter().cycle().skip(1);
    let steps = cycle.iter().zip(providers).filter_map(|(&importer, &provider)| {
        let binding = bindings[importer].iter().find(|binding| binding.provider == provider)?;
        let interface = modules[provider].exports[binding.export].name.clone();
        Some((Party::from(modules[importer]), interface))
    });
    Problem::Cycle { steps: steps.collect() }
}

/// What would be lost, or would break, if `new` took the place of the running `old`, which
/// `importers` are bound to.
pub fn check_replacement<'a>(
    old: &Module,
    new: &Module,
    importers: impl IntoIterator<Item = Wanted<'a>>,
) -> Vec<Problem> {
    let dropped = old.state.iter().filter(|field| !new.state.contains(field));
    let dropped =
        dropped.map(|field| Problem::StateDropped { module: new.into(), field: field.clone() });
    let broken =
        importers.into_iter().filter_map(|wanted| match *wanted.bind([(0, new)]).err()? {
            Problem::NoProvider { importer, interface, .. } => {
                Some(Problem::ExportDropped { module: new.into(), importer, interface })
            }
            problem => Some(problem),
        });
    dropped.chain(broken).collect()
}
