//! Builds a Cargo project, and says what could have gone into each of its binaries.

#![forbid(unsafe_code)]

mod build;
mod graph;

use std::path::{Path, PathBuf};

pub use build::build;

/// A program or a `cdylib` of a project.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Product {
    /// Where it is.
    pub path: PathBuf,
    /// Whether it is a program.
    pub is_program: bool,
    /// The archives of its own package and of all that it depends on.
    pub inputs: Vec<Input>,
}

/// An archive that the linker may or may not have taken.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Input {
    /// The packages that lead to it, from the product's own to the archive's.
    pub chain: Vec<String>,
    /// What made it.
    pub kind: InputKind,
    /// Where it is. A package that build scripts use too may be built more than once.
    pub builds: Vec<PathBuf>,
}

/// What made an [`Input`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InputKind {
    /// It is the rlib of the crate with this name.
    Crate(String),
    /// It is the static library with this name, from a build script.
    Native(String),
}

/// Why a project could not be built.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Cargo did not start, or its output could not be read.
    #[error("cargo cannot be run ({0}); install Rust, or put cargo on the path")]
    Cargo(#[from] std::io::Error),
    /// Cargo could not describe the project.
    #[error("cargo cannot describe the project: {0}")]
    Metadata(#[from] cargo_metadata::Error),
    /// Cargo has printed why.
    #[error("the project does not build; mend the errors above")]
    Build,
}

/// The manifest that `path` is or holds, if it stands for a Cargo project.
pub fn manifest_at(path: &Path) -> Option<PathBuf> {
    let manifest = if path.ends_with("Cargo.toml") { path.into() } else { path.join("Cargo.toml") };
    manifest.is_file().then_some(manifest)
}
