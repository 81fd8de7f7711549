//! The reasons why modules cannot run together, each with its cure.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use semver::Version;

use crate::{Mismatch, Module, Place};

/// Who imports or exports something.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Party {
    /// The program that holds the host.
    Application,
    /// A module.
    Module {
        /// Its name.
        name: String,
        /// Where it was found.
        origin: String,
    },
}

impl From<&Module> for Party {
    fn from(module: &Module) -> Self {
        Self::Module { name: module.name.clone(), origin: module.origin.clone() }
    }
}

impl fmt::Display for Party {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Application => f.write_str("the application"),
            Self::Module { name, origin } => write!(f, "module `{name}` ({origin})"),
        }
    }
}

/// Why modules cannot run together, or a collection cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message shows what its fields are")]
pub enum Problem {
    #[error(
        "{importer} imports `{interface}` {version}, which no module exports; load one that does, or have the application provide it"
    )]
    NoProvider { importer: Party, interface: String, version: Version },

    #[error(
        "{importer} imports `{interface}` from `{from}`, but no module of that name exports it; \
         load that module, or name another"
    )]
    NoSuchProvider { importer: Party, interface: String, from: String },

    #[error(
        "{importer} imports `{interface}` {version}, but {provider} exports {offered}; \
         build both against one version of the interface"
    )]
    WrongVersion {
        importer: Party,
        interface: String,
        version: Version,
        provider: Party,
        offered: Version,
    },

    #[error(
        "{importer} imports `{interface}`, which has more than one provider: {}; choose one by name, or load only one",
        joined(providers, " and ")
    )]
    ManyProviders { importer: Party, interface: String, providers: Vec<Party> },

    #[error(
        "{importer} and {provider} disagree about `{interface}`: {mismatch}; {}",
        if mismatch.is_of_builds { SAME_BUILD } else { "build both against one definition of the interface" }
    )]
    Mismatch { importer: Party, provider: Party, interface: String, mismatch: Box<Mismatch> },

    #[error(
        "modules import each other in a circle, so none can start first: {}; remove one of these imports",
        joined(steps.iter().map(|(party, interface)| alloc::format!("{party} imports `{interface}`")), ", whose provider ")
    )]
    Cycle { steps: Vec<(Party, String)> },

    #[error(
        "module `{name}` is in {} (package `{}`) and in {} (package `{}`); load only one, or rename one",
        origins[0], packages[0], origins[1], packages[1]
    )]
    DuplicateModule { name: String, origins: [String; 2], packages: [String; 2] },

    #[error(
        "{module} has no state field `{field}`, so a reload would lose what it holds; \
         keep the field, or unload the module and load it afresh"
    )]
    StateDropped { module: Party, field: String },

    #[error(
        "{module} does not export `{interface}`, which {importer} imports from its running version; \
         keep the export, or stop importing it first"
    )]
    ExportDropped { module: Party, importer: Party, interface: String },

    #[error(
        "the key {key:?} is in `{collection}` ({origin}) twice, from {} and from {}; \
         give one of them another key",
        places[0], places[1]
    )]
    DuplicateKey { collection: String, origin: String, key: String, places: [Place; 2] },

    #[error("`{entry}` at {place} does not fit the collection `{collection}` ({origin}): {cause}")]
    Misfit { collection: String, origin: String, entry: String, place: Place, cause: String },

    #[error("{binary} lacks what {holder} registers: {}; {cure}", some_of(lost))]
    LeftOut { holder: String, binary: String, lost: Vec<String>, cure: String },
}

const SAME_BUILD: &str = "an opaque type needs one build of the interface's crate and of all that \
    it uses, so build both with one cargo command, such as `cargo build --workspace`";

/// Something that lets modules run, but may fail later.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message shows what its fields are")]
pub enum Warning {
    #[error(
        "{importer} knows a method `{method}` of `{interface}` that {provider} lacks; \
         calls to it will fail"
    )]
    MissingMethod { importer: Party, provider: Party, interface: String, method: String },

    #[error("the import `{import}` goes without this provider: {cause}")]
    PassedOver { import: String, cause: Box<Problem> },

    #[error(
        "the optional import `{import}` of {importer} is left empty, since {provider} \
         depends on that module; import it at run time, or as `Providers`"
    )]
    OptionalCycle { importer: Party, import: String, provider: Party },

    #[error(
        "{archive} holds intermediate code (`{member}`), whose entries cannot be checked; build it without link-time optimisation"
    )]
    Opaque { archive: String, member: String },
}

fn some_of(names: &[String]) -> String {
    const SHOWN: usize = 8;
    match names.split_at_checked(SHOWN) {
        Some((shown, rest @ [_, ..])) => {
            alloc::format!("{} and {} more", shown.join(", "), rest.len())
        }
        _ => names.join(", "),
    }
}

fn joined(items: impl IntoIterator<Item: fmt::Display>, separator: &str) -> String {
    items.into_iter().map(|item| alloc::format!("{item}")).collect::<Vec<_>>().join(separator)
}
