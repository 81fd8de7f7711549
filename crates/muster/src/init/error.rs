//! Why the init functions did not all run.

use core::fmt;

use super::Level;
use super::function::{InitFunction, Reason};
use crate::Entry;

/// Why the init functions did not all run.
#[derive(Clone)]
pub struct Error {
    kind: ErrorKind,
    function: Option<Entry<InitFunction>>,
    reason: Reason,
}

/// What kind of thing kept the init functions from running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A function failed or panicked. Those that had started have been stopped.
    Failed,
    /// A name on the skip list is not that of a function. None has been run.
    UnknownSkip,
    /// A function has failed or been stopped earlier, or is itself asking for the run.
    AlreadyRun,
}

impl Error {
    #[inline]
    pub(super) fn new(
        kind: ErrorKind,
        function: Option<Entry<InitFunction>>,
        reason: Reason,
    ) -> Self {
        Self { kind, function, reason }
    }

    /// What kind of thing went wrong.
    #[inline]
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The name of the function.
    #[inline]
    pub fn function(&self) -> &str {
        self.function.map_or(Some(self.reason.text()), |entry| entry.name()).unwrap_or_default()
    }
}

impl fmt::Display for Error {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.function();
        let Some(entry) = self.function else {
            return write!(f, "there is no init function `{name}` to skip; correct the name");
        };
        let (level, file, line) = (Level::of_position(entry.order()), entry.file(), entry.line());
        write!(f, "init function `{name}` (level {level}, {file}:{line}) ")?;
        match self.kind {
            ErrorKind::Failed => write!(f, "failed: {}", self.reason.text()),
            _ => f.write_str("has already failed, been stopped or is running; each runs only once"),
        }
    }
}

/// `unwrap` and `main` print errors this way, so it reads as `Display` does.
impl fmt::Debug for Error {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for Error {}
