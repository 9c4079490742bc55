//! Keeps a second process from saving to a checkpoint.
//!
//! The lock is on a hidden file beside the checkpoint. The checkpoint itself stays closed between
//! saves, because some network mounts upload a file only once nobody has it open. The system frees
//! the lock when its process dies, so a lock file that `kill -9` leaves behind blocks nothing.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use crate::error::CheckpointFault;

pub(super) struct Lock {
    path: PathBuf,
    /// `None` on a file system that has no locks.
    held: Option<File>,
}

impl Lock {
    pub fn acquire(checkpoint: &Path) -> Result<Lock, CheckpointFault> {
        // A symbolic link and its target share one lock.
        let checkpoint = fs::canonicalize(checkpoint).unwrap_or_else(|_| checkpoint.into());
        let mut name = OsString::from(".");
        name.push(checkpoint.file_name().ok_or(CheckpointFault::NotAFile)?);
        name.push(".lock");
        let path = checkpoint.with_file_name(name);
        // Bounded, because a file system may not count links.
        let mut retries = 0..3;
        loop {
            let file = File::options().append(true).read(true).create(true).open(&path);
            let file = file.map_err(CheckpointFault::Write)?;
            match file.try_lock() {
                Ok(()) if was_removed(&file) && retries.next().is_some() => {}
                Ok(()) => return Ok(Lock { path, held: Some(file) }),
                Err(TryLockError::WouldBlock) => return Err(CheckpointFault::InUse),
                Err(TryLockError::Error(_)) => return Ok(Lock { path, held: None }),
            }
        }
    }

    pub fn is_held(&self) -> bool {
        self.held.is_some()
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Removed while still held, so whoever locks it next can tell that it is stale.
        let _ = fs::remove_file(&self.path);
    }
}

/// Whether the last holder removed the file after we opened it, so that locking it guards nothing.
#[cfg(unix)]
fn was_removed(file: &File) -> bool {
    use std::os::unix::fs::MetadataExt;
    file.metadata().is_ok_and(|metadata| metadata.nlink() == 0)
}

#[cfg(not(unix))]
fn was_removed(_file: &File) -> bool {
    false
}
