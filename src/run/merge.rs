//! Joins the checkpoints of one job into its total, or into an account of what is missing.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use super::deal::deal;
use super::forecast::{Stretches, core_time_left};
use super::tally::Tally;
use crate::checkpoint::{Journal, Ledger};
use crate::engine::Plan;
use crate::error::Error;
use crate::event::Event;
use crate::job::Shard;
use crate::pool::{available_threads, thread_pool};
use crate::stop::Stop;

/// Adds up checkpoints. They may overlap, come from different numbers of shards, or still be
/// growing.
///
/// ```
/// use nq_par::{Count, Merge, Shard};
///
/// let directory = tempfile::tempdir()?;
/// let files = [directory.path().join("a.ckpt"), directory.path().join("b.ckpt")];
/// Count::new(10).shard(Shard::new(1, 2)?).checkpoint(&files[0]).run()?;
/// Count::new(10).shard(Shard::new(2, 2)?).checkpoint(&files[1]).run()?;
/// assert_eq!(Merge::new(&files).run()?.tally.count(), Some(724));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Merge {
    paths: Vec<PathBuf>,
    output: Option<PathBuf>,
    unique: bool,
    threads: Option<usize>,
    stop: Stop,
}

/// What a [`Merge`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Merged {
    /// The sum of the files' units.
    pub tally: Tally,
    /// The shards that still lack units, of the finest division that the files name.
    pub missing_shards: Vec<Shard>,
    /// The time that the missing units would take on one thread, at the pace of the finished ones.
    /// `None` if none is missing, or the finished ones do not yet tell it within a factor of two.
    pub core_time_left: Option<Duration>,
}

impl Merge {
    /// A merge of these files.
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Merge {
        let paths = paths.into_iter().map(Into::into).collect();
        Merge { paths, output: None, unique: false, threads: None, stop: Stop::new() }
    }

    /// Also saves all units to one checkpoint, from which a count can go on. If that file exists,
    /// it keeps its units, and they take part in the merge.
    pub fn output(mut self, path: impl Into<PathBuf>) -> Self {
        self.output = Some(path.into());
        self
    }

    /// As [`Count::unique`](crate::Count::unique), if no unit is missing.
    pub fn unique(mut self, unique: bool) -> Self {
        self.unique = unique;
        self
    }

    /// The threads for [`unique`](Self::unique). The default is [`available_threads`].
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads);
        self
    }

    /// Lets `stop` end a long read, and the search for [`unique`](Self::unique).
    pub fn stop(mut self, stop: &Stop) -> Self {
        self.stop = stop.clone();
        self
    }

    /// Merges in silence.
    pub fn run(&self) -> Result<Merged, Error> {
        self.run_with(|_| {})
    }

    /// Merges, and tells `observe` of damaged lines.
    pub fn run_with(&self, mut observe: impl FnMut(Event<'_>)) -> Result<Merged, Error> {
        let mut paths = self.paths.clone();
        let output = self.output.as_ref();
        paths.extend(output.filter(|path| path.is_file() && !self.paths.contains(path)).cloned());
        let ledger = Ledger::read(&paths, &self.stop, &mut observe)?;
        let plan = ledger.plan()?;
        if self.unique {
            ledger.header.job.allow_unique()?;
        }
        if let Some(output) = output {
            let records: Vec<_> = ledger.records().collect();
            Journal::new(output).save(&ledger.header, &ledger.shards, &records, &mut |_| {})?;
        }

        let mut tally = Tally::new(&ledger.header, None, plan.units(), ledger.header.cost);
        for record in ledger.records() {
            tally.add(record.count, plan.cost(record.unit as usize), record.time());
        }
        if self.unique {
            let pool = thread_pool(self.threads.unwrap_or_else(available_threads))?;
            tally.count_unique(&pool, &self.stop, &mut observe);
        }
        let stretches = Stretches::new(&ledger.header, &*plan);
        let core_time_left = core_time_left(&tally, &*plan, &stretches, ledger.records());
        Ok(Merged { tally, missing_shards: missing_shards(&ledger, &*plan), core_time_left })
    }
}

fn missing_shards(ledger: &Ledger, plan: &dyn Plan) -> Vec<Shard> {
    let Some(shards) = ledger.shards.iter().map(|shard| shard.of()).max() else {
        return Vec::new();
    };
    let lacking = deal(plan, shards)
        .filter(|(_, run)| run.clone().any(|unit| ledger.get(unit).is_none()))
        .map(|(shard, _)| shard);
    lacking.collect::<BTreeSet<_>>().into_iter().collect()
}
