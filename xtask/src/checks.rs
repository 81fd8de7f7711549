//! `cargo xtask test` and `cargo xtask lint`

use xshell::{Shell, cmd};

pub(crate) fn test(shell: &Shell) -> anyhow::Result<()> {
    cmd!(shell, "cargo test --locked --package muster --no-default-features").run()?;
    cmd!(shell, "cargo test --locked --workspace --no-fail-fast").run()?;
    Ok(())
}

pub(crate) fn lint(shell: &Shell) -> anyhow::Result<()> {
    for (command, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if cmd!(shell, "cargo {command} --version").ignore_stderr().read().is_err() {
            cmd!(shell, "rustup component add {component}").run()?;
        }
    }
    for workspace in [".", "benches", "tests/link"] {
        let _folder = shell.push_dir(workspace);
        cmd!(shell, "cargo fmt --all --check").run()?;
        cmd!(shell, "cargo clippy --locked --workspace --all-targets -- -D warnings").run()?;
    }
    // rustfmt does not follow the modules that `cfg_select!` declares.
    for folder in ["crates/muster/src/platform", "crates/muster/src/collection/index"] {
        let files = shell.read_dir(folder)?;
        cmd!(shell, "rustfmt --check --edition 2024 {files...}").run()?;
    }
    cmd!(shell, "cargo clippy --manifest-path tests/link/Cargo.toml --features modules --bin modules -- -D warnings").run()?;
    cmd!(shell, "cargo clippy --package muster --no-default-features --all-targets -- -D warnings")
        .run()?;
    cmd!(shell, "cargo doc --workspace --no-deps").env("RUSTDOCFLAGS", "-D warnings").run()?;
    Ok(())
}
