//! The project's own commands. CI runs nothing else.

#![forbid(unsafe_code)]

mod bench;
mod cargo;
mod checks;
mod cross;
mod demo;
mod rig;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use xshell::Shell;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run every test
    Test,
    /// Run the link tests for every platform, linker and profile, installing the tools for that
    Cross {
        /// Run only the cells whose names have all of these texts
        filters: Vec<String>,
    },

    /// Check formatting, and run clippy and rustdoc with warnings denied
    Lint,
    /// Count the words of a file with modules, and reload one of them halfway
    Demo {
        /// The file to read [default: the README]
        file: Option<PathBuf>,
    },
    /// Time each feature beside its peers, and print the ratios
    Bench {
        /// How many entries the collections have
        #[arg(long, default_value_t = 10_000)]
        entries: u32,
        /// Measure only build time, start-up and flash
        #[arg(long)]
        only_costs: bool,
    },
}

fn main() -> ExitCode {
    run(Task::parse()).map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(task: Task) -> anyhow::Result<()> {
    let shell = Shell::new()?;
    let invoked_in = shell.current_dir();
    shell.change_dir(checkout());
    match task {
        Task::Test => checks::test(&shell),
        Task::Cross { filters } => cross::run(&shell, &filters),
        Task::Lint => checks::lint(&shell),
        Task::Demo { file } => {
            let file = file.map_or("README.md".into(), |file| invoked_in.join(file));
            demo::run(&shell, &file)
        }
        Task::Bench { entries, only_costs } => bench::run(&shell, entries, only_costs),
    }
}

fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("")
}
