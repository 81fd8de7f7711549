//! `cargo xtask cross`: the tests in `tests/link`, for every platform, linker and profile.
//!
//! Nothing is skipped: a cell whose tools are missing fails.

mod case;
mod cell;
pub(crate) mod platform;

use std::path::Path;
use std::thread;
use std::time::Instant;

use anyhow::{Result, ensure};
use xshell::Shell;

use self::case::Case;
use self::cell::{Bench, Cell};
use self::platform::{PLATFORMS, Platform, Profile};
use crate::rig::Rig;

/// Each has a target folder of its own, and always the same platforms, so that it stays warm.
const WORKERS: usize = 2;

pub(crate) fn run(shell: &Shell, filters: &[String]) -> Result<()> {
    let began = Instant::now();
    let sources = [shell.read_dir("tests/link/src/bin")?, shell.read_dir("tests/link/c")?].concat();
    let cases = sources.iter().map(|path| Case::read(path)).collect::<Result<Vec<_>>>()?;
    let is_chosen = |cell: &Cell<'_>| filters.iter().all(|filter| cell.name().contains(filter));
    let by_platform: Vec<Vec<_>> = PLATFORMS
        .iter()
        .map(|platform| cells(platform, &cases).filter(is_chosen).collect())
        .collect();
    let total = by_platform.iter().flatten().count();
    ensure!(total > 0, "no cell matches; a cell is named as in `linux-bfd/mixed/release/gcc`");

    let targets: Vec<_> =
        by_platform.iter().filter_map(|cells| Some(cells.first()?.platform.target)).collect();
    let rig = Rig::install(&targets)?;
    let tool = crate::cargo::build(shell, "muster-cli", &[])?;
    println!("running {total} tests");
    let failed = thread::scope(|scope| {
        let start = |worker| {
            let (cells, rig, tool) =
                (by_platform.iter().skip(worker).step_by(WORKERS).flatten(), &rig, &tool);
            scope.spawn(move || work(rig, tool, worker, cells))
        };
        let workers: Vec<_> = (0..WORKERS).map(start).collect();
        workers
            .into_iter()
            .map(|worker| worker.join().expect("a worker does not panic"))
            .sum::<Result<usize>>()
    })?;

    let (verdict, passed) = (if failed == 0 { "ok" } else { "FAILED" }, total - failed);
    println!(
        "\ntest result: {verdict}. {passed} passed; {failed} failed; finished in {:.0?}",
        began.elapsed()
    );
    ensure!(failed == 0, "run one cell again with `cargo xtask cross NAME`");
    Ok(())
}

/// A Rust test takes the platform's compilers in turn, and a C program each that can link.
fn cells<'a>(platform: &'a Platform, cases: &'a [Case]) -> impl Iterator<Item = Cell<'a>> {
    let pairs = Profile::ALL
        .into_iter()
        .flat_map(move |profile| cases.iter().map(move |case| (case, profile)));
    pairs.filter(|(case, profile)| case.applies(platform, *profile)).flat_map(
        move |(case, profile)| {
            let turn = [0, 1, 0, 1][profile as usize] % platform.compilers.len();
            let compilers = platform.compilers.iter().enumerate();
            let chosen = compilers.filter(move |(at, compiler)| {
                if case.is_rust() { *at == turn } else { compiler.link.is_some() }
            });
            chosen.map(move |(_, &compiler)| Cell { case, platform, profile, compiler })
        },
    )
}

/// Gives how many failed.
fn work<'a>(
    rig: &Rig,
    tool: &Path,
    worker: usize,
    cells: impl Iterator<Item = &'a Cell<'a>>,
) -> Result<usize> {
    let shell = rig.shell()?;
    shell.change_dir("tests/link");
    let folder = crate::checkout().join(format!("target/cross/{worker}"));
    let bench = Bench { rig, shell, folder, tool };
    let mut failed = 0;
    for cell in cells {
        let how =
            if cell.platform.runner.is_some() { "" } else { " (linked and read back, not run)" };
        match cell.test(&bench) {
            Ok(()) => println!("test {} ... ok{how}", cell.name()),
            Err(error) => {
                failed += 1;
                println!("test {} ... FAILED\n{error:#}", cell.name());
            }
        }
    }
    Ok(failed)
}
