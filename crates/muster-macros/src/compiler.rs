//! Reads the arguments of the compiler that is running the macro.
//!
//! That is not a promised interface, so what depends on it fails loudly when it is not there.

use std::sync::LazyLock;

#[derive(Default)]
struct Invocation {
    /// A hash of the arguments by which the compiler tells crates apart.
    id: u64,
    dependencies: Vec<String>,
    is_editor: bool,
    previous: String,
}

static INVOCATION: LazyLock<Invocation> = LazyLock::new(|| {
    let mut invocation = Invocation::default();
    for argument in std::env::args_os() {
        let argument = argument.to_string_lossy();
        match argument.strip_prefix('@').map(std::fs::read_to_string) {
            Some(Ok(file)) => file.lines().for_each(|line| invocation.read(line)),
            _ => invocation.read(&argument),
        }
    }
    invocation
});

impl Invocation {
    fn read(&mut self, argument: &str) {
        self.is_editor |= self.previous.is_empty() && argument.contains("rust-analyzer");
        // An option's value follows it, or is joined to it.
        let (option, value) = match (self.previous.as_str(), argument.split_once('=')) {
            (option @ ("--extern" | "--crate-name" | "--crate-type"), _) => (option, argument),
            (_, joined) => joined.unwrap_or((argument, argument)),
        };
        match option {
            "--crate-name" | "--crate-type" | "--test" | "metadata" | "-Cmetadata" => {
                for &byte in value.as_bytes() {
                    self.id = (self.id ^ u64::from(byte)).wrapping_mul(FNV_PRIME);
                }
            }
            // It is `[options:]name[=path]`. The standard library's crates are not in the prelude.
            "--extern" if value != option => {
                let named = value.split_once('=').map_or(value, |(named, _)| named);
                let (options, name) = named.split_once(':').unwrap_or(("", named));
                if !options.contains("noprelude") && name != "proc_macro" {
                    self.dependencies.push(name.into());
                }
            }
            _ => {}
        }
        self.previous = argument.into();
    }
}

const FNV_PRIME: u64 = 0x0000_0100_0000_01b3;

pub(crate) fn crate_id() -> String {
    format!("{:016x}", INVOCATION.id)
}

/// The names of the crate's direct dependencies, or nothing if they cannot be seen. An editor only
/// analyses the code, and needs none.
pub(crate) fn dependencies() -> Option<&'static [String]> {
    let Invocation { dependencies, is_editor, .. } = &*INVOCATION;
    (*is_editor || !dependencies.is_empty()).then_some(dependencies)
}
