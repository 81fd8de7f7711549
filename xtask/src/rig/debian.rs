//! Downloads Debian's packages and unpacks them in the cache. The system is left as it is.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use super::{Rig, write_wrapper};

const PACKAGES: [&str; 14] = [
    "clang-19",
    "g++-aarch64-linux-gnu",
    "gcc-arm-none-eabi",
    "g++-mingw-w64-x86-64-win32",
    "libc6-dev-arm64-cross",
    "lld-19",
    "llvm-19",
    "mold",
    "musl-dev",
    "qemu-system-arm",
    "qemu-system-misc",
    "qemu-user",
    "wasi-libc",
    "wine64",
];

/// Installed packages with these words in their names are downloaded all the same: a tool finds
/// its other parts beside itself.
const FAMILIES: [&str; 11] = [
    "aarch64", "arm-none", "-cross", "clang", "lld", "llvm", "mingw", "musl", "qemu", "wasi",
    "wine",
];

const LLVM_TOOLS: [&str; 12] = [
    "clang",
    "clang++",
    "lld-link",
    "ld.lld",
    "ld64.lld",
    "llvm-ar",
    "llvm-dlltool",
    "llvm-lipo",
    "llvm-readobj",
    "llvm-size",
    "llvm-strip",
    "wasm-ld",
];

pub(super) fn install(rig: &Rig) -> Result<()> {
    let folder = rig.path("debian");
    let system = Shell::new()?;
    let has_node = cmd!(system, "node --version").ignore_stderr().read().is_ok();
    let packages = [&PACKAGES[..], if has_node { &[] } else { &["nodejs"] }].concat();
    rig.step(&folder, &packages.join(" "), |shell| {
        for package in download(shell, &packages)? {
            cmd!(shell, "dpkg --extract {package} .").quiet().run()?;
        }
        shell.remove_path("apt")?;
        retarget_links(&folder, &folder)
    })?;

    let bin = |name: &str| rig.path("bin").join(name);
    for tool in LLVM_TOOLS {
        write_wrapper(&bin(tool), &[&rig.debian("usr/lib/llvm-19/bin").join(tool)])?;
    }
    write_wrapper(&bin("lipo"), &[&bin("llvm-lipo")])?;
    write_wrapper(&bin("clang-cl"), &[&bin("clang"), &"--driver-mode=cl"])?;
    write_wrapper(
        &bin("x86_64-w64-mingw32-gcc"),
        &[&rig.debian("usr/bin/x86_64-w64-mingw32-gcc-win32")],
    )?;
    write_wrapper(
        &bin("aarch64-linux-gnu-gcc"),
        &[&rig.debian("usr/bin/aarch64-linux-gnu-gcc"), &"--sysroot", &folder],
    )
}

fn download(shell: &Shell, packages: &[&str]) -> Result<Vec<std::path::PathBuf>> {
    let apt = shell.create_dir("apt")?;
    let installed = shell
        .read_file("/var/lib/dpkg/status")
        .context("the cross tools need Debian 12 on x86-64")?;
    let is_ours = |entry: &&str| {
        let name = entry.lines().next().unwrap_or_default().trim_start_matches("Package: ");
        PACKAGES.contains(&name) || FAMILIES.iter().any(|family| name.contains(family))
    };
    // What the rest of the system needs or conflicts with does not matter to a download.
    let is_relation = |line: &&str| {
        ["Depends:", "Pre-Depends:", "Breaks:", "Conflicts:"]
            .iter()
            .any(|field| line.starts_with(field))
    };
    let others = installed.split_inclusive("\n\n").filter(|entry| !is_ours(entry));
    let lines =
        others.flat_map(|entry| entry.split_inclusive('\n')).filter(|line| !is_relation(line));
    shell.write_file(apt.join("status"), lines.collect::<String>())?;
    shell.create_dir(apt.join("lists/partial"))?;
    let archives = shell.create_dir(apt.join("archives/partial"))?.with_file_name("");

    let place = |option: &str, path: &str| format!("-o{option}={}", apt.join(path).display());
    let options =
        &[place("Dir::State", ""), place("Dir::State::status", "status"), place("Dir::Cache", "")];
    cmd!(shell, "apt-get -qq -oDebug::NoLocking=1 -oAcquire::Retries=3 {options...} update")
        .quiet()
        .run()?;
    cmd!(shell, "apt-get -qq -oDebug::NoLocking=1 -oAcquire::Retries=3 {options...} install")
        .args(["--download-only", "--no-install-recommends"])
        .args(packages)
        .quiet()
        .run()?;
    let files = shell.read_dir(archives)?.into_iter();
    Ok(files.filter(|file| file.extension() == Some("deb".as_ref())).collect())
}

/// Points links to absolute paths at the unpacked files, where there are such.
fn retarget_links(root: &Path, folder: &Path) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let (kind, path) = entry.and_then(|entry| Ok((entry.file_type()?, entry.path())))?;
        if kind.is_dir() {
            retarget_links(root, &path)?;
        } else if kind.is_symlink()
            && let Ok(target) = fs::read_link(&path)?.strip_prefix("/")
            && root.join(target).exists()
        {
            fs::remove_file(&path)?;
            symlink(root.join(target), path)?;
        }
    }
    Ok(())
}
