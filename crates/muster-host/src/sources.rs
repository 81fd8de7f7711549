//! Where to look for modules.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Module, Settings};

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
    filters: Vec<Filter>,
    pub(crate) settings: Settings,
    pub(crate) skips_failures: bool,
    pub(crate) allows_abort: bool,
    pub(crate) provided: Vec<String>,
}

#[derive(Clone)]
struct Filter(Arc<dyn Fn(&Module) -> bool + Send + Sync>);

impl fmt::Debug for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Filter")
    }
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

    /// Takes only the modules that `keep` says yes to. A library with none of those is not opened.
    pub fn filter(mut self, keep: impl Fn(&Module) -> bool + Send + Sync + 'static) -> Self {
        self.filters.push(Filter(Arc::new(keep)));
        self
    }

    /// Names instances, sets parameters and chooses providers. Of several, the later ones win.
    pub fn settings(mut self, settings: Settings) -> Self {
        self.settings.merge(settings);
        self
    }

    /// Leaves out each file or module that fails, and those that need it, and starts the rest.
    /// [`Loaded::skipped`](crate::Loaded::skipped) has the reasons.
    ///
    /// The modules that a reload replaces still switch together or not at all.
    pub fn skip_failures(self) -> Self {
        Self { skips_failures: true, ..self }
    }

    /// Accepts libraries that were built with `panic = "abort"`. A panic in one ends the program.
    pub fn allow_abort(self) -> Self {
        Self { allows_abort: true, ..self }
    }

    /// Tells [`check`](crate::check) that the application will [provide](crate::Host::provide) this
    /// interface. A load takes no notice.
    pub fn provided(mut self, interface: &str) -> Self {
        self.provided.push(interface.into());
        self
    }

    pub(crate) fn takes(&self, module: &Module) -> bool {
        self.filters.iter().all(|Filter(keep)| keep(module))
    }
}

impl<P: AsRef<Path>> From<P> for Sources {
    fn from(path: P) -> Self {
        Self::new().path(path)
    }
}
