//! A module whose state serde can be made to refuse.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Mutex;

use muster_test_plugins::Reporter;

#[muster::module(name = "unsaveable", exports(Reporter))]
struct Unsaveable {
    #[state]
    path: Mutex<PathBuf>,
}

impl Reporter for Unsaveable {
    /// Gives the last title. `bad` is kept with a unit that is not Unicode.
    fn report(&self, title: &str) -> muster::Result<String> {
        #[cfg(unix)]
        let bad: OsString = std::os::unix::ffi::OsStringExt::from_vec(b"bad\xff".into());
        #[cfg(windows)]
        let bad: OsString = std::os::windows::ffi::OsStringExt::from_wide(&[98, 97, 100, 0xd800]);
        let next = if title == "bad" { bad.into() } else { title.into() };
        Ok(std::mem::replace(&mut *self.path.lock()?, next).display().to_string())
    }
}
