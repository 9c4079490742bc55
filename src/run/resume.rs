//! A checkpoint as the description of a count, so that nothing else is needed to go on from it.

use std::path::PathBuf;

use super::count::Count;
use crate::checkpoint::{Outline, only_shard};
use crate::error::{CheckpointFault, Error};
use crate::job::Shard;
use crate::stop::Stop;

/// The count that a file belongs to.
///
/// ```
/// use nq_par::{Checkpoint, Count};
///
/// let directory = tempfile::tempdir()?;
/// let path = directory.path().join("run.ckpt");
/// Count::new(8).row_set(0x5a).checkpoint(&path).run()?;
/// assert_eq!(Checkpoint::open(&path)?.resume().run()?.count(), Some(5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Checkpoint {
    path: PathBuf,
    outline: Outline,
}

impl Checkpoint {
    /// Reads what the file is of. It takes no lock, and keeps none of the units.
    pub fn open(path: impl Into<PathBuf>) -> Result<Checkpoint, Error> {
        let path = path.into();
        if path.exists() && !path.is_file() {
            return Err(CheckpointFault::NotAFile.at(path));
        }
        let outline = Outline::read(&path, &Stop::new())?.ok_or(Error::NoCheckpoint)?;
        Ok(Checkpoint { path, outline })
    }

    /// The size of the board.
    pub fn n(&self) -> usize {
        self.outline.header.job.n()
    }

    /// The shard, if the file records just one.
    pub fn shard(&self) -> Option<Shard> {
        only_shard(&self.outline.shards)
    }

    /// The count that goes on from the file: its board, its plan and its [`shard`](Self::shard).
    pub fn resume(&self) -> Count {
        let mut count = Count::of_job(&self.outline.header.job).checkpoint(&self.path);
        count.shard = self.shard();
        count
    }

    /// Whether the file is of that count's board and shard, by a plan that it would accept.
    pub fn is_of(&self, count: &Count) -> bool {
        let header = &self.outline.header;
        count.shard == self.shard()
            && count.job().is_ok_and(|job| job == header.job)
            && count.wanted().is_ok_and(|wanted| wanted.accepts(header.plan))
    }
}
