//! What a lock needs to ask of the operating system. Only Unix gives the answers.

use std::fs::{File, Metadata};

/// Tells a file or a directory from another that has taken its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct FileId {
    device: u64,
    inode: u64,
}

impl FileId {
    #[cfg(unix)]
    pub fn of(metadata: &Metadata) -> Option<FileId> {
        use std::os::unix::fs::MetadataExt;
        Some(FileId { device: metadata.dev(), inode: metadata.ino() })
    }

    #[cfg(not(unix))]
    pub fn of(_metadata: &Metadata) -> Option<FileId> {
        None
    }
}

/// Whether the file has no name any more.
#[cfg(unix)]
pub(super) fn was_removed(file: &File) -> bool {
    use std::os::unix::fs::MetadataExt;
    file.metadata().is_ok_and(|metadata| metadata.nlink() == 0)
}

#[cfg(not(unix))]
pub(super) fn was_removed(_file: &File) -> bool {
    false
}

/// `None` where the system does not say.
#[cfg(unix)]
pub(super) fn process_exists(id: u32) -> Option<bool> {
    use rustix::process::{Pid, test_kill_process};
    let process = Pid::from_raw(id.try_into().ok()?)?;
    Some(test_kill_process(process) != Err(rustix::io::Errno::SRCH))
}

#[cfg(not(unix))]
pub(super) fn process_exists(_id: u32) -> Option<bool> {
    None
}
