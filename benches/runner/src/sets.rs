//! Describing, resolving and starting many modules.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use libloading::Library;
use muster_host::{Host, Settings, Sources};
use muster_plan::{Entrant, Import, Interface, Module};

use crate::table::{lone_row, per_step, row};

pub(crate) const OPEN: &str = "--open";
const LIBRARIES: usize = 200;

pub(crate) fn run(library: &Path) -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    for number in 0..LIBRARIES {
        fs::copy(library, folder.path().join(format!("lib{number}.so")))?;
    }
    let mut describe = || {
        per_step(1, || {
            assert_eq!(muster_host::describe(&folder).expect("it reads").len(), 2 * LIBRARIES)
        })
    };
    // In a new process each time, since a library may stay mapped after it is closed.
    let mut open = || {
        let program = std::env::current_exe().expect("it has a path");
        let output = Command::new(program).arg(OPEN).arg(folder.path()).output().expect("it runs");
        String::from_utf8_lossy(&output.stdout).trim().parse().expect("it prints a time")
    };
    row("describing 200 libraries", &mut describe, &mut [("libloading", &mut open)]);

    let pacer = muster_host::describe(library)?.swap_remove(0);
    for (count, is_shared) in [(1_000, true), (10_000, true), (100_000, true), (10_000, false)] {
        let modules = graph(&pacer, count, is_shared);
        let entrants: Vec<_> = modules.iter().map(Entrant::from).collect();
        lone_row(
            &format!("resolving {count}{}", if is_shared { "" } else { ", all compared" }),
            &mut || per_step(1, || assert!(muster_plan::resolve(&entrants).problems.is_empty())),
        );
    }
    for count in [1_000, 10_000] {
        let settings = (0..count)
            .fold(Settings::new(), |all, number| all.instance(&number.to_string(), "stepper"));
        let sources =
            Sources::from(library).filter(|module| module.name == "stepper").settings(settings);
        lone_row(&format!("starting and stopping {count}"), &mut || {
            // SAFETY: the library is the benchmark's own.
            per_step(1, || unsafe { Host::new().load(sources.clone()) }.expect("they start"))
        });
    }
    Ok(())
}

/// Each module exports an interface of five methods and an object, and imports three at random.
/// They are shuffled. An import shares its description with the export if their bytes are the
/// same, as when both are built from one source; otherwise their types are compared.
fn graph(model: &Module, count: usize, is_shared: bool) -> Vec<Module> {
    let (mut random, wanted) = (fastrand::Rng::with_seed(4), &model.imports[0]);
    let interface = |number| {
        Arc::new(Interface {
            name: format!("bench.number-{number}"),
            ..(*wanted.interface).clone()
        })
    };
    let exports: Vec<_> = (0..count).map(interface).collect();
    let import =
        |number: usize| if is_shared { exports[number].clone() } else { interface(number) };
    let module = |number: usize| {
        let providers = (0..number.min(3)).map(|_| random.usize(..number));
        Module {
            exports: vec![exports[number].clone()],
            imports: providers
                .map(|it| Import { interface: import(it), ..wanted.clone() })
                .collect(),
            ..Module::bare(&format!("module-{number}"), "a file")
        }
    };
    let mut modules: Vec<_> = (0..count).map(module).collect();
    random.shuffle(&mut modules);
    modules
}

/// Prints how long it takes to open each library in `folder` and find a symbol in it.
pub(crate) fn time_opening(folder: &Path) -> Result<(), Box<dyn Error>> {
    let open = |entry: std::io::Result<fs::DirEntry>| -> Result<Library, Box<dyn Error>> {
        // SAFETY: the libraries are the benchmark's own, and the symbol is not used.
        unsafe {
            let library = Library::new(entry?.path())?;
            library.get::<*const ()>("bench_step")?;
            Ok(library)
        }
    };
    let (entries, mut opened) = (fs::read_dir(folder)?, Ok(Vec::new()));
    let time = per_step(1, || opened = entries.map(open).collect());
    println!("{time}");
    opened.map(drop)
}
