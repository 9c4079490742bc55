//! Keeps a second process from saving to a checkpoint, and lets others see that a run is alive.
//!
//! The lock is on a hidden file beside the checkpoint. The checkpoint itself stays closed between
//! saves, because some network mounts upload a file only once nobody has it open. The system frees
//! the lock when its process dies, so a lock file that `kill -9` leaves behind blocks nothing.
//!
//! A run holds the lock alone. Whoever only looks shares it for an instant, and a run that starts
//! in that instant waits.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::pulse::Pulse;
use crate::error::CheckpointFault;
use crate::paths::lock_of;

/// How long a run waits for those who only look.
const PATIENCE: Duration = Duration::from_secs(5);

/// A pulse stands in for a lock that cannot be seen, until it is this old.
const PULSE_LASTS: Duration = Duration::from_secs(60);

pub(super) struct Lock {
    path: PathBuf,
    file: File,
    /// False on a file system that has no locks.
    is_held: bool,
}

impl Lock {
    pub fn acquire(checkpoint: &Path) -> Result<Lock, CheckpointFault> {
        let (path, started) = (lock_of(checkpoint), Instant::now());
        // Bounded, because a file system may not count links.
        let mut retries = 0..3;
        loop {
            let file = open(&path).map_err(CheckpointFault::Write)?;
            let is_held = match file.try_lock() {
                Ok(()) if was_removed(&file) && retries.next().is_some() => continue,
                Ok(()) => true,
                Err(TryLockError::Error(_)) => false,
                Err(TryLockError::WouldBlock) => {
                    if file.try_lock_shared().is_err() || started.elapsed() > PATIENCE {
                        return Err(CheckpointFault::InUse);
                    }
                    drop(file);
                    sleep(Duration::from_millis(1));
                    continue;
                }
            };
            // The pulse of a run that was killed.
            let _ = file.set_len(0);
            return Ok(Lock { path, file, is_held });
        }
    }

    pub fn is_held(&self) -> bool {
        self.is_held
    }

    /// Whether its file was deleted, perhaps with the whole directory, so that it guards nothing.
    pub fn is_lost(&self) -> bool {
        was_removed(&self.file) && !names(&self.path, &self.file)
    }

    /// A pulse is only a courtesy, so a failure to write it is none.
    pub fn post(&mut self, pulse: &Pulse) {
        let _ = self.file.rewind().and_then(|()| self.file.write_all(pulse.line().as_bytes()));
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Removed while still held, so whoever locks it next can tell that it is stale.
        if !self.is_lost() {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// A run that is saving to a checkpoint.
pub(crate) struct Holder {
    /// `None` before its first pulse, and where locks forbid reading.
    pub pulse: Option<Pulse>,
}

impl Holder {
    /// Creates and changes nothing.
    pub fn of(checkpoint: &Path) -> Option<Holder> {
        let path = lock_of(checkpoint);
        let file = path.is_file().then(|| File::open(&path).ok())??;
        let locked = file.try_lock_shared();
        let _ = file.unlock();

        let mut line = String::new();
        let pulse = (&file).take(1024).read_to_string(&mut line).ok().and(Pulse::parse(&line));
        let age = file.metadata().and_then(|file| file.modified()).ok()?.elapsed();
        let recent = pulse.as_ref().filter(|_| age.unwrap_or_default() < PULSE_LASTS);
        let is_running = match locked {
            Err(TryLockError::WouldBlock) => true,
            // Some cluster file systems keep a lock within its node.
            Ok(()) => recent.is_some_and(|pulse| !pulse.is_from_here()),
            Err(TryLockError::Error(_)) => recent.is_some(),
        };
        is_running.then_some(Holder { pulse })
    }
}

fn open(path: &Path) -> io::Result<File> {
    let opened = File::options().read(true).write(true).create(true).truncate(false).open(path);
    opened.or_else(|error| {
        if fs::symlink_metadata(path).is_err() {
            return Err(error);
        }
        // Another user's lock file can be locked by anyone who may read it.
        let is_foreign = error.kind() == io::ErrorKind::PermissionDenied;
        is_foreign.then(|| File::open(path).ok()).flatten().ok_or_else(|| {
            let remedy = "delete that if no run is using it";
            io::Error::new(error.kind(), format!("{error}, at its lock file {path:?}; {remedy}"))
        })
    })
}

/// Whether the file has no name any more, so that locking it guards nothing.
#[cfg(unix)]
fn was_removed(file: &File) -> bool {
    use std::os::unix::fs::MetadataExt;
    file.metadata().is_ok_and(|metadata| metadata.nlink() == 0)
}

#[cfg(unix)]
fn names(path: &Path, file: &File) -> bool {
    use std::os::unix::fs::MetadataExt;
    matches!((path.metadata(), file.metadata()), (Ok(a), Ok(b)) if a.ino() == b.ino())
}

#[cfg(not(unix))]
fn was_removed(_file: &File) -> bool {
    false
}

#[cfg(not(unix))]
fn names(_path: &Path, _file: &File) -> bool {
    true
}
