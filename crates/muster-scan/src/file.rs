//! Reads parts of a file with few system calls, which are most of the time of a scan.

use std::fs::{File, OpenOptions};
use std::io;
use std::path::Path;

use object::ReadCacheOps;

use crate::Error;

/// Enough for the headers of most libraries.
const HEAD: usize = 1024;

pub(crate) struct Reader {
    file: File,
    pub(crate) length: u64,
    position: u64,
    head: Vec<u8>,
}

impl Reader {
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        let mut options = OpenOptions::new();
        // Opening a pipe would otherwise wait for a writer.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::custom_flags(
            &mut options,
            libc::O_NONBLOCK | libc::O_NOCTTY,
        );
        let file = options.read(true).open(path)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Err(Error::NotFile);
        }
        let mut head = vec![0; metadata.len().min(HEAD as u64) as usize];
        read_at(&file, &mut head, 0)?;
        Ok(Self { file, length: metadata.len(), position: 0, head })
    }
}

#[cfg(unix)]
fn read_at(file: &File, bytes: &mut [u8], position: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, position)
}

#[cfg(not(unix))]
fn read_at(mut file: &File, bytes: &mut [u8], position: u64) -> io::Result<()> {
    io::Seek::seek(&mut file, io::SeekFrom::Start(position))?;
    io::Read::read_exact(&mut file, bytes)
}

impl ReadCacheOps for Reader {
    fn len(&mut self) -> Result<u64, ()> {
        Ok(self.length)
    }

    fn seek(&mut self, position: u64) -> Result<u64, ()> {
        self.position = position;
        Ok(position)
    }

    fn read(&mut self, bytes: &mut [u8]) -> Result<usize, ()> {
        let count = self.length.saturating_sub(self.position).min(bytes.len() as u64) as usize;
        self.read_exact(&mut bytes[..count]).map(|()| count)
    }

    fn read_exact(&mut self, bytes: &mut [u8]) -> Result<(), ()> {
        let start = usize::try_from(self.position).unwrap_or(usize::MAX);
        match self.head.get(start..).and_then(|rest| rest.get(..bytes.len())) {
            Some(known) => bytes.copy_from_slice(known),
            None => read_at(&self.file, bytes, self.position).map_err(drop)?,
        }
        self.position += bytes.len() as u64;
        Ok(())
    }
}
