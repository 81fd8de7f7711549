//! Says whether files would work, without running them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use muster_plan::{Catalogue, Collection, Entrant, Linked, Module, Problem, Tally, Warning};
use muster_record::Kind;
use muster_scan::{Binary, Format, Role};

use crate::cast::Cast;
use crate::survey::{self, Candidate, Described};
use crate::{Error, FileFault, Sources};

/// What [`check`] found.
#[derive(Debug, Default)]
pub struct Report {
    /// The modules, in start order.
    pub modules: Vec<Module>,
    /// How many collections were checked.
    pub collections: usize,
    /// Everything that would stop the modules from loading, or make a collection fail or miss
    /// an entry.
    pub errors: Vec<Error>,
    /// What may fail later.
    pub warnings: Vec<Warning>,
    catalogue: Catalogue,
}

/// An archive that was offered to the linker, for [`check_linking`].
#[derive(Clone, Debug)]
pub struct Offered {
    /// What messages call it.
    pub name: String,
    /// How to have the linker keep all of it.
    pub cure: String,
    /// Its path; or several, if it is not known which build of it was offered.
    pub builds: Vec<PathBuf>,
}

/// Checks modules against each other and entries against their collections, and runs no code.
///
/// It takes programs, libraries and objects, built for any machine. If static archives are named
/// beside programs or libraries, it reports what they held that none of those has.
pub fn check(sources: impl Into<Sources>) -> Report {
    let sources = sources.into();
    let mut report = Report::default();
    if sources.linked {
        match survey::linked_modules(&mut report.catalogue) {
            Ok(linked) => report.add_modules(linked, None, &sources),
            Err(error) => report.errors.push(error),
        }
    }
    let mut files = Vec::new();
    for file in survey::candidates(&sources, &mut report.errors) {
        match muster_scan::scan(&file.path) {
            Ok(binaries) => files.push((file, binaries)),
            Err(fault) => report.errors.push(FileFault::from(fault).at(&file.path)),
        }
    }
    let is_archive = |(_, binaries): &(_, Vec<Binary>)| binaries[0].role == Role::Archive;
    let (archives, mut others): (Vec<_>, Vec<_>) = files.into_iter().partition(is_archive);
    if others.is_empty() {
        others = archives;
    } else if !archives.is_empty() {
        let offered =
            archives.iter().map(|(file, binaries)| offered_by_hand(&file.path, &binaries[0]));
        let linked: Vec<_> =
            others.iter().map(|(file, binaries)| (&*file.path, &binaries[..])).collect();
        report.add_losses(&linked, &offered.collect::<Vec<_>>());
    }
    let is_compared = report.errors.iter().any(|error| matches!(error, Error::Problem(_)));
    for (file, binaries) in &others {
        if let Err(fault) = report.add_file(file, binaries, &sources, is_compared) {
            report.errors.push(fault.at(&file.path));
        }
    }
    if report.errors.is_empty() {
        report.add_joined(&others);
    }
    report.plan(&sources);
    report
}

/// Reports the entries and modules that were `offered` to the linker and that `binary` lacks.
pub fn check_linking(binary: &Path, offered: &[Offered]) -> Report {
    let mut report = Report::default();
    match muster_scan::scan(binary) {
        Ok(binaries) => report.add_losses(&[(binary, &binaries)], offered),
        Err(fault) => report.errors.push(FileFault::from(fault).at(binary)),
    }
    report
}

fn offered_by_hand(path: &Path, archive: &Binary) -> Offered {
    let name = path.display().to_string();
    let flags = match archive.machine.format {
        Format::MachO => format!("-Wl,-force_load,{name}"),
        Format::Pe if path.extension() == Some("lib".as_ref()) => format!("/WHOLEARCHIVE:{name}"),
        _ => format!("-Wl,--whole-archive {name} -Wl,--no-whole-archive"),
    };
    let cure = format!(
        "a linker takes only the members that something refers to, so link it with `{flags}`"
    );
    Offered { name, cure, builds: vec![path.into()] }
}

impl Report {
    /// A library that has lost all its records has been reported for that, so `may_be_empty`.
    fn add_file(
        &mut self,
        file: &Candidate,
        binaries: &[Binary],
        sources: &Sources,
        may_be_empty: bool,
    ) -> Result<(), FileFault> {
        let modules =
            survey::modules_in(survey::best_fit(binaries), &file.path, &mut self.catalogue)?;
        if binaries[0].role == Role::SharedLibrary {
            modules.iter().try_for_each(|found| survey::check_unwinds(&found.module, sources))?;
        }
        let mut problems = Vec::new();
        let mut collections = 0;
        for binary in binaries {
            let found = Collection::read_all(binary.records())?;
            let origin = file.path.to_string_lossy();
            let fresh = found.iter().flat_map(|collection| collection.problems(&origin));
            // The machines of a universal file mostly have the same problems.
            problems
                .extend(fresh.filter(|problem| !problems.contains(problem)).collect::<Vec<_>>());
            collections = collections.max(found.len());
        }
        let is_meant_as_plugin =
            file.is_named && binaries[0].role == Role::SharedLibrary && !may_be_empty;
        if is_meant_as_plugin && modules.is_empty() && collections == 0 {
            return Err(FileFault::NoModules);
        }
        self.errors.extend(problems.into_iter().map(Error::from));
        self.collections += collections;
        self.add_modules(modules, Some(&file.path), sources);
        Ok(())
    }

