//! The names of the files in a campaign's directory.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::header::Header;
use crate::error::{CheckpointFault, Error};
use crate::job::Shard;

/// The two kinds of file in a campaign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    Count,
    Audit,
}

impl FileKind {
    pub fn of(header: &Header) -> FileKind {
        if header.audit.is_some() { FileKind::Audit } else { FileKind::Count }
    }

    fn extension(self) -> &'static str {
        match self {
            FileKind::Count => "ckpt",
            FileKind::Audit => "audit",
        }
    }

    /// The files of this kind in a directory, which need not exist. Shorter names come first, which
    /// puts shard 9 before shard 10.
    pub(super) fn files_in(self, directory: &Path) -> Result<Vec<PathBuf>, Error> {
        let listed: io::Result<Vec<PathBuf>> = fs::read_dir(directory)
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut files = match listed {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            listed => listed.map_err(|error| CheckpointFault::Read(error).at(directory))?,
        };
        files.retain(|file| file.extension().is_some_and(|it| it == self.extension()));
        files.sort_by(|a, b| (a.as_os_str().len(), a).cmp(&(b.as_os_str().len(), b)));
        Ok(files)
    }

    /// A name in a campaign's directory that no other run has. It tells a person what the run was
    /// for.
    pub fn new_file_in(self, directory: &Path, stem: &str, shard: Option<Shard>) -> PathBuf {
        let shard = shard.map(|shard| format!("-{}-of-{}", shard.index(), shard.of()));
        let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string().replace(':', "");
        let random: u64 = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ());
        let (shard, extension) = (shard.unwrap_or_default(), self.extension());
        directory.join(format!("{stem}{shard}-{now}-{:012x}.{extension}", random >> 16))
    }
}
