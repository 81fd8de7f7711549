//! Checks a new version of a module against the one that runs.

use alloc::vec::Vec;

use crate::{Module, Problem, Wanted};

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
            Problem::NoProvider { importer, interface, .. }
            | Problem::NoSuchProvider { importer, interface, .. } => {
                Some(Problem::ExportDropped { module: new.into(), importer, interface })
            }
            problem => Some(problem),
        });
    dropped.chain(broken).collect()
}
