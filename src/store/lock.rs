//! Locks between processes, which the system releases when their holder dies.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::text;

/// Saves take milliseconds, so a lock held this long belongs to a stopped process.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Lock {
    file: File,
    path: PathBuf,
}

impl Lock {
    /// Waits for the lock on a folder. It is the folder itself, so every writer meets it whatever its environment.
    pub(super) fn take_folder(folder: &Path) -> Result<Self> {
        let itself = File::open(folder).ok().map(|file| Self { file, path: folder.to_owned() });
        // Windows and some network file systems cannot lock a folder.
        let name = format!("skillsift-{}.lock", text::digest(folder.as_os_str().as_encoded_bytes()));
        let stand_in = || Self::open(std::env::temp_dir().join(name));
        let lock = itself.filter(|lock| lock.try_take().is_ok()).map_or_else(stand_in, Ok)?;
        let deadline = Instant::now() + PATIENCE;
        while !lock.try_take()? {
            if Instant::now() > deadline {
                return Err(Error::at(&lock.path, "held by another skillsift").next("End that process and try again."));
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        Ok(lock)
    }

    /// A lock file that is not yet held.
    pub(super) fn open(path: PathBuf) -> Result<Self> {
        let file = fs::create_dir_all(path.parent().unwrap_or(&path))
            .and_then(|()| File::options().create(true).truncate(false).write(true).open(&path));
        Ok(Self { file: file.map_err(|cause| Error::at(&path, cause).next("Make that folder writable."))?, path })
    }

    /// Holds the lock until it is dropped, if it is free.
    pub fn try_take(&self) -> Result<bool> {
        match self.file.try_lock() {
            Ok(()) => Ok(true),
            Err(TryLockError::WouldBlock) => Ok(false),
            Err(TryLockError::Error(cause)) => Err(Error::at(&self.path, format!("could not be locked: {cause}"))),
        }
    }
}
