//! `benches/c`, at the usual size and at ten times that.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use super::median;

const ROUNDS: usize = 11;

pub(super) fn run(shell: &Shell, entries: u32) -> Result<()> {
    println!("\n{:<44}{:>14}{:>22}{:>8}", "C", "muster.h", "qsort and bsearch", "ratio");
    for count in [entries, 10 * entries] {
        let scratch = shell.create_temp_dir()?;
        let (folder, program) = (scratch.path(), scratch.path().join("run"));
        let key = |number| BuildHasherDefault::<DefaultHasher>::new().hash_one(number);
        let lines =
            (0..count).map(|number| format!("ENTRY(entry_{number}, \"{:x}\")\n", key(number)));
        shell.write_file(folder.join("entries.h"), lines.collect::<String>())?;
        cmd!(shell, "cc -O2 -Wall -Wextra -Werror -ftrack-macro-expansion=0 -I../include -I{folder} c/run.c -o {program}").quiet().run()?;

        // By measure, and then by contender.
        let mut samples: [[Vec<f64>; 2]; 2] = Default::default();
        for (contender, argument) in
            [None, Some("by-hand")].into_iter().enumerate().cycle().take(2 * ROUNDS)
        {
            let printed = cmd!(shell, "{program} {argument...}").read()?;
            let (first, steady) = printed.split_once(' ').context("the benchmark gave no times")?;
            samples[0][contender].push(first.parse::<f64>()? / 1e3);
            samples[1][contender].push(steady.parse()?);
        }
        for (measure, samples) in
            ["first ordered loop, µs", "steady lookup, ns"].into_iter().zip(samples)
        {
            let ([own, theirs], label) =
                (samples.map(median), format!("{count} entries, {measure}"));
            println!("{label:<44}{own:>14.0}{theirs:>22.0}{:>8.2}", theirs / own);
        }
    }
    Ok(())
}
