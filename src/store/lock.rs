//! Locks between processes, which the system releases when their holder dies.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::error::{Error, Result};

/// Saves take milliseconds, so a lock held this long belongs to a stopped process.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Lock {
    file: File,
    path: PathBuf,
}

impl Lock {
    /// Not yet held. Where the state folder cannot be written, the guarded folder itself is the lock.
    pub(super) fn open(path: PathBuf, stand_in: Option<&Path>) -> Result<Self> {
        let created = fs::create_dir_all(path.parent().unwrap_or(&path))
            .and_then(|()| File::options().create(true).truncate(false).write(true).open(&path));
        let file = created.or_else(|cause| stand_in.and_then(|folder| File::open(folder).ok()).ok_or(cause));
        let advice = "Make that folder writable, or point XDG_STATE_HOME at another.";
        Ok(Self { file: file.map_err(|cause| Error::at(&path, cause).next(advice))?, path })
    }

    /// Holds the lock until it is dropped, if it is free.
    pub fn try_take(&self) -> Result<bool> {
        match self.file.try_lock() {
            Ok(()) => Ok(true),
            Err(TryLockError::WouldBlock) => Ok(false),
            Err(TryLockError::Error(cause)) => Err(Error::at(&self.path, format!("could not be locked: {cause}"))),
        }
    }

    pub(super) fn take(self) -> Result<Self> {
        let deadline = Instant::now() + PATIENCE;
        while !self.try_take()? {
            if Instant::now() > deadline {
                return Err(Error::at(&self.path, "held by another skillsift").next("End that process and try again."));
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        Ok(self)
    }
}
