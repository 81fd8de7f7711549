//! A system with no shared libraries, such as WebAssembly.

use std::path::{Path, PathBuf};

use crate::FileFault;

pub(super) type Copy = PathBuf;

fn unsupported() -> FileFault {
    FileFault::Open("there are no shared libraries here; link the module in".into())
}

pub(super) fn copy(_: &Path) -> Result<Copy, FileFault> {
    Err(unsupported())
}

pub(super) unsafe fn open(_: &Path) -> Result<usize, FileFault> {
    Err(unsupported())
}
