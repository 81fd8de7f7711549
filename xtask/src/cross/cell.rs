//! One test, built one way: build it, read it back from the file, and run it.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use xshell::{Cmd, Shell, cmd};

use super::case::Case;
use super::platform::{Compiler, Platform, Profile};
use crate::rig::Rig;

#[derive(Clone, Copy)]
pub(super) struct Cell<'a> {
    pub(super) case: &'a Case,
    pub(super) platform: &'a Platform,
    pub(super) profile: Profile,
    pub(super) compiler: Compiler,
}

/// What one worker builds with.
pub(super) struct Bench<'a> {
    pub(super) rig: &'a Rig,
    /// In `tests/link`.
    pub(super) shell: Shell,
    pub(super) folder: PathBuf,
    pub(super) tool: &'a Path,
}

impl Cell<'_> {
    pub(super) fn name(&self) -> String {
        let compiler = self.compiler.compile.split(' ').next().unwrap_or_default();
        let with =
            if self.case.objects.is_empty() { String::new() } else { format!("/{compiler}") };
        format!("{}/{}/{}{with}", self.platform.name, self.case.name, self.profile.name())
    }

    pub(super) fn test(&self, bench: &Bench<'_>) -> Result<()> {
        let scratch = bench.shell.create_dir(bench.folder.join("scratch"))?;
        let objects: Result<Vec<_>> =
            self.case.objects.iter().map(|it| self.compile(bench, it, &scratch)).collect();
        let objects = objects?;
        let built = if self.case.is_rust() {
            self.cargo(bench, &objects)
        } else {
            self.link_c(bench, &objects, &scratch)
        };
        let program = match (built, &self.case.refused) {
            (Err(error), Some(refusal)) if error.to_string().contains(refusal) => return Ok(()),
            (Ok(_), Some(refusal)) => bail!("it was built, but should fail with `{refusal}`"),
            (built, _) => built?,
        };

        let shell = &bench.shell;
        let stripped = scratch.join("stripped");
        let strip = bench.rig.expand(match self.platform.target {
            // LLVM's cannot read a static glibc program.
            "x86_64-unknown-linux-gnu" => "strip",
            // This would remove every custom section; the linker's own stripping keeps them.
            target if target.starts_with("wasm") => "llvm-strip --keep-section=muster",
            _ => "llvm-strip",
        });
        output(cmd!(shell, "env {strip...} {program} -o {stripped}"))?;
        self.check_listing(bench, &program)?;
        self.check_listing(bench, &stripped).context("once it is stripped")?;
        if self.case.is_rust() && !objects.is_empty() {
            check_archive(bench, &program, &objects, &scratch)?;
        }

        // QEMU fills RAM from the file, as no chip does, so running would not show this.
        if self.platform.target.contains("-none-") {
            let table =
                output(cmd!(shell, "llvm-readobj --elf-output-style=GNU --sections {program}"))?;
            let row =
                table.lines().find(|row| row.contains("] muster ")).context("it has no section")?;
            ensure!(!row.contains('W'), "the section is writable, and so not in flash:\n{row}");
        }

        let Some(runner) = self.platform.runner else { return Ok(()) };
        let runner = bench.rig.expand(runner);
        let printed = output(cmd!(shell, "timeout 60 {runner...} {program}"))?;
        ensure!(printed.lines().eq(&self.case.prints), "it printed:\n{printed}");
        Ok(())
    }

    fn cargo(&self, bench: &Bench<'_>, objects: &[PathBuf]) -> Result<PathBuf> {
        let (Case { name, features, .. }, target, folder) =
            (self.case, self.platform.target, &bench.folder);
        let (profile, made_in) =
            if self.profile == Profile::Dev { ("dev", "debug") } else { ("release", "release") };
        let lto = ["false", "false", "thin", "fat"][self.profile as usize];
        let link = bench.rig.expand(self.platform.link);
        let objects = objects.iter().map(|object| format!("-Clink-arg={}", object.display()));
        let build = cmd!(
            bench.shell,
            "cargo rustc --locked --quiet --bin {name} --features={features} --profile {profile}"
        );
        let build = build
            .args(["--target", target, "--target-dir"])
            .arg(folder)
            .arg("--")
            .args(objects)
            .args(link);
        let variable = self.platform.cargo_variable("LINKER");
        let build = build
            .envs(self.platform.linker.map(|linker| (&variable, linker)))
            .env("CARGO_INCREMENTAL", "0");
        let strip = if self.profile == Profile::Fat { "symbols" } else { "debuginfo" };
        output(
            build.env("CARGO_PROFILE_RELEASE_LTO", lto).env("CARGO_PROFILE_RELEASE_STRIP", strip),
        )?;
        Ok(folder.join(target).join(made_in).join(name).with_extension(self.extension()))
    }

    fn link_c(&self, bench: &Bench<'_>, objects: &[PathBuf], scratch: &Path) -> Result<PathBuf> {
        let main = self.compile(bench, &format!("../c/{}.c", self.case.name), scratch)?;
        let program = scratch.join("program").with_extension(self.extension());
        let linker = bench.rig.expand(self.compiler.link.context("the compiler cannot link")?);
        let flags = self.optimisation();
        output(cmd!(bench.shell, "env {linker...} {flags...} {main} {objects...} -o {program}"))?;
        Ok(program)
    }

    fn compile(&self, bench: &Bench<'_>, object: &str, scratch: &Path) -> Result<PathBuf> {
        let (source, is_pic) =
            object.strip_suffix(" pic").map_or((object, false), |source| (source, true));
        let (shell, source, made) =
            (&bench.shell, format!("objects/{source}"), scratch.join("object.o"));
        let compile = self.compiler.compile;
        let language: &[&str] = match (source.ends_with(".cpp"), compile.starts_with("clang-cl")) {
            (false, false) => {
                &["-std=c11", "-Wshadow", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]
            }
            (true, false) => &[
                "-std=c++17",
                "-Wshadow",
                "-Wall",
                "-Wextra",
                "-Wpedantic",
                "-Werror",
                "-fno-exceptions",
            ],
            (false, true) => &["/std:c11", "/W4", "/WX"],
            (true, true) => &["/std:c++17", "/W4", "/WX"],
        };
        if source.ends_with(".zig") {
            let (target, mode) = (
                self.platform.zig_target,
                if self.profile == Profile::Dev { "Debug" } else { "ReleaseFast" },
            );
            let cache = bench.folder.join("zig");
            let build = cmd!(
                shell,
                "zig build-obj -target {target} -O{mode} -fllvm -fno-stack-check -fPIC --cache-dir {cache} -femit-bin={made}"
            );
            output(build.args([
                "--dep",
                "muster",
                &format!("-Mroot={source}"),
                "-Mmuster=../../zig/muster.zig",
            ]))?;
        } else {
            let (compiler, flags) = (bench.rig.expand(compile), self.optimisation());
            let pic = (is_pic && compile.contains("gcc") && !compile.contains("-fno-pie"))
                .then_some("-fPIC");
            output(cmd!(
                shell,
                "env {compiler...} {language...} {flags...} {pic...} -I../../include -c {source} -o {made}"
            ))?;
        }
        // Cargo links again only if an argument has changed, so the name follows the contents.
        let mut hasher = DefaultHasher::new();
        fs::read(&made)?.hash(&mut hasher);
        let named = scratch.join(format!("{:016x}.o", hasher.finish()));
        fs::rename(made, &named)?;
        Ok(named)
    }

    /// Rust's linkers cannot take another compiler's intermediate code, so only C programs get LTO.
    fn optimisation(&self) -> Vec<&'static str> {
        let lto = match self.profile {
            _ if self.case.is_rust() => None,
            Profile::Thin if self.compiler.compile.starts_with("clang") => Some("-flto=thin"),
            Profile::Thin | Profile::Fat => Some("-flto"),
            _ => None,
        };
        (self.profile != Profile::Dev).then_some("-O2").into_iter().chain(lto).collect()
    }

    fn extension(&self) -> &'static str {
        match self.platform.target {
            target if target.contains("windows") => "exe",
            target if target.starts_with("wasm") => "wasm",
            _ => "",
        }
    }

    fn check_listing(&self, Bench { shell, tool, .. }: &Bench<'_>, file: &Path) -> Result<()> {
        let listing = output(cmd!(shell, "{tool} inspect {file}"))?;
        let collections: Vec<_> = listing.split("\n\n").filter_map(summary).collect();
        let machines =
            listing.lines().filter(|line| line.starts_with(&*file.to_string_lossy())).count();
        for expected in &self.case.lists {
            let found = collections.iter().filter(|collection| *collection == expected).count();
            ensure!(found > 0 && found == machines, "`{expected}` is not in:\n{listing}");
        }
        Ok(())
    }
}

