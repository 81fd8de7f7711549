//! `cargo xtask bench`

mod c;
mod costs;
mod modules;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::cargo;

pub(crate) fn run(shell: &Shell, entries: u32, only_costs: bool) -> Result<()> {
    let _folder = shell.push_dir("benches");
    if !only_costs {
        let _entries = shell.push_env("MUSTER_BENCH_ENTRIES", entries.to_string());
        let plugin = cargo::build(shell, "bench-plugin", &[])?;
        let runner = cargo::build(shell, "bench-runner", &[])?;
        cmd!(shell, "{runner} {plugin}").quiet().run()?;
        c::run(shell, entries)?;
    }
    costs::on_this_machine(shell)?;
    modules::builds(shell)?;
    costs::on_microcontrollers()
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}
