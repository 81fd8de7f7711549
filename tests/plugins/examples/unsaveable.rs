//! A module whose state serde can be made to refuse.

use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use std::sync::Mutex;

use muster_test_plugins::Reporter;

#[muster::module(name = "unsaveable", exports(Reporter))]
struct Unsaveable {
    #[state]
    path: Mutex<PathBuf>,
}

impl Reporter for Unsaveable {
    /// Gives the last title. `bad` is kept with a byte that is not UTF-8.
    fn report(&self, title: &str) -> muster::Result<String> {
        let bytes = if title == "bad" { b"bad\xff".into() } else { title.into() };
        let next = std::ffi::OsString::from_vec(bytes).into();
        Ok(std::mem::replace(&mut *self.path.lock()?, next).display().to_string())
    }
}
