//! A directory of checkpoints of one job, seen as a whole.

use std::collections::hash_map::{Entry, HashMap};
use std::path::{Path, PathBuf};
use std::slice;
use std::time::Duration;

use super::file::{AuditStatus, Running, Status, Statuses};
use crate::checkpoint::{Draw, DrawSize, Header, Ledger, Loader, Request};
use crate::error::Error;
use crate::event::Event;
use crate::job::{Problem, Shard};
use crate::run::answer::Tally;
use crate::run::count::Count;
use crate::run::deal::Share;
use crate::run::forecast::saturating_seconds;
use crate::run::planned::Planned;
use crate::run::verify::{draw, unsettled_units};
use crate::stop::Stop;

/// A directory of checkpoints of one job, on which any number of runs work. See
/// [`Count::campaign`].
///
/// ```
/// use nq_par::{Campaign, Count, Shard};
///
/// let directory = tempfile::tempdir()?;
/// Count::new(10).campaign(directory.path()).shard(Shard::new(1, 2)?).run()?;
///
/// let campaign = Campaign::open(directory.path())?;
/// for shard in campaign.missing(5)? {
///     campaign.resume().shard(shard).run()?;
/// }
/// assert_eq!(campaign.status()?.tally.count(), Some(724));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Campaign {
    directory: PathBuf,
    header: Header,
}

/// How far a [`Campaign`] is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CampaignStatus {
    /// The state of each file: those of the count, and then those of its audits. A shard of the
    /// count is measured by what all files hold of it.
    pub files: Vec<(PathBuf, Status)>,
    /// Each audit of all units or of a sample, over all its shards.
    pub audits: Vec<AuditStatus>,
    /// The whole count. Of a unit with two counts, the first one read enters the sum.
    pub tally: Tally,
    /// The units that have two counts, or that an audit objects to. See [`Mend`](crate::Mend).
    pub units_in_doubt: Vec<usize>,
    /// As [`Merged::core_time_left`](crate::Merged::core_time_left).
    pub core_time_left: Option<Duration>,
    /// The time left if counting went on at the pace of the live runs, once one of them knows its own.
    pub remaining: Option<Duration>,
}

impl Campaign {
    /// Reads only what the directory's job is.
    pub fn open(directory: impl Into<PathBuf>) -> Result<Campaign, Error> {
        let directory = directory.into();
        let header = Loader::new(&Stop::new(), &mut |_| {}).job_of(&directory)?;
        Ok(Campaign { directory, header })
    }

    /// What it counts.
    pub fn problem(&self) -> &Problem {
        &self.header.problem
    }

    /// The count of all that the campaign lacks. Give it a shard to count a part.
    pub fn resume(&self) -> Count {
        Count::of_problem(&self.header.problem).campaign(&self.directory)
    }

    /// Those of so many shards that still lack a unit.
    pub fn missing(&self, shards: u32) -> Result<Vec<Shard>, Error> {
        self.missing_with(shards, |_| {})
    }

