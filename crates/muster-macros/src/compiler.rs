//! Reads the arguments of the compiler that is running the macro.
//!
//! That is not a promised interface, so what depends on it fails loudly when it is not there.

use std::hash::{BuildHasher, DefaultHasher, Hasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{fs, io};

#[derive(Default)]
struct Invocation {
    /// A hash of the arguments by which the compiler tells crates apart.
    id: u64,
    dependencies: Vec<String>,
    /// The other options that can change the layout of a type, and the files that can.
    options: String,
    files: Vec<PathBuf>,
    sources: Option<PathBuf>,
    is_editor: bool,
    previous: String,
}

static INVOCATION: LazyLock<Invocation> = LazyLock::new(|| {
    let mut invocation = Invocation::default();
    for argument in std::env::args_os() {
        let argument = argument.to_string_lossy();
        match argument.strip_prefix('@').map(fs::read_to_string) {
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
            (option @ ("--cfg" | "--target" | "-Z"), _) => (option, argument),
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
                let (named, path) = value.split_once('=').unwrap_or((value, ""));
                if !path.is_empty() {
                    self.files.push(path.into());
                }
                let (options, name) = named.split_once(':').unwrap_or(("", named));
                if !options.contains("noprelude") && name != "proc_macro" {
                    self.dependencies.push(name.into());
                }
            }
            "--cfg" | "--target" | "target-cpu" | "-Ctarget-cpu" | "target-feature"
            | "-Ctarget-feature" => {
                self.options += argument;
            }
            _ if option.starts_with("-Z") => self.options += argument,
            _ if argument.ends_with(".rs") => {
                self.sources = Path::new(".").join(argument).parent().map(Into::into)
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

/// A hash of all that decides the layout of any type that this crate can name: the options, its own
/// source, and the metadata of its dependencies. That has the compiler's version, the target, and a
/// hash of each further dependency.
pub(crate) fn build() -> &'static io::Result<u64> {
    static BUILD: LazyLock<io::Result<u64>> = LazyLock::new(|| {
        let Invocation { options, files, sources, is_editor, .. } = &*INVOCATION;
        if *is_editor {
            return Ok(0);
        }
        let (Some(sources), [_, ..]) = (sources, files.as_slice()) else {
            return Err(io::Error::other("the compiler's arguments cannot be seen"));
        };
        let mut sum = hash(options.as_bytes()).wrapping_add(hash_sources(sources)?);
        for file in files {
            // Cargo gives the one or the other, by what else it is building.
            let metadata = file.with_extension("rmeta");
            sum = sum.wrapping_add(hash(&fs::read(if metadata.exists() {
                &metadata
            } else {
                file
            })?));
        }
        Ok(sum)
    });
    &BUILD
}

/// A sum, so that the order of a folder's entries does not count.
///
/// Where the source may go on elsewhere, the hash is random, and so matches only this very build.
fn hash_sources(folder: &Path) -> io::Result<u64> {
    let (mut sum, random) = (0_u64, || RandomState::new().hash_one(0));
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        let hash = if path.is_dir() && entry.file_type()?.is_symlink() {
            random()
        } else if path.is_dir() && !path.join("CACHEDIR.TAG").exists() {
            hash_sources(&path)?
        } else if path.extension() == Some("rs".as_ref()) && path.is_file() {
            let source = fs::read(&path)?;
            if names_other_source(&String::from_utf8_lossy(&source)) {
                random()
            } else {
                hash(&source)
            }
        } else {
            0
        };
        sum = sum.wrapping_add(hash);
    }
    Ok(sum)
}

fn names_other_source(source: &str) -> bool {
    let dense = source.replace(char::is_whitespace, "");
    dense.contains("include!") || dense.contains("[path=") || dense.contains(",path=")
}

fn hash(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}
