//! A sysroot with a standard library for each target: the toolchain's own where it has one, and
//! otherwise one built from source.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use super::{Rig, libc, write_wrapper};
use crate::cross::platform::PLATFORMS;

const HOST: &str = "x86_64-unknown-linux-gnu";

pub(super) struct Toolchain {
    sysroot: PathBuf,
    version: String,
    /// Names a folder for what only this compiler can use.
    pub(super) id: String,
}

impl Toolchain {
    pub(super) fn find() -> Result<Self> {
        let shell = Shell::new()?;
        let about = cmd!(shell, "rustc --version").read()?;
        let mut words = about.split([' ', '(']).filter(|word| !word.is_empty()).skip(1);
        let (version, commit) = words.next().zip(words.next()).context("rustc gave no version")?;
        let sysroot = cmd!(shell, "rustc --print sysroot").read()?.into();
        Ok(Self { sysroot, version: version.into(), id: format!("rust-{version}-{commit}") })
    }

    pub(super) fn install(&self, rig: &Rig, targets: &[&str]) -> Result<()> {
        let rustlib = rig.sysroot.join("lib/rustlib");
        rig.step(&rig.sysroot, &self.sysroot.to_string_lossy(), |shell| {
            shell.create_dir(&rustlib)?;
            // rust-lld looks for LLVM beside the sysroot that it was started from.
            for library in
                shell.read_dir(self.sysroot.join("lib"))?.iter().filter(|path| path.is_file())
            {
                symlink(library, rustlib.with_file_name(library.file_name().unwrap_or_default()))?;
            }
            write_wrapper(
                &rig.sysroot.join("rustc"),
                &[&self.sysroot.join("bin/rustc"), &"--sysroot", &rig.sysroot],
            )
        })?;
        for target in [HOST].iter().chain(targets) {
            let (own, private) =
                (self.sysroot.join("lib/rustlib").join(target), rustlib.join(target));
            if !own.exists() {
                self.build(rig, target, &private)?;
            } else if !private.exists() {
                symlink(own, private)?;
            }
        }
        Ok(())
    }

    fn build(&self, rig: &Rig, target: &str, folder: &Path) -> Result<()> {
        let source = self.source(rig)?;
        let (crates, features) = match target {
            _ if target.contains("-none-") || target.ends_with("-uefi") => {
                ("core", "compiler-builtins-mem")
            }
            _ if target.starts_with("wasm") => ("std,panic_abort", ""),
            _ if PLATFORMS
                .iter()
                .any(|platform| platform.target == target && platform.has("host")) =>
            {
                ("std,panic_abort,panic_unwind,test", "backtrace,panic-unwind")
            }
            _ => ("std,panic_abort,panic_unwind", "backtrace,panic-unwind"),
        };
        rig.step(folder, &format!("{crates}{}", libc::recipe(target)), |shell| {
            let lib = shell.create_dir("lib")?;
            libc::install(rig, shell, target, &source)?;
            let scratch = shell.create_temp_dir()?;
            let _scratch = shell.push_dir(scratch.path());
            shell.write_file("src/lib.rs", "#![no_std]")?;
            shell.write_file(
                "Cargo.toml",
                "[workspace]\n[package]\nname = 'empty'\nedition = '2024'",
            )?;
            cmd!(shell, "cargo build --quiet --release --target {target} --target-dir built")
                .args([format!("-Zbuild-std={crates}"), format!("-Zbuild-std-features={features}")])
                .envs([("RUSTC_BOOTSTRAP", "1"), ("RUSTFLAGS", "-Cembed-bitcode=yes")])
                .quiet()
                .run()?;
            for file in shell.read_dir(format!("built/{target}/release/deps"))? {
                let name = file.file_name().unwrap_or_default().to_string_lossy();
                if name.ends_with(".rlib") && !name.starts_with("libempty-") {
                    shell.copy_file(&file, &lib)?;
                }
            }
            Ok(())
        })
    }

    /// Puts the standard library's source in the sysroot.
    fn source(&self, rig: &Rig) -> Result<PathBuf> {
        let link = rig.sysroot.join("lib/rustlib/src");
        if link.exists() {
            return Ok(link);
        }
        let (shell, mut holder) = (Shell::new()?, self.sysroot.clone());
        if !holder.join("lib/rustlib/src").exists() {
            if cmd!(shell, "micromamba --version").ignore_stderr().read().is_ok() {
                let package = format!("rust-src={}", self.version);
                holder = rig.sysroot.join("source");
                cmd!(
                    shell,
                    "micromamba create --yes --quiet --no-deps -c conda-forge -p {holder} {package}"
                )
                .run()?;
            } else {
                cmd!(shell, "rustup component add rust-src").run()?;
            }
        }
        symlink(holder.join("lib/rustlib/src"), &link)?;
        Ok(link)
    }
}
