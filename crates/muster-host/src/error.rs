//! What can go wrong in a host, each with its cure.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use muster_plan::{Party, Problem};
use muster_scan::Machine;

/// Why a host refused or failed to do something.
#[derive(thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message shows what its fields are")]
pub enum Error {
    #[error("{}: {fault}", path.display())]
    File { path: PathBuf, fault: FileFault },

    #[error("the program's own records cannot be read: {0}")]
    Linked(muster_record::Error),

    #[error(transparent)]
    Problem(#[from] Box<Problem>),

    /// One to a line.
    #[error("{}", .0.iter().map(Self::to_string).collect::<Vec<_>>().join("\n"))]
    Several(Vec<Error>),

    #[error("{module} {cause}")]
    Lifecycle { module: Party, cause: String },

    #[error(
        "module `{module}` did not start again after the failure above, so calls to it fail; \
         its state is kept for the next reload ({cause})"
    )]
    NotRestored { module: String, cause: Box<Error> },

    #[error(
        "module `{module}` cannot stop while thread {thread} is inside it; try again once that call has returned"
    )]
    Busy { module: String, thread: String },

    #[error(
        "module `{module}` cannot be replaced while a call to `{method}` is pending; \
         try again once that future has ended, and not on a thread that has to poll it"
    )]
    Pending { module: String, method: String },

    #[error(
        "module `{module}` cannot stop, since the system now refuses `membarrier` ({cause}); allow that call"
    )]
    NoFence { module: String, cause: io::Error },

    #[error(
        "a module cannot load, reload or unload from its own start or stop; do it from another thread"
    )]
    Reentered,

    #[error("module `{module}` is imported by `{}`; unload that first, or unload it with its dependents", importers.join("`, `"))]
    InUse { module: String, importers: Vec<String> },

    #[error(
        "module `{module}` is left out, since it imports from `{provider}`, which did not start"
    )]
    ProviderSkipped { module: String, provider: String },

    #[error(
        "module `{importer}` cannot import from `{provider}`, which depends on it; use a callback, or `Providers`"
    )]
    Circular { importer: String, provider: String },

    #[error("this version of module `{0}` has stopped, so it cannot import")]
    Retired(String),

    #[error("{module} needs `{}`, which is not there; put it beside the binary", path.display())]
    NoResource { module: Party, path: PathBuf },

    #[error(
        "{module} shares the opaque type `{ty}` with another binary, which would free its memory with \
         the wrong allocator; remove `#[global_allocator]` from the program and the library, or link the module in"
    )]
    OtherAllocator { module: Party, ty: String },

    #[error(
        "the collection `{0}` has no name, so no library can add to it; give it one with `name = \"...\"`"
    )]
    Unnamed(&'static str),

    #[error(
        "module `{module}` is running, so its import `{import}` cannot get another provider; reload it with these settings"
    )]
    Rewired { module: String, import: String },

    #[error(
        "a hook of module `{0}` has been running for too long; set the parameter again once it has returned"
    )]
    HookBusy(String),

    #[error("{0} is loaded already; reload it, or start further instances with settings alone")]
    AlreadyLoaded(Party),

    #[error("{place}: {cause}")]
    Setting { place: String, cause: String },

    #[error(
        "parameter `{param}` may be {verb} only by {whom}; use a settings file, or change its `access`"
    )]
    Denied { param: String, verb: &'static str, whom: &'static str },

    #[error("{what} `{name}` is not known; {}", alternatives(name, known))]
    Unknown { what: &'static str, name: String, known: Vec<String> },

    #[error("none of the modules to reload is running (found: {}); load them first", found.join(", "))]
    NothingToReload { found: Vec<String> },

    #[error(
        "parameter `{param}` is of type `{ty}`, which cannot hold `{value}`; set it to a value that fits"
    )]
    BadValue { param: String, ty: String, value: String },

    #[error("{cause}; the method is `{signature}`")]
    BadArguments { signature: String, cause: String },

    #[error("a process can hold at most {0} modules at once; unload some, and drop their imports")]
    TooManyModules(usize),

    #[error(transparent)]
    Call(#[from] muster::Error),
}

/// What is wrong with a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message shows what its fields are")]
pub enum FileFault {
    #[error(transparent)]
    Scan(#[from] muster_scan::Error),

    #[error(transparent)]
    Record(#[from] muster_record::Error),

    #[error("it is not a shared library; build the module with `crate-type = [\"cdylib\"]`")]
    NotLibrary,

    #[error("it holds no module; name a library with a `#[muster::module]` in it")]
    NoModules,

    #[error("it is for {0}, and this program is for {current}; build it for this machine", current = Machine::CURRENT)]
    WrongMachine(Machine),

    #[error(
        "module `{0}` is built with `panic = \"abort\"`, so a panic in it would end the program; \
         build it with `panic = \"unwind\"`, or allow that"
    )]
    Aborts(String),

    #[error("a private copy of it cannot be made in {}: {cause}; make room there, or set TMPDIR", folder.display())]
    Copy { folder: PathBuf, cause: io::Error },

    #[error("the system cannot open it: {0}")]
    Open(String),

    #[error(
        "it needs the library `{0}`, which the system cannot find; install that, or add its folder to the search path"
    )]
    Dependency(String),
}

impl FileFault {
    pub(crate) fn at(self, path: &Path) -> Error {
        Error::File { path: path.into(), fault: self }
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::Problem(Box::new(problem))
    }
}

impl Error {
    /// Fails with all of `errors`, if there are any.
    pub(crate) fn unless_empty(errors: impl IntoIterator<Item: Into<Self>>) -> Result<(), Self> {
        let errors: Vec<Self> = errors.into_iter().map(Into::into).collect();
        if errors.is_empty() { Ok(()) } else { Err(Self::all(errors)) }
    }

    pub(crate) fn all(errors: impl IntoIterator<Item: Into<Self>>) -> Self {
        match <[Self; 1]>::try_from(errors.into_iter().map(Into::into).collect::<Vec<_>>()) {
            Ok([only]) => only,
            Err(several) => Self::Several(several),
        }
    }

    pub(crate) fn unknown(
        what: &'static str,
        name: &str,
        known: impl IntoIterator<Item: Into<String>>,
    ) -> Self {
        Self::Unknown {
            what,
            name: name.into(),
            known: known.into_iter().map(Into::into).collect(),
        }
    }
}

/// `unwrap` and `main` print errors this way, so it reads as `Display` does.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

fn alternatives(name: &str, known: &[String]) -> String {
    const SHOWN: usize = 12;
    let distances = known.iter().map(|other| (strsim::damerau_levenshtein(name, other), other));
    match distances.min() {
        None => "there are none".into(),
        Some((distance, nearest)) if distance <= name.len().div_ceil(3) => {
            format!("did you mean `{nearest}`?")
        }
        Some((_, nearest)) if known.len() > SHOWN => {
            format!("the nearest of {} is `{nearest}`", known.len())
        }
        Some(_) => format!("choose from `{}`", known.join("`, `")),
    }
}
