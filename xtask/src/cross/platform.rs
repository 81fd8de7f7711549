//! The platforms: a target and a linker, its C compilers, and how to run what they make.

/// In each command, `$SUPPORT` and `$DEBIAN` stand for folders.
pub(crate) struct Platform {
    pub(crate) name: &'static str,
    pub(crate) target: &'static str,
    /// Rust's linker, unless it is the default.
    pub(super) linker: Option<&'static str>,
    /// For rustc, as it links. A test's objects come after rustc's own libraries, so those that they
    /// need are named again.
    pub(crate) link: &'static str,
    /// What stands before a program's path to run it. With none, programs are only linked.
    pub(super) runner: Option<&'static str>,
    /// What `//@ only:` can ask for: `system`, `dylib`, `zig`, `wasm`. With `host`, the tests
    /// of the host are built for it too.
    pub(super) features: &'static str,
    pub(super) compilers: &'static [Compiler],
    pub(super) zig_target: &'static str,
}

impl Platform {
    pub(crate) fn has(&self, feature: &str) -> bool {
        self.features.split(' ').any(|known| known == feature)
    }

    /// The variable that gives cargo a setting for this target.
    pub(super) fn cargo_variable(&self, setting: &str) -> String {
        format!("CARGO_TARGET_{}_{setting}", self.target.to_uppercase().replace('-', "_"))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Compiler {
    pub(super) compile: &'static str,
    /// With none, it only makes objects for Rust to link.
    pub(super) link: Option<&'static str>,
}

const fn objects_by(compile: &'static str) -> Compiler {
    Compiler { compile, link: None }
}

const fn programs_by(compile: &'static str, link: &'static str) -> Compiler {
    Compiler { compile, link: Some(link) }
}

const LINUX: Platform = Platform {
    name: "linux-lld",
    target: "x86_64-unknown-linux-gnu",
    linker: None,
    link: "",
    runner: Some(""),
    features: "system dylib zig",
    compilers: &[programs_by("clang", "clang -fuse-ld=lld -Wl,--gc-sections"), objects_by("gcc")],
    zig_target: "x86_64-linux-gnu",
};

macro_rules! linux_with {
    ($linker:literal) => {
        Platform {
            name: concat!("linux-", $linker),
            link: concat!("-Clinker-features=-lld -Clink-arg=-fuse-ld=", $linker),
            compilers: &[
                programs_by("gcc", concat!("gcc -Wl,--gc-sections -fuse-ld=", $linker)),
                programs_by("clang", concat!("clang -Wl,--gc-sections -fuse-ld=", $linker)),
            ],
            ..LINUX
        }
    };
}

macro_rules! macos_on {
    ($name:literal, $processor:literal, $architectures:literal) => {
        Platform {
            name: concat!("macos-", $name),
            target: concat!($processor, "-apple-darwin"),
            linker: Some("rust-lld"),
            link: "",
            runner: None,
            features: "system dylib zig",
            compilers: &[programs_by(
                concat!(
                    "clang --target=",
                    $name,
                    "-apple-macos11 -I$SUPPORT/include",
                    $architectures
                ),
                concat!(
                    "clang --target=",
                    $name,
                    "-apple-macos11 -fuse-ld=lld -Wl,-dead_strip",
                    $architectures
                ),
            )],
            zig_target: concat!($processor, "-macos.11.0"),
        }
    };
}

macro_rules! cortex {
    ($name:literal, $target:literal, $machine:literal, $cpu:literal, $linker:literal) => {
        Platform {
            name: $name,
            target: $target,
            linker: Some($linker),
            link: "-L$SUPPORT/cortex-m -Clink-arg=-Tlink.x",
            runner: Some(concat!(
                "qemu-system-arm -nographic -semihosting -M ",
                $machine,
                " -kernel"
            )),
            features: "",
            compilers: &[
                objects_by(concat!("arm-none-eabi-gcc -mthumb ", $cpu)),
                objects_by(concat!("clang -ffreestanding --target=", $target, " ", $cpu)),
            ],
            zig_target: "",
        }
    };
}

const WASM: Option<&str> =
    Some("node --no-warnings --experimental-wasi-unstable-preview1 $SUPPORT/run_wasm.mjs");

pub(crate) static PLATFORMS: [Platform; 17] = [
    LINUX,
    Platform {
        name: "windows-msvc",
        target: "x86_64-pc-windows-msvc",
        linker: Some("lld-link"),
        link: "",
        runner: Some("wine"),
        features: "system dylib host",
        compilers: &[programs_by(
            "clang-cl /GS- /MD /Zl /I$SUPPORT/include",
            "clang --target=x86_64-pc-windows-msvc -fuse-ld=lld -nostdlib -lmsvcrt -lntdll -Wl,/opt:ref,/opt:icf",
        )],
        zig_target: "",
    },
    linux_with!("bfd"),
    Platform {
        name: "windows-gnu",
        target: "x86_64-pc-windows-gnu",
        linker: None,

        link: "-Clink-arg=-lmingwex -Clink-arg=-lmsvcrt -Clink-arg=-lkernel32",
        runner: Some("wine"),
        features: "system dylib zig host",
        compilers: &[
            programs_by("x86_64-w64-mingw32-gcc", "x86_64-w64-mingw32-gcc -Wl,--gc-sections"),
            objects_by(
                "clang --target=x86_64-w64-windows-gnu -nostdlibinc -isystem $DEBIAN/usr/share/mingw-w64/include",
            ),
        ],
        zig_target: "x86_64-windows-gnu",
    },
    linux_with!("gold"),
    Platform {
        features: "system dylib zig host",
        ..macos_on!("arm64", "aarch64", " -arch arm64 -arch x86_64")
    },
    linux_with!("mold"),
    macos_on!("x86_64", "x86_64", ""),
    Platform {
        name: "linux-static",
        link: "-Ctarget-feature=+crt-static -Crelocation-model=static",
        features: "system zig",
        compilers: &[programs_by("gcc -fno-pie", "gcc -static -no-pie -Wl,--gc-sections")],
        ..LINUX
    },
    cortex!("cortex-m0", "thumbv6m-none-eabi", "microbit", "-mcpu=cortex-m0", "rust-lld"),
    Platform {
        name: "linux-musl",
        target: "x86_64-unknown-linux-musl",
        link: "-Clink-arg=-lc",
        features: "system zig",
        compilers: &[objects_by(
            "gcc -fPIE -nostdinc -isystem $DEBIAN/usr/include/x86_64-linux-musl",
        )],
        zig_target: "x86_64-linux-musl",
        ..LINUX
    },
    cortex!(
        "cortex-m4",
        "thumbv7em-none-eabihf",
        "mps2-an386",
        "-mcpu=cortex-m4 -mfloat-abi=hard",
        "rust-lld"
    ),
    Platform {
        name: "linux-aarch64",
        target: "aarch64-unknown-linux-gnu",
        linker: Some("aarch64-linux-gnu-gcc"),
        link: "-Clink-arg=-lgcc",
        runner: Some("qemu-aarch64 -L $DEBIAN/usr/aarch64-linux-gnu"),
        compilers: &[programs_by(
            "aarch64-linux-gnu-gcc",
            "aarch64-linux-gnu-gcc -Wl,--gc-sections",
        )],
        features: "system dylib zig host",
        zig_target: "aarch64-linux-gnu",
    },
    cortex!(
        "cortex-m4-bfd",
        "thumbv7em-none-eabihf",
        "mps2-an386",
        "-mcpu=cortex-m4 -mfloat-abi=hard",
        "arm-none-eabi-ld"
    ),
    Platform {
        name: "wasm-unknown",
        target: "wasm32-unknown-unknown",
        linker: None,
        link: "",
        runner: WASM,
        features: "system wasm",
        compilers: &[objects_by("clang --target=wasm32-unknown-unknown")],
        zig_target: "",
    },
    Platform {
        name: "rv32",
        target: "riscv32imac-unknown-none-elf",
        linker: None,
        link: "-L$SUPPORT/riscv -Clink-arg=-Tmemory.x -Clink-arg=-Tlink.x",
        runner: Some("qemu-system-riscv32 -nographic -semihosting -M virt -bios none -kernel"),
        features: "",
        compilers: &[objects_by(
            "clang -ffreestanding --target=riscv32-unknown-elf -march=rv32imac",
        )],
        zig_target: "",
    },
    Platform {
        name: "wasm-wasip1",
        target: "wasm32-wasip1",
        linker: None,
        link: "",
        runner: WASM,
        features: "system wasm",
        compilers: &[programs_by(
            "clang --target=wasm32-wasi --sysroot=$DEBIAN/usr",
            "clang --target=wasm32-wasi --sysroot=$DEBIAN/usr -nodefaultlibs -lc",
        )],
        zig_target: "",
    },
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Profile {
    Dev,
    Release,
    Thin,
    Fat,
}

impl Profile {
    pub(super) const ALL: [Self; 4] = [Self::Dev, Self::Release, Self::Thin, Self::Fat];

    pub(super) fn name(self) -> &'static str {
        ["dev", "release", "thin", "fat"][self as usize]
    }
}
