//! The state of one checkpoint.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::checkpoint::{Draw, DrawSize, Holder, Ledger, Loader, Record, Request};
use crate::error::{CheckpointFault, Error};
use crate::event::Event;
use crate::job::Method;
use crate::run::answer::Tally;
use crate::run::count::{extra_passes, tally_of};
use crate::run::deal::{Share, last_request};
use crate::run::forecast::{Stretches, core_time_left};
use crate::run::planned::Planned;
use crate::run::verify::Sample;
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
    /// The saved units, of those that the file's last run was asked for. An audit's has no count.
    pub tally: Tally,
    /// The run that is saving to the file, if one is.
    pub running: Option<Running>,
    /// When the file last changed.
    pub saved: SystemTime,
    /// As [`Merged::core_time_left`](crate::Merged::core_time_left).
    pub core_time_left: Option<Duration>,
    /// Whether that run was part of a campaign.
    pub in_campaign: bool,
    /// Whether it was asked for a unique count.
    pub unique: bool,
    /// Whether it was asked for a cross-check.
    pub cross_check: bool,
    /// The size up to which it was to count further boards, if it was part of a range.
    pub last_size: Option<usize>,
    /// What it was to check, if the file is an audit's.
    pub audit: Option<AuditStatus>,
}

/// How far an audit is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AuditStatus {
    /// How it counts again.
    pub method: Method,
    /// [`Sample::All`] or [`Sample::Random`], if it is one of those.
    pub sample: Option<Sample>,
    /// The seed of its sample, if its file keeps one.
    pub seed: Option<u64>,
    /// Those of its units that have a second count.
    pub units_done: usize,
    /// All of its units.
    pub units_total: usize,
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
        let running = Running::on(path);
        let ledger = Loader::new(&Stop::new(), &mut observe).file(path)?;
        let ledger = ledger.ok_or(Error::NoCheckpoint)?;
        ledger
            .check_disputes(&mut observe)
            .or_else(|dispute| ledger.header.audit.map(drop).ok_or(dispute))?;
        let status = self.known_plan(&ledger)?.status(path, &ledger)?;
        Ok(Status { running, ..status })
    }

    pub(super) fn known_plan(&mut self, ledger: &Ledger) -> Result<&mut KnownPlan, Error> {
        let header = ledger.header.with_audit(None);
        let known = match self.last.take_if(|known| known.planned.header == header) {
            Some(known) => known,
            None => KnownPlan::new(Planned::of(ledger)?),
        };
        Ok(self.last.insert(known))
    }
}

impl Running {
    pub(super) fn on(path: &Path) -> Option<Running> {
        Some(Holder::of(path)?.heartbeat.map_or_else(Running::default, |heartbeat| Running {
            host: Some(heartbeat.host),
            process: Some(heartbeat.process),
            fraction: Some(heartbeat.fraction),
            remaining: heartbeat.remaining,
        }))
    }
}

impl AuditStatus {
    pub(super) fn new(
        method: Method,
        draw: Option<Draw>,
        units_done: usize,
        units_total: usize,
    ) -> Self {
        let sample = draw.and_then(|draw| match draw.size {
            DrawSize::All => Some(Sample::All),
            DrawSize::Sample(units) => Some(Sample::Random(units)),
            DrawSize::Timed | DrawSize::Listed => None,
        });
        AuditStatus { method, sample, seed: draw.map(|draw| draw.seed), units_done, units_total }
    }
}

/// All that is worked out once for the files of one job.
pub(super) struct KnownPlan {
    pub planned: Planned,
    stretches: Stretches,
    /// For each number of shards that was met, in a campaign or not, the units of each shard.
    deals: HashMap<(u32, bool), Vec<Share>>,
}

impl KnownPlan {
    fn new(planned: Planned) -> KnownPlan {
        KnownPlan { stretches: Stretches::new(&planned), planned, deals: HashMap::new() }
    }

    /// The state of a file that holds this ledger, as if no run were saving to it.
    pub fn status(&mut self, path: &Path, ledger: &Ledger) -> Result<Status, Error> {
        let saved = fs::metadata(path).and_then(|file| file.modified());
        let saved = saved.map_err(|error| CheckpointFault::Read(error).at(path))?;
        let (request, audit, tally, core_time_left);
        if let Some(method) = ledger.header.audit {
            request = ledger.history.request.unwrap_or(ledger.history.request_by_shards());
            // A file of format 1 does not say how many units it was to check.
            let (done, total) =
                request.audit.map_or((ledger.main().len(), ledger.header.units), |asked| {
                    (asked.units.saturating_sub(asked.left), asked.units)
                });
            let time = ledger.main().records().map(Record::time).sum();
            audit =
                Some(AuditStatus::new(method, request.audit.map(|asked| asked.draw), done, total));
            (tally, core_time_left) =
                (Tally::of_an_audit(&ledger.header, request.shard, (done, total), time), None);
        } else {
            request = self.request_of(ledger);
            audit = None;
            (tally, core_time_left) = self.measure(&request, ledger)?;
        }
        let Request { in_campaign, unique, cross_check, last_size, .. } = request;
        Ok(Status {
            tally,
            running: None,
            saved,
            core_time_left,
            in_campaign,
            unique,
            cross_check,
            last_size,
            audit,
        })
    }

    fn request_of(&mut self, ledger: &Ledger) -> Request {
        last_request(&ledger.history, |request, unit| self.share(request).contains(unit))
    }

    fn share(&mut self, request: &Request) -> Share {
        let Some(shard) = request.shard else { return Share::whole(&self.planned) };
        let deal = || Share::all(shard.of(), request.in_campaign, &self.planned);
        let shares = self.deals.entry((shard.of(), request.in_campaign)).or_insert_with(deal);
        shares[shard.index() as usize - 1].clone()
    }

    /// What a ledger holds of a request, and the time that the rest would take on one thread.
    pub fn measure(
        &mut self,
        request: &Request,
        ledger: &Ledger,
    ) -> Result<(Tally, Option<Duration>), Error> {
        let share = self.share(request);
        let extras = extra_passes(&self.planned.header, request, Some(ledger))?;
        let left = core_time_left(&self.planned, &self.stretches, &share, ledger.main());
        Ok((tally_of(ledger, &self.planned, &share, &extras), left))
    }
}
