//! The records that Muster keeps in a linker section, and their one parser.
//!
//! Nothing here needs a heap or knows the target that a section was made for: numbers are
//! little-endian everywhere, and references are measured but never followed. `docs/format.md`
//! specifies every byte.

#![no_std]
#![deny(unsafe_code)]

mod entry;
mod error;
mod header;
mod named;
mod node;
mod section;
mod types;
pub mod write;

pub use entry::{Entry, EntryHead, Membership};
pub use error::Error;
pub use header::{Form, Header, Kind, VERSION};
pub use named::{Difference, Named};
pub use node::{Access, Node, Tag};
pub use section::{Record, Records};
pub use types::{Closure, Modifier, Scalar, Shape, Type, Types, Wrapper};
