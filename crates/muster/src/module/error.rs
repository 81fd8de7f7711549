//! The error of a call between modules.

use core::fmt;
use std::boxed::Box;
use std::string::{String, ToString};

use super::abi::Abi;
use super::raw::Status;

/// The result of a call between modules.
pub type Result<T, E = Error> = core::result::Result<T, E>;

/// Why a call gave no value.
///
/// In a module, make one with [`Error::new`], or let `?` convert a common error.
///
/// A method that is declared to return `Result<T, E>`, for an `E` of your own, gives its callers an
/// `Error<E>`: either what it [returned](Self::returned), or any other cause.
#[derive(Clone, PartialEq, Eq)]
pub struct Error<E = Untyped> {
    about: Box<About>,
    returned: Option<E>,
}

/// Stands where a method has no error type of its own. It has no values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Untyped {}

impl fmt::Display for Untyped {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {}
    }
}

#[derive(Clone, PartialEq, Eq)]
struct About {
    status: Status,
    message: String,
    module: Option<String>,
    method: Option<String>,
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
    /// The object, callback or future is of a module that has since stopped or been reloaded.
    Stale,
}

impl Error {
    /// An error of kind [`ErrorKind::Failed`]. Only its text crosses to the caller.
    pub fn new(message: impl fmt::Display) -> Self {
        Self::from_fault((Status::FAILED, message.to_string()), None, None)
    }

    pub(super) fn from_fault(
        (status, message): (Status, String),
        module: Option<&str>,
        method: Option<&str>,
    ) -> Self {
        let (module, method) = (module.map(Into::into), method.map(Into::into));
        Self { about: Box::new(About { status, message, module, method }), returned: None }
    }

    #[inline]
    pub(super) fn typed<E>(self, returned: Option<E>) -> Error<E> {
        Error { about: self.about, returned }
    }

    pub(super) fn is_pending(&self) -> bool {
        self.about.status == Status::PENDING
    }
}

impl<E> Error<E> {
    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        match self.about.status {
            Status::PANICKED => ErrorKind::Panicked,
            Status::GONE => ErrorKind::Gone,
            Status::MISSING => ErrorKind::Missing,
            Status::STALE => ErrorKind::Stale,
            _ => ErrorKind::Failed,
        }
    }

    /// The cause alone, without the module and the method. It is empty if the method
    /// [returned](Self::returned) an error of its own type.
    pub fn message(&self) -> &str {
        &self.about.message
    }

    /// The module that was called, if the error came from a call to one.
    pub fn module(&self) -> Option<&str> {
        self.about.module.as_deref()
    }

    /// The error of its own type that the method returned, if that is the cause.
    pub fn returned(&self) -> Option<&E> {
        self.returned.as_ref()
    }

    /// The error of its own type that the method returned.
    ///
    /// # Errors
    ///
    /// Any other cause.
    pub fn into_returned(self) -> Result<E> {
        self.returned.ok_or(Error { about: self.about, returned: None })
    }
}

impl About {
    fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(method) = &self.method {
            write!(f, "`{method}` ")?;
            self.module.iter().try_for_each(|module| write!(f, "of module `{module}` "))?;
            f.write_str(match self.status {
                Status::FAILED => "failed: ",
                Status::PANICKED => "panicked: ",
                _ => "could not be called: ",
            })?;
        }
        f.write_str(&self.message)
    }
}

impl<E: fmt::Display> fmt::Display for Error<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.about.write(f)?;
        self.returned.iter().try_for_each(|error| error.fmt(f))
    }
}

/// `unwrap` and `main` print errors this way, so it reads as `Display` does.
impl<E: fmt::Debug> fmt::Debug for Error<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.about.write(f)?;
        self.returned.iter().try_for_each(|error| error.fmt(f))
    }
}

impl<E: fmt::Debug + fmt::Display> core::error::Error for Error<E> {}

impl<E: Abi + fmt::Display> From<Error<E>> for Error {
    fn from(Error { mut about, returned }: Error<E>) -> Self {
        about.message.extend(returned.map(|error| error.to_string()));
        Self { about, returned: None }
    }
}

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
