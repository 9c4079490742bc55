//! How far the runs behind some checkpoints are, seen from outside.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::deal::deal;
use super::forecast::{Stretches, core_time_left};
use super::tally::Tally;
use crate::checkpoint::{Header, Holder, Ledger, only_shard};
use crate::engine::Plan;
use crate::error::{CheckpointFault, Error};
use crate::event::Event;
use crate::job::Shard;
use crate::stop::Stop;

/// Looks at checkpoints, and never disturbs their runs. It remembers the last plan that it met, so
/// use one for all the shards of a job.
///
/// ```
/// use nq_par::{Count, Statuses};
///
/// let directory = tempfile::tempdir()?;
/// let path = directory.path().join("run.ckpt");
/// Count::new(10).checkpoint(&path).run()?;
/// let status = Statuses::new().of(&path)?;
/// assert!(status.running.is_none() && status.tally.is_finished());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Statuses {
    last: Option<KnownPlan>,
}

/// The state of one checkpoint.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Status {
    /// The saved units: those of the file's shard, if it records just one.
    pub tally: Tally,
    /// The run that is saving to the file, if one is.
    pub running: Option<Running>,
    /// When the file last changed.
    pub saved: SystemTime,
    /// As [`Merged::core_time_left`](crate::Merged::core_time_left).
    pub core_time_left: Option<Duration>,
}

/// What a live run last said of itself, a few seconds ago. At its very start it has said nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Running {
    /// The name of its machine.
    pub host: Option<String>,
    /// The id of its process there.
    pub process: Option<u32>,
    /// As [`Progress::fraction`](crate::Progress::fraction).
    pub fraction: Option<f64>,
    /// As [`Progress::remaining`](crate::Progress::remaining).
    pub remaining: Option<Duration>,
}

impl Statuses {
    /// One that has met no plan yet.
    pub fn new() -> Statuses {
        Statuses::default()
    }

    /// The state of one file. An empty one gives [`Error::NoCheckpoint`].
    pub fn of(&mut self, path: impl AsRef<Path>) -> Result<Status, Error> {
        self.of_with(path, |_| {})
    }

    /// The same, and tells `observe` of damaged lines.
    pub fn of_with(
        &mut self,
        path: impl AsRef<Path>,
        mut observe: impl FnMut(Event<'_>),
    ) -> Result<Status, Error> {
        let path = path.as_ref();
        // First, so that a run that ends meanwhile is not taken for one that stopped short.
        let running = Holder::of(path).map(Running::new);
        let saved = fs::metadata(path).and_then(|file| file.modified());
        let saved = saved.map_err(|error| CheckpointFault::Read(error).at(path))?;
        let ledger = Ledger::read(&[PathBuf::from(path)], &Stop::new(), &mut observe)?;
        let known = match self.last.take_if(|known| known.header == ledger.header) {
            Some(known) => known,
            None => KnownPlan::new(&ledger)?,
        };
        let (tally, core_time_left) = self.last.insert(known).measure(&ledger);
        Ok(Status { tally, running, saved, core_time_left })
    }
}

impl Running {
    fn new(holder: Holder) -> Running {
        holder.pulse.map_or_else(Running::default, |pulse| Running {
            host: Some(pulse.host),
            process: Some(pulse.process),
            fraction: Some(pulse.fraction),
            remaining: pulse.remaining,
        })
    }
}

/// All that is worked out once for the files of one job.
struct KnownPlan {
    header: Header,
    plan: Box<dyn Plan>,
    stretches: Stretches,
    /// For each number of shards that was met, the units of each shard.
    deals: HashMap<u32, HashMap<Shard, Vec<u32>>>,
}

impl KnownPlan {
    fn new(ledger: &Ledger) -> Result<KnownPlan, Error> {
        let (header, plan) = (ledger.header.clone(), ledger.plan()?);
        let stretches = Stretches::new(&header, &*plan);
        Ok(KnownPlan { header, plan, stretches, deals: HashMap::new() })
    }

    fn measure(&mut self, ledger: &Ledger) -> (Tally, Option<Duration>) {
        let KnownPlan { header, plan, stretches, deals } = self;
        let shard = only_shard(&ledger.shards);
        let own: Option<&[u32]> = shard.map(|shard| {
            let dealt = deals.entry(shard.of()).or_insert_with(|| {
                let mut dealt = HashMap::<_, Vec<_>>::new();
                for (owner, run) in deal(&**plan, shard.of()) {
                    dealt.entry(owner).or_default().extend(run);
                }
                dealt
            });
            &dealt.entry(shard).or_default()[..]
        });
        let cost = |&unit: &u32| plan.cost(unit as usize);
        let mut tally = match own {
            Some(own) => Tally::new(header, shard, own.len(), own.iter().map(cost).sum()),
            None => Tally::new(header, None, header.units, header.cost),
        };
        let is_own = |unit| own.is_none_or(|own| own.binary_search(&unit).is_ok());
        let records = || ledger.records().filter(|record| is_own(record.unit));
        records().for_each(|record| tally.add(record.count, cost(&record.unit), record.time()));
        let left = core_time_left(&tally, &**plan, stretches, records());
        (tally, left)
    }
}
