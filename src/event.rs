//! What a job tells its caller while it runs. The library itself never prints.

use std::path::Path;
use std::time::Duration;

use crate::error::{CheckpointFault, Error};
use crate::origin::Counted;

pub(crate) type Observer<'a> = &'a mut dyn FnMut(Event<'_>);

/// Something that happened during a count, an estimate, a merge or a verification.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A stage of the work has begun.
    Began(Stage),
    /// How far the stage is: about ten times a second, and at its end.
    Progress(Progress),
    /// The checkpoint, or the campaign, holds some of the units already.
    #[non_exhaustive]
    Resumed {
        /// The checkpoint.
        path: &'a Path,
        /// The units that need no counting.
        units_done: usize,
        /// All units of the job, or of its shard.
        units_total: usize,
    },
    /// A checkpoint has torn or damaged lines. They are ignored, so their units count as missing.
    #[non_exhaustive]
    Damaged {
        /// The checkpoint.
        path: &'a Path,
        /// How many lines.
        lines: u64,
        /// The first of them, from 1.
        first_line: u64,
    },
    /// The file system has no locks, so nothing keeps a second process off this checkpoint.
    #[non_exhaustive]
    Unlocked {
        /// The checkpoint.
        path: &'a Path,
    },
    /// The run has lasted long enough for its [`autosave`](crate::Count::autosave) to begin.
    #[non_exhaustive]
    Autosaving {
        /// The checkpoint.
        path: &'a Path,
    },
    /// An audit has counted a unit again, and the files hold another count for it. It goes on.
    #[non_exhaustive]
    Differs {
        /// The unit's number.
        unit: usize,
    },
    /// A save failed. The count goes on, and saving is tried again every few seconds.
    SaveFailed(&'a Error),
    /// After a failure, all finished work is saved again.
    SaveRecovered,
    /// The last save failed, so all finished work went to one of the files that
    /// [`rescue_to`](crate::Count::rescue_to) named.
    #[non_exhaustive]
    Rescued {
        /// That file.
        path: &'a Path,
    },
    /// A file of a campaign cannot be used at all, so any units in it count as missing.
    #[non_exhaustive]
    PassedOver {
        /// The file.
        path: &'a Path,
        /// What is wrong with it.
        fault: &'a CheckpointFault,
    },
    /// The files hold several counts for one unit. Only the first few such units are reported.
    #[non_exhaustive]
    Disputed {
        /// The unit's number.
        unit: usize,
        /// Each count, with its file and its run.
        counts: &'a [Counted],
    },
    /// The plan has units of over ten minutes, and a stop loses those that are not finished.
    #[non_exhaustive]
    LongUnits {
        /// About how long the longest takes on one core.
        longest: Duration,
    },
}

/// A stage of the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// The count itself.
    Count,
    /// The count by a second engine.
    CrossCheck,
    /// The search for symmetric solutions, which begins once for each of the two turns.
    Symmetric,
    /// The second count of recorded units.
    Verify,
    /// The sampling for an estimate. Its units are probes.
    Estimate,
    /// The third count of the units whose first two counts differ.
    Decide,
}

/// How far a stage is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// Which stage.
    pub stage: Stage,
    /// The finished units, those of a checkpoint included.
    pub units_done: usize,
    /// All units of the stage.
    pub units_total: usize,
    /// From 0 to 1. Units differ in cost, and this weighs them by it. In a count it includes the
    /// finished parts of the units in flight.
    pub fraction: f64,
    /// The time since the stage began.
    pub elapsed: Duration,
    /// The time left. In a count it is `None` until it is known within a factor of two, and it
    /// supposes that the run has its cores to itself.
    pub remaining: Option<Duration>,
    /// The least time that can be left, given how long the units in flight have taken so far.
    pub remaining_at_least: Duration,
    /// The share of its cores' time that a count has had, from 0 to 1. Other programs and waits
    /// for memory lower it. `None` until finished units fill a quarter of the run so far.
    pub share_of_cores: Option<f64>,
}
