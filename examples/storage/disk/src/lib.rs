//! A back end that keeps each value in a file.

#![forbid(unsafe_code)]

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use muster::{Context, Import, Param};
use storage_api::{Job, Runtime, Store, StoreError};

#[muster::module(name = "disk", exports(Store), start = Self::start)]
struct Disk {
    #[import]
    runtime: Import<dyn Runtime>,
    /// Where the files are. Only settings can choose it.
    #[param(default = "data", write = private)]
    folder: Param<String>,
    /// Whether a key keeps its first value.
    #[param]
    write_once: Param<bool>,
}

impl Disk {
    fn start(&mut self, _: &Context) -> muster::Result<()> {
        log::info!("keeping files in {}", self.folder.get());
        Ok(fs::create_dir_all(self.folder.get())?)
    }

    /// The key is in hexadecimal, so that no key can name another file.
    fn file_of(&self, key: &str) -> PathBuf {
        let name: String = key.bytes().map(|byte| format!("{byte:02x}")).collect();
        Path::new(&self.folder.get()).join(name)
    }
}

impl Store for Disk {
    async fn get(&self, key: &str) -> Result<Option<String>, StoreError> {
        let file = self.file_of(key);
        let read = Job::new(move || match fs::read_to_string(&file) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            text => Ok(Some(text?)),
        });
        Ok(self.runtime.unblock(read).await?)
    }

    async fn put(&self, key: &str, value: String) -> Result<(), StoreError> {
        let (file, is_once) = (self.file_of(key), self.write_once.get());
        // It gives the value back if it has not written it.
        let write = Job::new(move || {
            match if is_once { File::create_new(&file) } else { File::create(&file) } {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(Some(value.clone())),
                file => Ok(file?.write_all(value.as_bytes()).map(|()| None)?),
            }
        });
        self.runtime.unblock(write).await?.map_or(Ok(()), |_| Err(StoreError::Taken))
    }
}
