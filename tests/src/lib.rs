//! Builds what the tests need: the modules in `plugins/examples`, and the tool.

mod project;

use std::collections::HashMap;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use cargo_metadata::Message;
use muster_host::{Error, Host, Loaded, Sources};
pub use project::Project;
use tempfile::TempDir;

/// The root of the checkout.
pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("")
}

/// The name of a library's file on this system.
pub fn file_name(name: &str) -> String {
    format!("{DLL_PREFIX}{name}{DLL_SUFFIX}")
}

/// A test module's shared library. Where cargo cannot run, `MUSTER_TEST_PLUGINS` names their folder.
pub fn plugin(name: &str) -> PathBuf {
    if let Some(folder) = std::env::var_os("MUSTER_TEST_PLUGINS") {
        return Path::new(&folder).join(file_name(name));
    }
    static BUILT: LazyLock<HashMap<String, PathBuf>> =
        LazyLock::new(|| build(&["--package=muster-test-plugins", "--examples"]));
    BUILT[name].clone()
}

/// The `muster` tool.
pub fn tool() -> Command {
    static BUILT: LazyLock<PathBuf> =
        LazyLock::new(|| build(&["--package=muster-cli"])["muster"].clone());
    Command::new(&*BUILT)
}

/// A new folder with a copy of each of these modules' libraries.
pub fn folder_of(names: &[&str]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in names {
        fs::copy(plugin(name), folder.path().join(file_name(name))).unwrap();
    }
    folder
}

/// Test modules by name.
pub fn sources(names: &[&str]) -> Sources {
    Sources::new().paths(names.iter().map(|name| plugin(name)))
}

/// Loads libraries that the tests have built.
pub fn load_from(host: &Host, sources: impl Into<Sources>) -> Result<Loaded, Error> {
    // SAFETY: the libraries are the tests' own.
    unsafe { host.load(sources) }
}

/// Reloads with libraries that the tests have built.
pub fn reload_from(host: &Host, sources: impl Into<Sources>) -> Result<Loaded, Error> {
    // SAFETY: the libraries are the tests' own.
    unsafe { host.reload(sources) }
}

/// Loads test modules by name, as one set.
pub fn load(host: &Host, names: &[&str]) -> Result<Loaded, Error> {
    load_from(host, sources(names))
}

/// Reloads with test modules by name, as one set.
pub fn reload(host: &Host, names: &[&str]) -> Result<Loaded, Error> {
    reload_from(host, sources(names))
}

/// A new host that runs these test modules.
pub fn host_with(names: &[&str]) -> Host {
    let host = Host::new();
    load(&host, names).unwrap();
    host
}

/// The names of a host's modules, in start order.
pub fn running(host: &Host) -> Vec<String> {
    host.modules().iter().map(|module| module.name.clone()).collect()
}

/// Asserts that a result is an error whose message has each of these parts.
#[track_caller]
pub fn assert_fails<T>(result: Result<T, impl ToString>, parts: &[&str]) {
    let Err(message) = result.map_err(|error| error.to_string()) else { panic!("it succeeded") };
    for part in parts {
        assert!(message.contains(part), "{part:?} is not in: {message}");
    }
}

/// Builds packages of the checkout, and gives each program and each example by its name.
pub fn build(selection: &[&str]) -> HashMap<String, PathBuf> {
    let output = Command::new(env!("CARGO"))
        .args(["build", "--quiet", "--message-format=json-render-diagnostics"])
        .args(selection)
        .current_dir(root())
        .stderr(Stdio::inherit())
        .output()
        .unwrap();
    assert!(output.status.success(), "cannot build {selection:?}");
    let files =
        Message::parse_stream(&*output.stdout).filter_map(|message| match message.unwrap() {
            Message::CompilerArtifact(made)
                if made.executable.is_some() || made.target.is_example() =>
            {
                Some((made.target.name, made.filenames[0].clone().into()))
            }
            _ => None,
        });
    files.collect()
}

/// The code in the manual is compiled and run.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../README.md")]
    struct Readme;

    #[doc = include_str!("../../docs/collections.md")]
    struct Collections;

    #[doc = include_str!("../../docs/modules.md")]
    struct Modules;

    #[doc = include_str!("../../docs/interfaces.md")]
    struct Interfaces;

    #[doc = include_str!("../../docs/wiring.md")]
    struct Wiring;

    #[doc = include_str!("../../docs/hosting.md")]
    struct Hosting;

    #[doc = include_str!("../../docs/init.md")]
    struct Init;

    #[doc = include_str!("../../docs/migrating.md")]
    struct Migrating;

    #[doc = include_str!("../../docs/languages.md")]
    struct Languages;
}
