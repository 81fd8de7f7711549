//! Why bytes are not a record.

use core::fmt;

use crate::{Tag, VERSION};

/// Why bytes could not be read as records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A length points past the end of what holds it.
    Truncated,
    /// A record's size is too small or is not a multiple of four.
    Size,
    /// Text is not UTF-8.
    Text,
    /// A required attribute is absent.
    Missing(Tag),
    /// An attribute holds a value that it cannot have.
    Invalid(Tag),
    /// The record has this format version, which is later than [`VERSION`].
    Version(u8),
    /// The record uses a type, a reference or an essential attribute that this reader does not know.
    Unknown(u8),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const REBUILD: &str = "the file is damaged, so build it again";
        const UPGRADE: &str = "upgrade Muster to read it";
        match self {
            Self::Truncated => write!(f, "a record is cut short; {REBUILD}"),
            Self::Size => write!(f, "a record has an impossible size; {REBUILD}"),
            Self::Text => write!(f, "a record holds text that is not UTF-8; {REBUILD}"),
            Self::Missing(tag) => write!(f, "a record lacks its {tag:?} attribute; {REBUILD}"),
            Self::Invalid(tag) => write!(f, "a record has a bad {tag:?} attribute; {REBUILD}"),
            Self::Version(found) => {
                write!(f, "a record has format version {found}, newer than {VERSION}; {UPGRADE}")
            }
            Self::Unknown(code) => {
                write!(f, "a record uses a feature of a newer format (code {code}); {UPGRADE}")
            }
        }
    }
}

impl core::error::Error for Error {}
