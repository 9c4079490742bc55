//! Where a checkpoint's lock lies. It is below the errors, whose messages name that file.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// A hidden file beside the checkpoint. A symbolic link and its target share it, even while that
/// target does not exist.
pub(crate) fn lock_of(checkpoint: &Path) -> PathBuf {
    let mut file = checkpoint.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&file) else { break };
        file.pop();
        file.push(target);
    }
    let mut name = OsString::from(".");
    name.extend([file.file_name().unwrap_or_default(), ".lock".as_ref()]);
    let lock = file.with_file_name(name);
    std::path::absolute(&lock).unwrap_or(lock)
}
