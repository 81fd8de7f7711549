//! Where to look for modules.

use std::path::{Path, PathBuf};

/// Files, folders and the program itself, whose modules are resolved as one set.
///
/// Any path converts to it, so most callers never name this type.
///
/// ```
/// let sources = muster_host::Sources::new().linked().path("plugins");
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Sources {
    pub(crate) linked: bool,
    /// Each with whether a file there must hold a module.
    pub(crate) paths: Vec<(PathBuf, bool)>,
}

impl Sources {
    /// No sources yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the modules that are linked into this program.
    pub fn linked(self) -> Self {
        Self { linked: true, ..self }
    }

    /// Adds a shared library, or every shared library directly in a folder.
    ///
    /// A library that is named must hold a module. One in a folder that holds none is passed over
    /// without being run.
    pub fn path(mut self, path: impl AsRef<Path>) -> Self {
        self.paths.push((path.as_ref().into(), true));
        self
    }

    /// Adds a shared library that is passed over if it holds no module, as one in a folder is.
    pub fn optional(mut self, path: impl AsRef<Path>) -> Self {
        self.paths.push((path.as_ref().into(), false));
        self
    }

    /// Adds several, as [`path`](Self::path) does.
    pub fn paths(self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        paths.into_iter().fold(self, Self::path)
    }
}

impl<P: AsRef<Path>> From<P> for Sources {
    fn from(path: P) -> Self {
        Self::new().path(path)
    }
}
