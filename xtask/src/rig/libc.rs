//! The C libraries that rustup ships with the standard library of some targets.

use std::path::Path;

use anyhow::Result;
use xshell::{Shell, cmd};

use super::Rig;

const WASI_MISSING: &str = include_str!("../../../tests/link/support/wasi_missing.c");

/// The project's own source that goes into a target's C library.
pub(super) fn recipe(target: &str) -> &str {
    if target == "wasm32-wasip1" { WASI_MISSING } else { "" }
}

/// Fills `lib/self-contained` under the shell's folder.
pub(super) fn install(rig: &Rig, shell: &Shell, target: &str, rust_source: &Path) -> Result<()> {
    let _folder = shell.push_dir(shell.create_dir("lib/self-contained")?);
    match target {
        "x86_64-unknown-linux-musl" => musl(rig, shell, rust_source),
        "wasm32-wasip1" => wasi(rig, shell),
        _ => Ok(()),
    }
}

fn musl(rig: &Rig, shell: &Shell, rust_source: &Path) -> Result<()> {
    for file in ["libc.a", "crt1.o", "rcrt1.o", "Scrt1.o", "crti.o", "crtn.o"] {
        shell.copy_file(rig.debian("usr/lib/x86_64-linux-musl").join(file), ".")?;
    }
    for file in ["crtbegin.o", "crtbeginS.o", "crtend.o", "crtendS.o"] {
        shell.copy_file(cmd!(shell, "gcc -print-file-name={file}").read()?, ".")?;
    }
    // The system's unwinder calls into glibc, so LLVM's is built.
    let unwinder = rust_source.join("rust/src/llvm-project/libunwind");
    let headers = rig.debian("usr/include/x86_64-linux-musl");
    let sources = [
        ("libunwind.cpp", "-fno-exceptions"),
        ("UnwindLevel1.c", "-fexceptions"),
        ("UnwindLevel1-gcc-ext.c", "-fexceptions"),
        ("UnwindRegistersRestore.S", "-fexceptions"),
        ("UnwindRegistersSave.S", "-fexceptions"),
    ];
    for (source, exceptions) in sources {
        cmd!(
            shell,
            "clang --target=x86_64-linux-musl -nostdlibinc -isystem {headers} -I {unwinder}/include"
        )
        .args([
            "-w",
            "-O2",
            "-fPIC",
            "-funwind-tables",
            "-fno-rtti",
            exceptions,
            "-DNDEBUG",
            "-D_LIBUNWIND_IS_NATIVE_ONLY",
        ])
        .args(["-o", &format!("{source}.o"), "-c"])
        .arg(unwinder.join("src").join(source))
        .quiet()
        .run()?;
        cmd!(shell, "llvm-ar rcs libunwind.a {source}.o").quiet().run()?;
    }
    Ok(())
}

fn wasi(rig: &Rig, shell: &Shell) -> Result<()> {
    for file in ["libc.a", "crt1-command.o", "crt1-reactor.o"] {
        shell.copy_file(rig.debian("usr/lib/wasm32-wasi").join(file), ".")?;
    }
    shell.write_file("missing.c", WASI_MISSING)?;
    cmd!(shell, "clang --target=wasm32-wasi -O2 -c missing.c").quiet().run()?;
    Ok(cmd!(shell, "llvm-ar rs libc.a missing.o").quiet().run()?)
}
