//! Checks that need the cross tools, but not every platform and profile.

use anyhow::{Result, ensure};
use xshell::cmd;

use super::cell::{Bench, output};

pub(super) struct Extra {
    pub(super) name: &'static str,
    pub(super) targets: &'static [&'static str],
    pub(super) test: fn(&Bench<'_>) -> Result<()>,
}

const UNKNOWN_TARGET: &str = "x86_64-unknown-uefi";

/// One for each file in `muster/src/platform` that this machine's own build leaves out.
const LINTED_TARGETS: [&str; 4] =
    ["aarch64-apple-darwin", "thumbv6m-none-eabi", "wasm32-wasip1", "x86_64-pc-windows-gnu"];

pub(super) const EXTRAS: [Extra; 5] = [
    Extra { name: "extra/unknown-target", targets: &[UNKNOWN_TARGET], test: unknown_target },
    Extra { name: "extra/clippy", targets: &LINTED_TARGETS, test: clippy },
    Extra { name: "extra/zig-package", targets: &[], test: zig_package },
    Extra { name: "extra/cpp", targets: &[], test: cpp },
    Extra { name: "extra/pic-on-bare-metal", targets: &[], test: pic_on_bare_metal },
];

fn fails_with(command: xshell::Cmd<'_>, cause: &str) -> Result<()> {
    let said = output(command).err().map_or("it succeeded".into(), |error| error.to_string());
    ensure!(said.contains(cause), "expected `{cause}`, but: {said}");
    Ok(())
}

fn unknown_target(Bench { shell, folder, .. }: &Bench<'_>) -> Result<()> {
    let check = cmd!(shell, "cargo check -p api --target {UNKNOWN_TARGET} --target-dir {folder}");
    fails_with(check, "does not know how to gather records on this target")
}

fn clippy(Bench { rig, shell, folder, .. }: &Bench<'_>) -> Result<()> {
    for target in LINTED_TARGETS {
        let host = (!target.contains("-none-")).then_some(("../..", "-p muster-host"));
        let always =
            [("../..", "-p muster --no-default-features"), (".", "--lib --bin order --bin mixed")];
        for (workspace, packages) in always.into_iter().chain(host) {
            let (_workspace, packages) = (shell.push_dir(workspace), packages.split(' '));
            // Where thread-locals are the system's keys, clippy asks for `const` on those that have it.
            let excused = target
                .ends_with("windows-gnu")
                .then_some("-Aclippy::missing_const_for_thread_local");
            let lint = cmd!(
                shell,
                "cargo clippy {packages...} --target {target} --target-dir {folder}/clippy -- -D warnings {excused...}"
            );
            // Clippy stands in for the compiler, and so for the script that names the sysroot.
            output(
                lint.env_remove("RUSTC").env(
                    "CARGO_ENCODED_RUSTFLAGS",
                    format!("--sysroot={}", rig.sysroot().display()),
                ),
            )?;
        }
    }
    Ok(())
}

fn zig_package(Bench { shell, folder, .. }: &Bench<'_>) -> Result<()> {
    output(cmd!(shell, "zig fmt --check objects ../../zig ../../examples/zig"))?;
    let _example = shell.push_dir("../../examples/zig");
    for mode in ["Debug", "ReleaseSmall"] {
        let printed =
            output(cmd!(shell, "zig build run -Doptimize={mode} --cache-dir {folder}/zig"))?;
        ensure!(printed == "soft: 20\nhard: 30\n", "it printed:\n{printed}");
    }
    Ok(())
}

fn cpp(Bench { shell, folder, .. }: &Bench<'_>) -> Result<()> {
    let (program, flags) =
        (shell.create_dir(folder)?.join("shapes"), &["-std=c++17", "-O2", "-I../../include"]);
    for compiler in ["g++", "clang++"] {
        output(cmd!(
            shell,
            "{compiler} {flags...} -Wall -Wextra -Wpedantic -Werror ../../examples/c/shapes.cpp -o {program}"
        ))?;
        let printed = output(cmd!(shell, "{program}"))?;
        ensure!(printed == "door: 10\ntile: 9\n", "it printed:\n{printed}");
        fails_with(
            cmd!(shell, "{compiler} {flags...} -fsyntax-only objects/wrong_type.cpp"),
            "const double",
        )?;
        fails_with(
            cmd!(shell, "{compiler} {flags...} -fsyntax-only objects/not_constant.cpp"),
            "static assertion",
        )?;

        let (source, library) = ("objects/own_entries.cpp", folder.join("libown.so"));
        output(cmd!(
            shell,
            "{compiler} {flags...} -O0 -DNUMBER=1 -shared -fPIC {source} -o {library}"
        ))?;
        output(cmd!(
            shell,
            "{compiler} {flags...} -O0 -DNUMBER=2 {source} {library} -o {program}"
        ))?;
        output(cmd!(shell, "{program}"))?;
    }
    Ok(())
}

/// The records would be writable, and the stock linker scripts would not put them in flash.
fn pic_on_bare_metal(Bench { shell, .. }: &Bench<'_>) -> Result<()> {
    let compile = cmd!(
        shell,
        "clang --target=thumbv7em-none-eabi -fPIC -I../../include -fsyntax-only objects/entries.c"
    );
    fails_with(compile, "clang makes records writable")
}
