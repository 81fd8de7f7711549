//! Builds a package and finds what that made.

use std::path::PathBuf;

use anyhow::Context;
use cargo_metadata::Message;
use xshell::{Shell, cmd};

/// Builds a package's program or library in release mode, and gives its path.
pub(crate) fn build(shell: &Shell, package: &str, flags: &[&str]) -> anyhow::Result<PathBuf> {
    let format = "--message-format=json-render-diagnostics";
    let messages =
        cmd!(shell, "cargo build --release --package {package} {format} {flags...}").read()?;
    let artifacts =
        Message::parse_stream(messages.as_bytes()).filter_map(|message| match message {
            Ok(Message::CompilerArtifact(artifact)) => Some(artifact),
            _ => None,
        });
    let own =
        artifacts.filter(|artifact| artifact.executable.is_some() || artifact.target.is_cdylib());
    let file = own.last().and_then(|artifact| artifact.filenames.into_iter().next());
    Ok(file.with_context(|| format!("building `{package}` made no file"))?.into())
}
