//! The error of a call between modules.

use core::fmt;
use std::boxed::Box;
use std::string::{String, ToString};

/// The result of a call between modules.
pub type Result<T, E = Error> = core::result::Result<T, E>;

/// Why a call gave no value.
///
/// In a module, make one with [`Error::new`], or let `?` convert a common error.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Inner>);

#[derive(Clone, PartialEq, Eq)]
struct Inner {
    kind: ErrorKind,
    message: String,
    call: Option<Call>,
}

#[derive(Clone, PartialEq, Eq)]
struct Call {
    module: String,
    method: String,
}

/// What kind of thing went wrong in a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The method returned an error.
    Failed,
    /// The method panicked. Its module runs on.
    Panicked,
    /// The module is not running, so the method was not called.
    Gone,
    /// The module's version of the interface has no such method.
    Missing,
}

impl Error {
    /// An error of kind [`ErrorKind::Failed`]. Only its text crosses to the caller.
    pub fn new(message: impl fmt::Display) -> Self {
        Self(Box::new(Inner { kind: ErrorKind::Failed, message: message.to_string(), call: None }))
    }

    pub(super) fn from_call(kind: ErrorKind, message: String, module: &str, method: &str) -> Self {
        let call = Some(Call { module: module.into(), method: method.into() });
        Self(Box::new(Inner { kind, message, call }))
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause alone, without the module and the method.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The module that was called, if the error came from a call.
    pub fn module(&self) -> Option<&str> {
        self.0.call.as_ref().map(|call| call.module.as_str())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Call { module, method }) = &self.0.call {
            let outcome = match self.kind() {
                ErrorKind::Failed => "failed",
                ErrorKind::Panicked => "panicked",
                ErrorKind::Gone | ErrorKind::Missing => "could not be called",
            };
            write!(f, "`{method}` of module `{module}` {outcome}: ")?;
        }
        f.write_str(self.message())
    }
}

/// `unwrap` and `main` print errors this way, so it reads as `Display` does.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for Error {}

macro_rules! convert {
    ($($source:ty),* $(,)?) => {$(
        impl From<$source> for Error {
            fn from(source: $source) -> Self {
                Self::new(source)
            }
        }
    )*};
}

convert!(
    &str,
    String,
    Box<dyn core::error::Error>,
    Box<dyn core::error::Error + Send + Sync>,
    core::fmt::Error,
    core::num::ParseFloatError,
    core::num::ParseIntError,
    core::num::TryFromIntError,
    core::str::Utf8Error,
    std::io::Error,
    std::string::FromUtf8Error,
);

impl<Guard> From<std::sync::PoisonError<Guard>> for Error {
    fn from(source: std::sync::PoisonError<Guard>) -> Self {
        Self::new(source)
    }
}
