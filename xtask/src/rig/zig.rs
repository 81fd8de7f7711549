//! Zig, from its makers' Python package.

use anyhow::Result;
use xshell::cmd;

use super::{Rig, write_wrapper};

const PACKAGE: &str = "ziglang==0.15.2";

pub(super) fn install(rig: &Rig) -> Result<()> {
    rig.step(&rig.path("zig"), PACKAGE, |shell| {
        let quiet = ["--quiet", "--disable-pip-version-check", "--no-compile"];
        Ok(cmd!(shell, "python3 -m pip install {quiet...} --target . {PACKAGE}").quiet().run()?)
    })?;
    write_wrapper(&rig.path("bin/zig"), &[&rig.path("zig/ziglang/zig")])?;

    // Zig's list of what macOS's system library exports is enough of an SDK to link with.
    let names = ["libSystem.tbd", "libc.tbd", "libiconv.tbd", "libm.tbd"];
    rig.step(&rig.path("macos"), &format!("{PACKAGE} {names:?}"), |shell| {
        let (stub, folder) =
            (rig.path("zig/ziglang/lib/libc/darwin/libSystem.tbd"), shell.create_dir("usr/lib")?);
        for name in names {
            shell.copy_file(&stub, folder.join(name))?;
        }
        Ok(())
    })
}
