//! Copies a library to the temporary folder.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::FileFault;

/// Dropping it deletes the file.
pub(super) type Copy = tempfile::TempPath;

pub(super) fn copy(original: &Path) -> Result<Copy, FileFault> {
    // The loader remembers the names of deleted copies too, so no name may come twice.
    static COPIES: AtomicU64 = AtomicU64::new(0);
    let prefix = format!("muster-{}-", COPIES.fetch_add(1, Ordering::Relaxed));
    let stem = original.file_stem().unwrap_or_default().to_string_lossy();
    let suffix = format!("-{stem:.50}{}", std::env::consts::DLL_SUFFIX);
    let (mut source, folder) =
        (File::open(original).map_err(muster_scan::Error::Io)?, std::env::temp_dir());
    let made = tempfile::Builder::new().prefix(&prefix).suffix(&suffix).tempfile_in(&folder);
    made.and_then(|mut copy| {
        io::copy(&mut source, copy.as_file_mut()).map(|_| copy.into_temp_path())
    })
    .map_err(|cause| FileFault::Copy { folder, cause })
}
