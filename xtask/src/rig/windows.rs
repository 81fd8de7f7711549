//! A wine prefix, and a stand-in for the libraries of Microsoft's SDK.

use anyhow::Result;
use xshell::{Shell, cmd};

use super::{Rig, write_wrapper};

const BUILT_IN_LIBRARIES: &str = "usr/lib/x86_64-linux-gnu/wine/x86_64-windows";

const SYSTEM_LIBRARIES: [&str; 7] =
    ["advapi32", "dbghelp", "kernel32", "ntdll", "ucrtbase", "userenv", "ws2_32"];

pub(super) fn install(rig: &Rig) -> Result<()> {
    let support = crate::checkout().join("tests/link/support");
    // Debian's own script for the server names its installed path.
    write_wrapper(
        &rig.debian("usr/lib/wine/wineserver"),
        &[&rig.debian("usr/lib/wine/wineserver64")],
    )?;
    write_wrapper(&rig.path("bin/wine"), &[&rig.debian("usr/lib/wine/wine64")])?;

    let random = support.join("wine_random.c");
    rig.step(&rig.path("wine"), &std::fs::read_to_string(&random)?, |shell| {
        adopt_zlib(rig)?;
        cmd!(shell, "wine wineboot --init").quiet().ignore_stderr().run()?;
        let library = "drive_c/windows/system32/bcryptprimitives.dll";
        Ok(cmd!(shell, "x86_64-w64-mingw32-gcc -O2 -shared {random} -ladvapi32 -o {library}")
            .quiet()
            .run()?)
    })?;

    let runtime = support.join("msvc_runtime.c");
    rig.step(&rig.path("msvc"), &std::fs::read_to_string(&runtime)?, |shell| {
        SYSTEM_LIBRARIES.iter().try_for_each(|name| import_library(rig, shell, name))?;
        for part in ["SHARED", "PROGRAM", "LIBRARY"] {
            cmd!(shell, "clang --target=x86_64-pc-windows-msvc -O1 -ffreestanding -D{part} -c {runtime} -o {part}.obj").quiet().run()?;
        }
        Ok(cmd!(shell, "llvm-ar qcsL msvcrt.lib SHARED.obj PROGRAM.obj LIBRARY.obj ucrtbase.lib").quiet().run()?)
    })
}

/// Debian's wine uses MinGW's zlib, and marks a copy as its own while the package is installed.
fn adopt_zlib(rig: &Rig) -> Result<()> {
    const MARK: &[u8; 32] = b"Wine builtin DLL\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0";
    const AFTER_DOS_HEADER: usize = 64;
    let mut library = std::fs::read(rig.debian("usr/x86_64-w64-mingw32/lib/zlib1.dll"))?;
    library[AFTER_DOS_HEADER..][..MARK.len()].copy_from_slice(MARK);
    Ok(std::fs::write(rig.debian(BUILT_IN_LIBRARIES).join("zlib1.dll"), library)?)
}

/// Makes `NAME.lib` from what wine's `NAME.dll` exports.
fn import_library(rig: &Rig, shell: &Shell, name: &str) -> Result<()> {
    let library = rig.debian(BUILT_IN_LIBRARIES).join(format!("{name}.dll"));
    let listing = cmd!(shell, "llvm-readobj --coff-exports {library}").read()?;
    let is_wanted = |symbol: &&str| {
        // ntdll also has parts of a C library, which would be taken for the real one.
        let is_system_call =
            ["Nt", "Rtl", "Ldr", "__chkstk"].iter().any(|start| symbol.starts_with(start));
        symbol.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            && (name != "ntdll" || is_system_call)
    };
    let symbols =
        listing.lines().filter_map(|line| line.trim().strip_prefix("Name: ")).filter(is_wanted);
    let definition =
        format!("LIBRARY {name}.dll\nEXPORTS\n{}\n", symbols.collect::<Vec<_>>().join("\n"));
    shell.write_file(format!("{name}.def"), definition)?;
    Ok(cmd!(shell, "llvm-dlltool -m i386:x86-64 -d {name}.def -l {name}.lib").quiet().run()?)
}
