//! Keeps a second process from saving to a checkpoint, and lets others see that a run is alive.
//!
//! The lock is on a hidden file beside the checkpoint. The checkpoint itself stays closed between
//! saves, because some network mounts upload a file only once nobody has it open. The system frees
//! the lock when its process dies, so a lock file that `kill -9` leaves behind blocks nothing.
//!
//! A run holds the lock alone. Whoever only looks shares it for an instant, and a run that starts
//! in that instant waits. Where the file system has no locks, the run's heartbeat stands in.

use std::fs::{self, File, Metadata, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::heartbeat::Heartbeat;
use super::system::{FileId, process_exists, was_removed};
use crate::error::CheckpointFault;
use crate::paths::lock_of;

/// How long a run waits for those who only look.
const PATIENCE: Duration = Duration::from_secs(5);

/// A heartbeat shows that its run is alive, until it is this old.
const HEARTBEAT_LASTS: Duration = Duration::from_secs(60);

/// Without locks, two runs that start together both write their heartbeats. After this time each
/// looks whose is left.
const TIME_TO_SETTLE: Duration = Duration::from_millis(100);

pub(super) struct Lock {
    path: PathBuf,
    file: File,
    /// False on a file system that has no locks.
    is_held: bool,
    /// The directory in which the lock was taken.
    directory: Option<FileId>,
}

impl Lock {
    pub fn acquire(checkpoint: &Path) -> Result<Lock, CheckpointFault> {
        Lock::acquire_by(checkpoint, File::try_lock)
    }

    /// A test can stand in for a file system without locks through `try_lock`.
    pub(super) fn acquire_by(
        checkpoint: &Path,
        try_lock: impl Fn(&File) -> Result<(), TryLockError>,
    ) -> Result<Lock, CheckpointFault> {
        let (path, started) = (lock_of(checkpoint), Instant::now());
        // Bounded, because a file system may not count links.
        let mut retries = 0..3;
        loop {
            let file = open(&path).map_err(CheckpointFault::Write)?;
            let is_held = match try_lock(&file) {
                Ok(()) if was_removed(&file) && retries.next().is_some() => continue,
                Ok(()) => {
                    // This clears the heartbeat of a run that was killed.
                    let _ = file.set_len(0);
                    true
                }
                Err(TryLockError::Error(_)) => {
                    claim_by_heartbeat(&file)?;
                    false
                }
                Err(TryLockError::WouldBlock) => {
                    if file.try_lock_shared().is_err() || started.elapsed() > PATIENCE {
                        return Err(CheckpointFault::InUse);
                    }
                    drop(file);
                    sleep(Duration::from_millis(1));
                    continue;
                }
            };
            return Ok(Lock { directory: directory_of(&path), path, file, is_held });
        }
    }

    pub fn is_held(&self) -> bool {
        self.is_held
    }

    /// Whether its file was deleted, perhaps with the whole directory, so that it guards nothing.
    pub fn is_lost(&self) -> bool {
        let id = |metadata: io::Result<Metadata>| FileId::of(&metadata.ok()?);
        was_removed(&self.file) && id(self.path.metadata()) != id(self.file.metadata())
    }

    /// Whether its file still exists, but its path now leads to another directory. That is what an
    /// unmounted disk leaves, and whatever is saved there is hidden once the disk is back.
    pub fn is_out_of_reach(&self) -> bool {
        let now = directory_of(&self.path);
        now.is_some() && now != self.directory && !self.path.exists() && !was_removed(&self.file)
    }

    /// A heartbeat is only a courtesy, so a failure to write it is none.
    pub fn post(&mut self, heartbeat: &Heartbeat) {
        write_heartbeat(&self.file, heartbeat);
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
    /// `None` before its first heartbeat, and where locks forbid reading.
    pub heartbeat: Option<Heartbeat>,
}

impl Holder {
    /// Creates and changes nothing.
    pub fn of(checkpoint: &Path) -> Option<Holder> {
        let path = lock_of(checkpoint);
        let file = path.is_file().then(|| File::open(&path).ok())??;
        let locked = file.try_lock_shared();
        let _ = file.unlock();

        let heartbeat = read_heartbeat(&file);
        let is_alive = |heartbeat: &&Heartbeat| shows_life(heartbeat, &file);
        let alive = heartbeat.as_ref().filter(is_alive);
        let is_running = match locked {
            Err(TryLockError::WouldBlock) => true,
            // Some cluster file systems keep a lock within its node.
            Ok(()) => alive.is_some_and(|heartbeat| !heartbeat.is_from_here()),
            Err(TryLockError::Error(_)) => alive.is_some(),
        };
        is_running.then_some(Holder { heartbeat })
    }
}

fn claim_by_heartbeat(file: &File) -> Result<(), CheckpointFault> {
    if read_heartbeat(file).is_some_and(|heartbeat| shows_life(&heartbeat, file)) {
        return Err(CheckpointFault::InUse);
    }
    let ours = Heartbeat::new(0.0, None);
    write_heartbeat(file, &ours);
    sleep(TIME_TO_SETTLE);
    let is_another =
        |left: Heartbeat| (left.process, left.host) != (ours.process, ours.host.clone());
    if read_heartbeat(file).is_some_and(is_another) { Err(CheckpointFault::InUse) } else { Ok(()) }
}

/// A process on this machine can be asked for, so one that was killed is seen to be gone at once,
/// and one that is only suspended keeps its file.
fn shows_life(heartbeat: &Heartbeat, file: &File) -> bool {
    let is_another_here = heartbeat.is_from_here() && heartbeat.process != std::process::id();
    is_another_here.then(|| process_exists(heartbeat.process)).flatten().unwrap_or_else(|| {
        let written = file.metadata().and_then(|file| file.modified());
        written.is_ok_and(|time| time.elapsed().unwrap_or_default() < HEARTBEAT_LASTS)
    })
}

fn read_heartbeat(mut file: &File) -> Option<Heartbeat> {
    let mut line = String::new();
    file.rewind().and_then(|()| file.take(1024).read_to_string(&mut line)).ok()?;
    Heartbeat::parse(&line)
}

fn write_heartbeat(mut file: &File, heartbeat: &Heartbeat) {
    let _ = file.rewind().and_then(|()| file.write_all(heartbeat.line().as_bytes()));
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

fn directory_of(path: &Path) -> Option<FileId> {
    FileId::of(&path.parent()?.metadata().ok()?)
}
