//! `cargo xtask demo`

use std::path::{Path, PathBuf};

use anyhow::ensure;
use xshell::{Shell, cmd};

use crate::cargo::build;

pub(crate) fn run(shell: &Shell, file: &Path) -> anyhow::Result<()> {
    let app = build(shell, "words", &[])?;
    let (plugins, next) = (app.with_file_name("words-plugins"), app.with_file_name("words-next"));
    install(shell, &build(shell, "words-splitter", &[])?, &plugins)?;
    install(shell, &build(shell, "words-counter", &[])?, &plugins)?;
    let next_counter =
        install(shell, &build(shell, "words-counter", &["--features=next"])?, &next)?;
    let status = std::process::Command::from(cmd!(shell, "{app} {plugins} {next_counter} {file}"))
        .status()?;
    ensure!(status.success(), "the demo ended with {status}");
    Ok(())
}

/// Copies a library into a folder, and gives the path of the copy.
fn install(shell: &Shell, library: &Path, folder: &Path) -> anyhow::Result<PathBuf> {
    shell.copy_file(library, shell.create_dir(folder)?)?;
    Ok(folder.join(library.file_name().unwrap_or_default()))
}
