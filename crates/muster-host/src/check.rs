//! Says whether files would load, without running them.

use muster_plan::{Collection, Module, Warning};
use muster_scan::Role;

use crate::survey::{self, Candidate};
use crate::{Error, FileFault, Sources};

/// What [`check`] found.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The modules: in start order if they have one.
    pub modules: Vec<Module>,
    /// How many collections were checked.
    pub collections: usize,
    /// Everything that would stop the modules from loading, or a collection from being used.
    pub errors: Vec<Error>,
    /// What may fail later.
    pub warnings: Vec<Warning>,
}

/// Checks modules against each other, and collections for duplicate keys, and runs no code.
///
/// It takes programs as well as libraries, built for any machine.
pub fn check(sources: impl Into<Sources>) -> Report {
    let sources = sources.into();
    let mut report = Report::default();
    if sources.linked {
        match survey::linked_modules() {
            Ok(linked) => report.modules.extend(linked.into_iter().map(|found| found.module)),
            Err(error) => report.errors.push(error),
        }
    }
    for file in survey::candidates(&sources, &mut report.errors) {
        if let Err(fault) = report.add(&file) {
            report.errors.push(fault.at(&file.path));
        }
    }
    match muster_plan::plan(&report.modules.iter().collect::<Vec<_>>()) {
        Ok(plan) => {
            report.modules = plan.order.iter().map(|&next| report.modules[next].clone()).collect();
            report.warnings = plan.warnings;
        }
        Err(problems) => report.errors.extend(problems.into_iter().map(Error::from)),
    }
    report
}

impl Report {
    fn add(&mut self, file: &Candidate) -> Result<(), FileFault> {
        let binary = muster_scan::scan(&file.path)?;
        let modules = survey::modules_in(&binary, &file.path)?;
        let collections = Collection::read_all(binary.sections.iter().flat_map(|s| s.records()))?;
        let is_meant_as_plugin = file.is_named && binary.role == Role::SharedLibrary;
        if is_meant_as_plugin && modules.is_empty() && collections.is_empty() {
            return Err(FileFault::NoModules);
        }
        let origin = file.path.to_string_lossy();
        let problems = collections.iter().flat_map(|collection| collection.problems(&origin));
        self.errors.extend(problems.map(Error::from));
        self.collections += collections.len();
        self.modules.extend(modules.into_iter().map(|found| found.module));
        Ok(())
    }
}
