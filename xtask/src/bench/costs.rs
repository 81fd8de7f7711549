//! What `benches/cost` takes to build, runs before `main`, and needs in flash and RAM.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::cross::platform::PLATFORMS;
use crate::rig::Rig;

const BUILDS: usize = 3;

pub(super) fn on_this_machine(shell: &Shell) -> Result<()> {
    cmd!(shell, "cargo fetch --quiet").quiet().run()?;
    // Cargo builds a path dependency incrementally and one from a registry not, so this is only fair.
    let _whole = shell.push_env("CARGO_INCREMENTAL", "0");
    let libraries = ["", "muster", "linkme", "inventory"];
    let (mut seconds, mut constructors) = (libraries.map(|_| Vec::new()), [0; 4]);
    for _ in 0..BUILDS {
        for (at, library) in libraries.iter().enumerate() {
            let (folder, features) = (shell.create_temp_dir()?, format!("std read {library}"));
            let (folder, before) = (folder.path(), children_seconds()?);
            cmd!(
                shell,
                "cargo build --quiet -p bench-cost --features {features} --target-dir {folder}"
            )
            .quiet()
            .run()?;
            seconds[at].push(children_seconds()? - before);
            let sizes = section_sizes(shell, &folder.join("debug/bench-cost"))?;
            let tables = [".preinit_array", ".init_array", ".ctors"]
                .iter()
                .filter_map(|name| sizes.get(*name));
            constructors[at] = tables.sum::<usize>() / size_of::<usize>();
        }
    }
    let seconds = seconds.map(super::median);
    println!(
        "\n{:<12}{:>20}{:>18}{:>32}",
        "3 entries", "clean build, CPU s", "ratio to Muster", "functions added before `main`"
    );
    for at in 1..libraries.len() {
        let (ratio, added) = (seconds[at] / seconds[1], constructors[at] - constructors[0]);
        println!("{:<12}{:>20.2}{ratio:>18.2}{added:>32}", libraries[at], seconds[at]);
    }
    Ok(())
}

pub(super) fn on_microcontrollers() -> Result<()> {
    let platforms =
        PLATFORMS.iter().filter(|platform| ["cortex-m0", "cortex-m4"].contains(&platform.name));
    let rig = Rig::install(&platforms.clone().map(|platform| platform.target).collect::<Vec<_>>())?;
    let shell = rig.shell()?;
    shell.change_dir("benches");
    shell.set_var("CARGO_PROFILE_RELEASE_OPT_LEVEL", "s");
    shell.set_var("CARGO_PROFILE_RELEASE_LTO", "fat");
    println!("\n{:<24}{:>20}{:>20}{:>16}", "bytes", "flash to walk", "flash for 3 entries", "RAM");
    for platform in platforms {
        let (target, link) = (platform.target, &rig.expand(platform.link));
        let measure = |features: &str| -> Result<[usize; 2]> {
            cmd!(shell, "cargo rustc --quiet --release -p bench-cost --target {target} --target-dir target/firmware")
                .args(["--features", features, "--"])
                .args(link)
                .quiet()
                .run()?;
            let file = format!("target/firmware/{target}/release/bench-cost");
            let table = cmd!(shell, "llvm-size {file}").read()?;
            let sizes: Vec<usize> =
                table.split_whitespace().filter_map(|word| word.parse().ok()).collect();
            let [text, data, bss] = *sizes.first_chunk().context("llvm-size gave no sizes")?;
            Ok([text + data, data + bss])
        };
        let empty = measure("")?;
        for library in ["muster", "linkme"] {
            let (held, read) = (measure(library)?, measure(&format!("{library} read"))?);
            let label = format!("{} {library}", platform.name);
            println!(
                "{label:<24}{:>20}{:>20}{:>16}",
                read[0] - held[0],
                held[0] - empty[0],
                read[1] - empty[1]
            );
        }
    }
    Ok(())
}

fn section_sizes(shell: &Shell, file: &Path) -> Result<BTreeMap<String, usize>> {
    let table = cmd!(shell, "size -A {file}").read()?;
    let rows = table.lines().map(str::split_whitespace);
    Ok(rows.filter_map(|mut row| Some((row.next()?.into(), row.next()?.parse().ok()?))).collect())
}

/// The processor time of all children that have ended, from fields 16 and 17 in `proc_pid_stat(5)`.
pub(super) fn children_seconds() -> Result<f64> {
    const TICKS_PER_SECOND: f64 = 100.0;
    let stat = std::fs::read_to_string("/proc/self/stat")?;
    let from_third = stat.rsplit_once(") ").context("/proc/self/stat has no name in it")?.1;
    let ticks = from_third.split(' ').skip(13).take(2).map(str::parse::<f64>);
    Ok(ticks.sum::<Result<f64, _>>()? / TICKS_PER_SECOND)
}
