//! The tests of the host and its modules, on the other systems that load libraries.

use anyhow::{Result, ensure};
use xshell::cmd;

use super::cell::{Bench, output};
use super::platform::Platform;

/// Those in `tests/tests` that need neither cargo nor the tool.
const SUITES: [&str; 12] = [
    "evolution",
    "fakes",
    "futures",
    "handles",
    "linked",
    "loading",
    "logging",
    "reload",
    "sets",
    "settings",
    "values",
    "wiring",
];

pub(super) fn test(
    Bench { rig, shell, folder, tool }: &Bench<'_>,
    platform: &Platform,
) -> Result<()> {
    let (_checkout, target) = (shell.push_dir("../.."), platform.target);
    let (folder, variable) = (folder.join("hosts"), |name| platform.cargo_variable(name));
    let _settings = [
        platform.linker.map(|linker| shell.push_env(variable("LINKER"), linker)),
        platform.runner.map(|runner| {
            shell.push_env(
                variable("RUNNER"),
                format!("timeout 120 {}", rig.expand(runner).join(" ")),
            )
        }),
        Some(shell.push_env("CARGO_INCREMENTAL", "0")),
        Some(shell.push_env("CARGO_PROFILE_DEV_DEBUG", "false")),
    ];
    // One selection of packages for both commands, so that they share what they depend on.
    let selection =
        &["--locked", "--quiet", "-pmuster-tests", "-pmuster-test-plugins", "--target", target];
    let suites = &SUITES.map(|suite| format!("--test={suite}"));
    output(cmd!(shell, "cargo build {selection...} --target-dir {folder} --examples {suites...}"))?;

    let plugins = folder.join(target).join("debug/examples");
    if platform.runner.is_none() {
        let libraries = ["libstore.dylib", "librouter.dylib"].map(|name| plugins.join(name));
        let verdict = output(cmd!(shell, "{tool} check {libraries...}"))?;
        ensure!(verdict.ends_with("start order: store, router\n"), "it printed:\n{verdict}");
        return Ok(());
    }
    let tests =
        cmd!(shell, "cargo test {selection...} --target-dir {folder} --no-fail-fast {suites...}");
    let printed = output(tests.env("MUSTER_TEST_PLUGINS", plugins).env_remove("RUST_BACKTRACE"))?;
    ensure!(printed.matches("test result: ok.").count() == SUITES.len(), "it printed:\n{printed}");
    Ok(())
}