/// The entries of objects are seen in an archive of them, and are all found in the program.
fn check_archive(
    Bench { shell, tool, .. }: &Bench<'_>,
    program: &Path,
    objects: &[PathBuf],
    scratch: &Path,
) -> Result<()> {
    let archive = scratch.join("objects.a");
    shell.remove_path(&archive)?;
    output(cmd!(shell, "llvm-ar rcS {archive} {objects...}"))?;
    for file in [&objects[0], &archive] {
        let listing = output(cmd!(shell, "{tool} inspect {file}"))?;
        ensure!(
            listing.contains("\n  first at objects/entries.c:"),
            "an entry is not in:\n{listing}"
        );
    }
    output(cmd!(shell, "{tool} check {program} {archive}")).map(drop)
}

/// `NAME: first second` for the listing of a collection.
fn summary(listing: &str) -> Option<String> {
    let mut lines = listing.lines();
    let (name, _) = lines.next()?.strip_prefix("collection ")?.split_once(": ")?;
    let entries = lines.filter_map(|line| line.split(" at ").next()?.rsplit(' ').next());
    Some(format!("{name}: {}", entries.collect::<Vec<_>>().join(" ")))
}

/// What a command prints; or if it fails, an error with all that it said.
pub(super) fn output(command: Cmd<'_>) -> Result<String> {
    let shown = command.to_string();
    let output =
        Command::from(command).output().with_context(|| format!("cannot run `{shown}`"))?;
    let [printed, errors] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    ensure!(output.status.success(), "`{shown}` ended with {}:\n{printed}{errors}", output.status);
    Ok(printed.into())
}