    /// The same, and tells `observe` of damaged lines and of units with two counts.
    pub fn missing_with(
        &self,
        shards: u32,
        mut observe: impl FnMut(Event<'_>),
    ) -> Result<Vec<Shard>, Error> {
        Shard::new(1, shards)?;
        let counts =
            Loader::new(&Stop::new(), &mut observe).counts(slice::from_ref(&self.directory))?;
        // The events tell of disputes, and a unit in dispute is not missing.
        let _ = counts.check_disputes(&mut observe);
        let shares = Share::all(shards, true, &Planned::of(&counts)?);
        Ok(shares
            .iter()
            .filter(|it| it.lacks_a_unit(counts.main()))
            .filter_map(|it| it.shard)
            .collect())
    }

    /// Reads every file.
    pub fn status(&self) -> Result<CampaignStatus, Error> {
        self.status_with(|_| {})
    }

    /// The same, and tells `observe` of damaged lines and of units with two counts.
    pub fn status_with(&self, mut observe: impl FnMut(Event<'_>)) -> Result<CampaignStatus, Error> {
        let (mut statuses, mut files, stop) = (Statuses::new(), Vec::new(), Stop::new());
        let mut look_at = |path: &Path, ledger: &Ledger| {
            ledger.expect(&self.header.with_audit(ledger.header.audit))?;
            let status = statuses.known_plan(ledger)?.status(path, ledger)?;
            files.push((path.to_owned(), Status { running: Running::on(path), ..status }));
            Ok(())
        };
        let mut loader = Loader::new(&stop, &mut observe);
        let counts = loader.campaign(&self.directory, &mut look_at)?;
        let counts = counts.ok_or_else(|| Error::NoCampaign(self.directory.clone()))?;
        let audits = loader.audits(&self.directory, &counts.header, &mut look_at)?;
        let _ = counts.check_disputes(&mut observe);

        // A run of a campaign saves only what no other file held, so its own file says too little.
        let known = statuses.known_plan(&counts)?;
        let mut measured = HashMap::new();
        for (_, status) in files.iter_mut().filter(|(_, it)| it.in_campaign && it.audit.is_none()) {
            let Status { in_campaign, unique, cross_check, .. } = *status;
            let shard = status.tally.shard;
            let request = Request { shard, in_campaign, unique, cross_check, ..Request::default() };
            if let Entry::Vacant(place) = measured.entry(request) {
                place.insert(known.measure(&request, &counts)?);
            }
            (status.tally, status.core_time_left) = measured[&request].clone();
        }

        let (tally, core_time_left) = known.measure(&Request::default(), &counts)?;
        let in_doubt = unsettled_units(counts.main(), &audits);
        Ok(CampaignStatus {
            audits: audits
                .iter()
                .flat_map(|it| audit_statuses(it, &counts, &known.planned))
                .collect(),
            units_in_doubt: in_doubt.into_iter().map(|unit| unit as usize).collect(),
            remaining: at_the_live_pace(&tally, &files),
            files,
            tally,
            core_time_left,
        })
    }
}

/// How far each of the audits by one method is.
fn audit_statuses(audit: &Ledger, counts: &Ledger, planned: &Planned) -> Vec<AuditStatus> {
    let Some(method) = audit.header.audit else { return Vec::new() };
    let draws = audit.history.draws.iter().copied();
    let of_all = draws.clone().find(|draw| draw.size == DrawSize::All);
    let mut samples = Vec::from_iter(draws.filter(|draw| matches!(draw.size, DrawSize::Sample(_))));
    samples.dedup_by_key(|draw| (draw.size, draw.seed));
    let status = |chosen: Draw| {
        let units = match chosen.size {
            DrawSize::Sample(most) => draw(most, chosen.seed, counts, planned),
            _ => planned.units().collect(),
        };
        let done = units.iter().filter(|&&unit| audit.main().has(unit)).count();
        AuditStatus::new(method, Some(chosen), done, units.len())
    };
    of_all.into_iter().chain(samples).map(status).collect()
}

/// Each live run knows how long the rest of its own shard will take, and so its pace. One that does
/// not know yet is supposed to be like the others.
fn at_the_live_pace(whole: &Tally, files: &[(PathBuf, Status)]) -> Option<Duration> {
    let live = files.iter().map(|(_, status)| status).filter(|status| status.audit.is_none());
    let live = Vec::from_iter(live.filter_map(|it| Some((it.tally.cost(), it.running.as_ref()?))));
    let pace = |&(cost, run): &(u64, &Running)| {
        let seconds = run.remaining.filter(|left| !left.is_zero())?.as_secs_f64();
        Some(cost as f64 * (1.0 - run.fraction?) / seconds)
    };
    let paces = Vec::from_iter(live.iter().filter_map(pace));
    let cost_per_second = paces.iter().sum::<f64>() * live.len() as f64 / paces.len() as f64;
    let cost_left = whole.cost() as f64 * (1.0 - whole.fraction_done());
    (cost_per_second > 0.0).then(|| saturating_seconds(cost_left / cost_per_second))
}
