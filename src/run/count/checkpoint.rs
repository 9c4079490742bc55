//! A checkpoint as the description of a count, so that nothing else is needed to go on from it.

use std::path::PathBuf;

use super::settings::Count;
use crate::checkpoint::{Header, Outline, Request};
use crate::engine::Wanted;
use crate::error::{CheckpointFault, Error};
use crate::job::{Problem, Shard};
use crate::run::deal::{Share, last_request};
use crate::run::planned::Planned;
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
    header: Header,
    request: Request,
}

impl Checkpoint {
    /// Reads what the file is of. It takes no lock, and keeps none of the units.
    pub fn open(path: impl Into<PathBuf>) -> Result<Checkpoint, Error> {
        let path = path.into();
        if path.exists() && !path.is_file() {
            return Err(CheckpointFault::NotAFile.at(path));
        }
        let outline = Outline::read(&path, &Stop::new())?.ok_or(Error::NoCheckpoint)?;
        let Outline { header, history, .. } = outline;
        let plan = header.rebuild_plan().map_err(|fault| fault.at(&path))?;
        let planned = Planned { header: header.clone(), plan };
        let asks_for = |request: &_, unit| Share::asked_by(request, &planned).contains(unit);
        let request = last_request(&history, asks_for);
        Ok(Checkpoint { path, header, request })
    }

    /// The size of the board.
    pub fn n(&self) -> usize {
        self.header.problem.n()
    }

    /// What the file is a count of.
    pub fn problem(&self) -> &Problem {
        &self.header.problem
    }

    /// The shard that its last run was asked for, if any.
    pub fn shard(&self) -> Option<Shard> {
        self.request.shard
    }

    /// The count that goes on from the file: its board, its plan, and all that its last run was
    /// asked to do.
    pub fn resume(&self) -> Count {
        let mut count = Count::of_problem(&self.header.problem).checkpoint(&self.path);
        count.request = Request { audit: None, ..self.request };
        count
    }

    /// Whether the file is of that count's board and shard, by a plan that it would accept.
    pub fn is_of(&self, count: &Count) -> bool {
        let is_same_job = |(problem, wanted): (Problem, Wanted)| {
            problem == self.header.problem && wanted.accepts(self.header.plan)
        };
        self.header.audit.is_none()
            && count.request.shard == self.shard()
            && count.checked().is_ok_and(is_same_job)
    }
}
