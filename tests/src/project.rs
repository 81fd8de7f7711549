//! Throwaway projects, as a user outside the checkout would write them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use crate::{root, tool};

/// A folder of files. `$MUSTER` in them stands for the path of the `muster` crate.
pub struct Project(PathBuf);

impl Project {
    /// An empty folder of this name in `scratch`. Its path is the same each time, and all projects
    /// there share a target folder, so that a second run builds little.
    pub fn new(scratch: &str, name: &str) -> Self {
        let folder = Path::new(scratch).join("projects").join(name);
        if folder.exists() {
            fs::remove_dir_all(&folder).unwrap();
        }
        fs::create_dir_all(&folder).unwrap();
        Self(folder)
    }

    /// Writes a file.
    pub fn file(&self, path: &str, text: &str) -> &Self {
        let (path, muster) = (self.0.join(path), root().join("crates/muster"));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text.replace("$MUSTER", &format!("{muster:?}"))).unwrap();
        self
    }

    /// Writes a package in the folder `name`. `manifest` goes on from `[package]`.
    pub fn package(&self, name: &str, manifest: &str, source: (&str, &str)) -> &Self {
        self.file(
            &format!("{name}/Cargo.toml"),
            &format!("[package]\nname = {name:?}\n{manifest}\n"),
        );
        self.file(&format!("{name}/src/{}", source.0), source.1)
    }

    /// Makes the folder a workspace of these packages.
    pub fn workspace(&self, members: &[&str]) -> &Self {
        fs::copy(root().join("Cargo.lock"), self.0.join("Cargo.lock")).unwrap();
        self.file("Cargo.toml", &format!("[workspace]\nresolver = '3'\nmembers = {members:?}\n"))
    }

    /// Runs a shell command there, in which `$INCLUDE`, `$TARGET` and `$TOOL` are set.
    pub fn run(&self, script: &str) -> Output {
        let target = self.0.with_file_name("target");
        let mut command = Command::new("sh");
        command.args(["-ec", script]).current_dir(&self.0).env_remove("RUST_BACKTRACE");
        command.envs([
            ("CARGO_TARGET_DIR", &target),
            ("TARGET", &target),
            ("INCLUDE", &root().join("include")),
        ]);
        command.envs([("CARGO_NET_OFFLINE", "true"), ("CARGO_TERM_QUIET", "true")]);
        command.env("TOOL", tool().get_program()).output().unwrap()
    }

    /// What a command that must succeed prints.
    #[track_caller]
    pub fn succeeds(&self, script: &str) -> String {
        let output = self.run(script);
        assert!(output.status.success(), "`{script}`: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Asserts that a command fails and that its errors have each of these parts, and gives them.
    #[track_caller]
    pub fn fails(&self, script: &str, parts: &[&str]) -> String {
        let output = self.run(script);
        let errors = String::from_utf8_lossy(&output.stderr).into_owned();
        crate::assert_fails(if output.status.success() { Ok(()) } else { Err(&errors) }, parts);
        errors
    }
}
