//! `cargo xtask cross`: the tests in `tests/link` for every platform, linker and profile, and the
//! tests of the host for each system.
//!
//! Nothing is skipped: a cell whose tools are missing fails.

mod case;
mod cell;
mod extras;
mod hosts;
pub(crate) mod platform;

use std::collections::BTreeSet;
use std::path::Path;
use std::thread;
use std::time::Instant;

use anyhow::{Result, ensure};
use xshell::Shell;

use self::case::Case;
use self::cell::{Bench, Cell};
use self::extras::{EXTRAS, Extra};
use self::platform::{PLATFORMS, Platform, Profile};
use crate::rig::Rig;

/// Each has a target folder of its own, and always the same platforms, so that it stays warm.
const WORKERS: usize = 2;

type Run<'a> = dyn Fn(&Bench<'_>) -> Result<()> + Sync + 'a;

/// A cell or an extra.
struct Test<'a> {
    name: String,
    remark: &'static str,
    targets: &'a [&'a str],
    run: Box<Run<'a>>,
}

pub(crate) fn run(shell: &Shell, filters: &[String]) -> Result<()> {
    let began = Instant::now();
    let sources = [shell.read_dir("tests/link/src/bin")?, shell.read_dir("tests/link/c")?].concat();
    let cases = sources.iter().map(|path| Case::read(path)).collect::<Result<Vec<_>>>()?;
    let mut queues: [Vec<Test<'_>>; WORKERS] = Default::default();
    for (position, platform) in PLATFORMS.iter().enumerate() {
        let remark =
            if platform.runner.is_some() { "" } else { " (linked and read back, not run)" };
        let targets = std::slice::from_ref(&platform.target);
        queues[position % WORKERS].extend(cells(platform, &cases).map(|cell| Test {
            name: cell.name(),
            remark,
            targets,
            run: Box::new(move |bench| cell.test(bench)),
        }));
        if platform.has("host") {
            let (name, run) = (
                format!("{}/host", platform.name),
                Box::new(|bench: &Bench<'_>| hosts::test(bench, platform)),
            );
            // The other worker has the Windows link tests, and the extras.
            queues[0].push(Test { name, remark, targets, run });
        }
    }
    queues[WORKERS - 1].extend(EXTRAS.map(|Extra { name, targets, test }| Test {
        name: name.into(),
        remark: "",
        targets,
        run: Box::new(test),
    }));
    for queue in &mut queues {
        queue.retain(|test| filters.iter().all(|filter| test.name.contains(filter)));
    }
    let total = queues.iter().flatten().count();
    ensure!(total > 0, "no test matches; one is named as in `linux-bfd/mixed/release/gcc`");

    let targets: BTreeSet<_> =
        queues.iter().flatten().flat_map(|test| test.targets).copied().collect();
    let rig = &Rig::install(&Vec::from_iter(targets))?;
    let tool = &crate::cargo::build(shell, "muster-cli", &[])?;
    println!("running {total} tests");
    let failed = thread::scope(|scope| {
        let start = |(worker, queue)| scope.spawn(move || work(rig, tool, worker, queue));
        let workers: Vec<_> = queues.iter().map(Vec::as_slice).enumerate().map(start).collect();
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
    ensure!(failed == 0, "run one test again with `cargo xtask cross NAME`");
    Ok(())
}

/// A Rust test takes the platform's compilers in turn, and a C program each that can link.
fn cells<'a>(platform: &'a Platform, cases: &'a [Case]) -> impl Iterator<Item = Cell<'a>> {
    let pairs = Profile::ALL
        .into_iter()
        .flat_map(move |profile| cases.iter().map(move |case| (case, profile)));
    pairs.filter(|(case, profile)| case.applies(platform, *profile)).flat_map(
        move |(case, profile)| {
            let turn = profile as usize % platform.compilers.len();
            let compilers = platform.compilers.iter().enumerate();
            let chosen = compilers.filter(move |(at, compiler)| {
                if case.is_rust() { *at == turn } else { compiler.link.is_some() }
            });
            chosen.map(move |(_, &compiler)| Cell { case, platform, profile, compiler })
        },
    )
}

/// Gives how many failed.
fn work(rig: &Rig, tool: &Path, worker: usize, queue: &[Test<'_>]) -> Result<usize> {
    let shell = rig.shell()?;
    shell.change_dir("tests/link");
    let folder = crate::checkout().join(format!("target/cross/{worker}"));
    let (bench, mut failed) = (Bench { rig, shell, folder, tool }, 0);
    for Test { name, remark, run, .. } in queue {
        match run(&bench) {
            Ok(()) => println!("test {name} ... ok{remark}"),
            Err(error) => {
                failed += 1;
                println!("test {name} ... FAILED\n{error:#}");
            }
        }
    }
    Ok(failed)
}

#[test]
fn the_manual_says_what_each_platform_gets() {
    let page = include_str!("../../../docs/platforms.md");
    for platform in &PLATFORMS {
        let row = page.lines().find(|line| line.starts_with(&format!("| `{}` |", platform.name)));
        let claims: Vec<_> = row.unwrap().split('|').skip(5).take(4).map(str::trim).collect();
        let done = if platform.runner.is_some() { "run" } else { "linked" };
        let links_c = platform.compilers.iter().any(|compiler| compiler.link.is_some());
        for (claim, is_tested) in claims.iter().zip([true, true, links_c, platform.has("zig")]) {
            assert!(
                if is_tested { *claim == done } else { ["untested", "no"].contains(claim) },
                "{}",
                platform.name
            );
        }
    }
}
