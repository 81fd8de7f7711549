//! Installs cross compilers, linkers and emulators in the user's cache folder, without root.

mod debian;
mod libc;
mod sysroot;
mod windows;
mod zig;

use std::env;
use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::Shell;

pub(crate) struct Rig {
    root: PathBuf,
    /// The sysroot with every target's standard library, for the present compiler.
    sysroot: PathBuf,
}

impl Rig {
    /// Installs what is missing: the tools, and the standard library of each of `targets`.
    pub(crate) fn install(targets: &[&str]) -> Result<Self> {
        let home = || env::home_dir().map(|home| home.join(".cache"));
        let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).or_else(home);
        let root = cache.context("set XDG_CACHE_HOME or HOME")?.join("muster-cross");
        fs::create_dir_all(root.join("bin"))?;
        let lock = File::create(root.join("lock"))?;
        lock.lock()?;

        let toolchain = sysroot::Toolchain::find()?;
        let rig = Self { sysroot: root.join(&toolchain.id), root };
        debian::install(&rig)?;
        zig::install(&rig)?;
        toolchain.install(&rig, targets)?;
        if targets.iter().any(|target| target.contains("windows")) {
            windows::install(&rig)?;
        }
        Ok(rig)
    }

    /// A shell in the checkout in which cargo knows every target, and the tools are on the path.
    pub(crate) fn shell(&self) -> Result<Shell> {
        let shell = Shell::new()?;
        shell.change_dir(crate::checkout());
        let prepend = |variable: &str, folders: &[&str]| -> Result<()> {
            let inherited = env::var_os(variable).filter(|paths| !paths.is_empty());
            let own = folders.iter().map(|folder| self.root.join(folder));
            shell.set_var(
                variable,
                env::join_paths(own.chain(inherited.iter().flat_map(env::split_paths)))?,
            );
            Ok(())
        };
        prepend("PATH", &["bin", "debian/usr/bin"])?;
        prepend(
            "LD_LIBRARY_PATH",
            &["debian/usr/lib/x86_64-linux-gnu", "debian/lib/x86_64-linux-gnu"],
        )?;
        shell.set_var("RUSTC", self.sysroot.join("rustc"));
        shell.set_var("LIB", self.path("msvc"));
        shell.set_var("MACOSX_DEPLOYMENT_TARGET", "11.0");
        shell.set_var("SDKROOT", self.path("macos"));
        shell.set_var("WINEPREFIX", self.path("wine"));
        shell.set_var("WINEDEBUG", "-all");
        shell.set_var("WINEDLLOVERRIDES", "mscoree=;mshtml=;winemenubuilder.exe=d");
        shell.set_var("ZIG_GLOBAL_CACHE_DIR", self.path("zig-cache"));
        Ok(shell)
    }

    pub(crate) fn sysroot(&self) -> &Path {
        &self.sysroot
    }

    /// A file that one of the steps made.
    pub(crate) fn path(&self, relative: &str) -> PathBuf {
        self.root.join(relative)
    }

    /// A file of one of the Debian packages.
    pub(crate) fn debian(&self, relative: &str) -> PathBuf {
        self.root.join("debian").join(relative)
    }

    /// The words of a command, with the folders that `$SUPPORT` and `$DEBIAN` stand for.
    pub(crate) fn expand(&self, command: &str) -> Vec<String> {
        let (support, debian) = (crate::checkout().join("tests/link/support"), self.path("debian"));
        let expand = |word: &str| {
            word.replace("$SUPPORT", &support.to_string_lossy())
                .replace("$DEBIAN", &debian.to_string_lossy())
        };
        command.split_whitespace().map(expand).collect()
    }

    /// Fills `folder` afresh, unless it was last filled from the same `recipe`.
    fn step(
        &self,
        folder: &Path,
        recipe: &str,
        fill: impl FnOnce(&Shell) -> Result<()>,
    ) -> Result<()> {
        let stamp = folder.join(".recipe");
        if fs::read_to_string(&stamp).is_ok_and(|done| done == recipe) {
            return Ok(());
        }
        eprintln!("Setting up {}", folder.display());
        let shell = self.shell()?;
        shell.remove_path(folder)?;
        shell.change_dir(shell.create_dir(folder)?);
        fill(&shell).with_context(|| format!("cannot set up {}", folder.display()))?;
        Ok(fs::write(stamp, recipe)?)
    }
}

/// Writes a script that runs `words` with its own arguments after them.
fn write_wrapper(path: &Path, words: &[&dyn AsRef<Path>]) -> Result<()> {
    let quote = |word: &&dyn AsRef<Path>| {
        format!("'{}' ", word.as_ref().to_string_lossy().replace('\'', r"'\''"))
    };
    let script = format!("#!/bin/sh\nexec {}\"$@\"\n", words.iter().map(quote).collect::<String>());
    if fs::read_to_string(path).is_ok_and(|present| present == script) {
        return Ok(());
    }
    fs::write(path, script)?;
    Ok(fs::set_permissions(path, Permissions::from_mode(0o755))?)
}
