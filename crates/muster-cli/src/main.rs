//! The `muster` tool. It reads arguments and prints answers; the libraries decide everything.

mod check;
mod console;
mod inspect;
mod output;
mod run;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser};
use muster_host::{Settings, Sources};

/// Inspect, check and run Muster modules.
///
/// Exits with 0 when all is well, 1 for a problem in its input, and 2 for a wrong call.
#[derive(Parser)]
#[command(name = "muster", version)]
enum Command {
    /// List the modules and collections in binaries, without running them
    #[command(after_help = "Example:\n  muster inspect target/debug/libtally.so")]
    Inspect {
        /// Programs, shared libraries, static archives or object files, for any system
        #[arg(required = true)]
        files: Vec<PathBuf>,
    },

    /// Say whether modules fit together and no entry is lost or wrong, without running them
    #[command(
        after_help = "Examples:\n  muster check .\n  muster check app plugins\n  muster check app libdrivers.a"
    )]
    Check {
        /// Programs, libraries, folders of shared libraries, or Cargo projects, which are built.
        /// A static archive is compared with the programs and libraries beside it
        #[arg(required = true)]
        paths: Vec<PathBuf>,
        /// An interface that the application provides at run time. It may be repeated
        #[arg(long, value_name = "INTERFACE")]
        provided: Vec<String>,
        #[command(flatten)]
        options: LoadOptions,
    },

    /// Start modules, and stop them on Ctrl-C or when one asks to exit
    #[command(after_help = format!(
        "Example:\n  muster run --console plugins\n\nConsole commands:\n  {}",
        console::USAGE.join("\n  "),
    ))]
    Run {
        /// Read commands from standard input, and stop at its end
        #[arg(long)]
        console: bool,
        /// Leave out what cannot be loaded, say why, and run the rest
        #[arg(long)]
        skip_failures: bool,
        /// Shared libraries, or folders of them
        #[arg(required = true)]
        paths: Vec<PathBuf>,
        #[command(flatten)]
        options: LoadOptions,
    },
}

#[derive(Args)]
struct LoadOptions {
    /// A TOML file of parameters, providers and named instances
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,
    /// Accept libraries in which a panic ends the program
    #[arg(long)]
    allow_abort: bool,
}

impl LoadOptions {
    /// What holds for every load.
    fn policy(&self) -> Sources {
        if self.allow_abort { Sources::new().allow_abort() } else { Sources::new() }
    }

    /// What holds for the paths on the command line.
    fn sources(&self) -> Result<Sources, muster_host::Error> {
        let settings = self.settings.as_ref().map(Settings::read).transpose()?;
        Ok(self.policy().settings(settings.unwrap_or_default()))
    }
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Inspect { files } => inspect::inspect(&files),
        Command::Check { paths, provided, options } => check::check(&paths, &provided, &options),
        Command::Run { console, skip_failures, paths, options } => {
            run::run(&paths, &options, skip_failures, console)
        }
    };
    outcome.unwrap_or_else(|error| {
        let kind = error.downcast_ref().map(io::Error::kind);
        if kind == Some(io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        match error.downcast_ref() {
            Some(muster_host::Error::Several(errors)) => errors.iter().for_each(output::error),
            _ => output::error(error),
        }
        ExitCode::FAILURE
    })
}