    fn add_modules(&mut self, found: Vec<Described>, binary: Option<&Path>, sources: &Sources) {
        for Described { module, .. } in found {
            if sources.takes(&module) && !module.resources.is_empty() {
                self.errors.extend(survey::missing_resources(&module, &survey::folder_of(binary)));
            }
            self.modules.push(module);
        }
    }

    /// Checks the named collections that one program would share with the libraries.
    fn add_joined(&mut self, files: &[(Candidate, Vec<Binary>)]) {
        let binaries =
            files.iter().map(|(file, all)| (file.path.to_string_lossy(), survey::best_fit(all)));
        let (mut joined, others): (Vec<_>, Vec<_>) =
            binaries.partition(|it| it.1.role == Role::Program);
        if joined.len() > 1 {
            joined.clear();
        }
        let has_module =
            |binary: &Binary| binary.records().flatten().any(|it| it.kind() == Kind::MODULE);
        joined.extend(
            others.into_iter().filter(|it| it.1.role == Role::SharedLibrary && has_module(it.1)),
        );
        let records: Vec<_> = joined
            .iter()
            .map(|(origin, binary)| (&**origin, binary.records().flatten().collect()))
            .collect();
        // A damaged record has been reported with its file.
        let problems = muster_plan::check_joined(&records).unwrap_or_default();
        self.errors.extend(problems.into_iter().map(|(_, problem)| problem.into()));
    }

    fn add_losses(&mut self, files: &[(&Path, &[Binary])], offered: &[Offered]) {
        let binaries = files.iter().flat_map(|(_, binaries)| *binaries);
        // A damaged record is reported with the rest of its file's problems.
        let Ok(linked) = Linked::new(binaries.flat_map(Binary::records)) else { return };
        let machines: Vec<_> =
            files.iter().flat_map(|(_, binaries)| *binaries).map(|it| it.machine).collect();
        let names: Vec<_> = files.iter().map(|(path, _)| path.display().to_string()).collect();
        for Offered { name, cure, builds } in offered {
            let mut tallies = Vec::new();
            for path in builds {
                match self.tally(&linked, &machines, path) {
                    Ok(tally) => tallies.push(tally),
                    Err(fault) => self.errors.push(fault.at(path)),
                }
            }
            // The build that was offered is the one that has most in the binary.
            let likeliest = tallies.into_iter().max_by_key(|tally| (tally.kept, tally.lost.len()));
            if let Some(Tally { lost, .. }) = likeliest.filter(|tally| !tally.lost.is_empty()) {
                let (holder, binary, cure) = (name.clone(), names.join(" or "), cure.clone());
                self.errors.push(Problem::LeftOut { holder, binary, lost, cure }.into());
            }
        }
    }

    fn tally(
        &mut self,
        linked: &Linked<'_>,
        machines: &[muster_scan::Machine],
        path: &Path,
    ) -> Result<Tally, FileFault> {
        let mut archives = muster_scan::scan(path)?;
        if archives.len() > 1 {
            archives.retain(|archive| machines.contains(&archive.machine));
        }
        let members = archives.iter().flat_map(|archive| archive.opaque_members.first());
        let archive = path.display().to_string();
        self.warnings.extend(
            members
                .map(|member| Warning::Opaque { archive: archive.clone(), member: member.clone() }),
        );
        // An rlib also bundles its build script's libraries, which are offered on their own.
        let is_rlib = path.extension() == Some("rlib".as_ref());
        let sections = archives.iter().flat_map(|archive| &archive.sections);
        let own = sections.filter(|section| !is_rlib || section.member.ends_with(".rcgu.o"));
        Ok(linked.tally(own.flat_map(|section| section.records()))?)
    }

    fn plan(&mut self, sources: &Sources) {
        let (found, passed_over): (Vec<_>, Vec<_>) =
            self.modules.drain(..).map(Arc::new).partition(|module| sources.takes(module));
        let cast = Cast::new(&found, &[], false, &sources.settings, &passed_over);
        let entrants: Vec<_> = cast.roles.iter().map(|role| Entrant::from(&*role.module)).collect();
        let plan = muster_plan::resolve(&entrants);
        self.modules = plan.order.iter().map(|&next| entrants[next].module.clone()).collect();
        self.warnings.extend(plan.warnings);
        // A module with bad settings is not in the plan, so its importers would fail as well.
        if cast.errors.is_empty() {
            let is_provided = |problem: &Problem| match problem {
                Problem::NoProvider { interface, .. }
                | Problem::NoSuchProvider { interface, .. } => sources.provided.contains(interface),
                _ => false,
            };
            let problems = plan.problems.into_iter().map(|(_, problem)| problem);
            self.errors.extend(problems.filter(|it| !is_provided(it)).map(Error::from));
        }
        self.errors.extend(cast.errors);
    }
}
