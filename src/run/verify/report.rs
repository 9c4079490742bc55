//! What an audit has found, how much that covers, and which machines were wrong.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use super::decision::{Decision, decide, third_pass};
use super::sample::{Chosen, counted_on, has_mended, ruled_out_by, unbroken};
use crate::checkpoint::{Digest, Draw, Ledger, Record};
use crate::job::{Method, PlanName, Problem, Shard};
use crate::origin::Run;
use crate::run::planned::Planned;
use crate::run::runner::{Effort, Ended};

/// What a [`Verify`](crate::Verify) found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verified {
    /// The size of the board.
    pub n: usize,
    /// What the files are a count of.
    pub problem: Problem,
    /// Names the counts that were audited.
    pub digest: Digest,
    /// The plan whose units the files hold.
    pub plan: PlanName,
    /// How they were counted again.
    pub method: Method,
    /// The shard of the audit, if it has one. All that follows is then of that shard alone.
    pub shard: Option<Shard>,
    /// The seed that ordered the units.
    pub seed: u64,
    /// The units that were counted again, those in the audit's checkpoint included.
    pub units_checked: usize,
    /// How many of them were only read from an audit's file, and not counted in this run.
    pub units_reused: usize,
    /// The checked units' numbers, in rising order.
    pub checked: Vec<usize>,
    /// Their share of the cost of the recorded units, from 0 to 1.
    pub cost_share: f64,
    /// Their share of the recorded count. `None` if that is 0.
    pub count_share: Option<f64>,
    /// Wrong units with more than this share of the recorded cost would have been seen, with a
    /// confidence of 95%. `None` if one was seen, or if the units were not a random sample.
    pub ruled_out_share: Option<f64>,
    /// The units that the files hold.
    pub units_recorded: usize,
    /// The units that the whole job has.
    pub units_total: usize,
    /// The recorded counts that differ, in the order of their units. A unit for which the files hold
    /// several counts may come more than once.
    pub wrong: Vec<WrongUnit>,
    /// The audit's own counts that proved wrong. They cast no doubt on the recorded ones.
    pub wrong_in_audit: Vec<WrongUnit>,
    /// The machines that made any of those wrong counts.
    pub suspects: Vec<Suspect>,
    /// The units for which the files hold several counts, and which were not checked.
    pub undecided: Vec<usize>,
    /// Whether the whole sample was checked before any [`Stop`](crate::Stop).
    pub finished: bool,
    /// The time taken.
    pub elapsed: Duration,
    /// The processor time that the checked units took, over all threads and all runs.
    pub core_time: Duration,
    /// The units that this run counted itself, and the work that a stop made it lose.
    pub effort: Effort,
    /// The file that the audit saved to, or tried to.
    pub checkpoint: Option<PathBuf>,
    /// Why its last save failed, if it did.
    pub save_error: Option<String>,
    /// The file that took the work after that failure.
    pub rescued: Option<PathBuf>,
}

/// A unit whose second count is not the recorded one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WrongUnit {
    /// The unit's number.
    pub unit: usize,
    /// The count in the file.
    pub recorded: u128,
    /// The second count.
    pub recounted: u128,
    /// The first file that holds the wrong count.
    pub path: PathBuf,
    /// A file that holds the right count for this unit, if one does.
    pub right_in: Option<PathBuf>,
    /// The run that made the wrong count, if its file says.
    pub run: Option<Run>,
    /// Whether another count agrees with `recounted`. If not, either of the two may be wrong.
    pub is_decided: bool,
}

impl WrongUnit {
    /// The wrong record and the right one each come with their ledger.
    pub(super) fn new(
        (wrong, wrongs_ledger): (&Record, &Ledger),
        (right, rights_ledger): (&Record, &Ledger),
        counts: &Ledger,
    ) -> WrongUnit {
        let counted = wrongs_ledger.describe(wrong, &right.result);
        let recorded_right = counts.main().all_of(wrong.unit).find(|it| it.result == right.result);
        WrongUnit {
            unit: wrong.unit as usize,
            recorded: counted.count,
            recounted: rights_ledger.describe(right, &wrong.result).count,
            path: counted.path,
            right_in: recorded_right.map(|record| counts.path_of(record).into()),
            run: counted.run,
            is_decided: true,
        }
    }
}

/// A machine that made a wrong count.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Suspect {
    /// Its name. `None` if the file with the wrong count does not say who counted.
    pub host: Option<String>,
    /// The file that holds its first wrong count.
    pub path: PathBuf,
    /// The other recorded units that it counted or, without a name, the others of that file.
    pub other_units: Vec<usize>,
}

/// An audit that has ended.
pub(super) struct Audited {
    pub counts: Ledger,
    pub planned: Planned,
    pub digest: Digest,
    pub method: Method,
    pub shard: Option<Shard>,
    pub draw: Draw,
    pub chosen: Chosen,
    /// The units of which this run made a second or a third count.
    pub counted_now: BTreeSet<u32>,
    pub finished: bool,
    pub elapsed: Duration,
    /// Its ledger holds the second and third counts.
    pub ended: Ended,
}

impl Audited {
    fn decision(&self, unit: u32) -> Decision<'_> {
        decide(unit, self.counts.main(), &self.ended.ledger)
    }

    pub fn report(&self) -> Verified {
        let (recorded, audit) = (self.counts.main(), &self.ended.ledger);
        let checked = self.chosen.units.iter().copied().filter(|&unit| audit.main().has(unit));
        let checked = BTreeSet::from_iter(checked);
        let wrong = Vec::from_iter(checked.iter().flat_map(|&unit| self.wrong_counts(unit)));
        let wrong_in_audit =
            Vec::from_iter(checked.iter().flat_map(|&unit| self.wrong_recounts(unit)));

        let recorded_cost = self.planned.cost_of(recorded.records().map(|record| record.unit));
        let cost_share =
            self.planned.cost_of(checked.iter().copied()) as f64 / recorded_cost.max(1) as f64;
        // In a table by depth, a unit's solutions are its last number.
        let count = |record: &Record| record.result.last().copied().unwrap_or(0);
        let recorded_count: u128 = recorded.records().map(count).sum();
        let checked_count: u128 =
            checked.iter().filter_map(|&unit| recorded.get(unit)).map(count).sum();
        let undecided = recorded.disputed().filter(|unit| !checked.contains(unit));
        let kept = &self.ended.kept;
        Verified {
            n: self.planned.header.problem.n(),
            problem: self.planned.header.problem.clone(),
            digest: self.digest,
            plan: self.planned.header.plan,
            method: self.method,
            shard: self.shard,
            seed: self.draw.seed,
            units_checked: checked.len(),
            units_reused: checked.difference(&self.counted_now).count(),
            checked: checked.iter().map(|&unit| unit as usize).collect(),
            cost_share,
            count_share: (recorded_count > 0).then(|| checked_count as f64 / recorded_count as f64),
            ruled_out_share: self.ruled_out_share(cost_share).filter(|_| wrong.is_empty()),
            units_recorded: recorded.len(),
            units_total: self.planned.header.units,
            suspects: self.suspects(wrong.iter().chain(&wrong_in_audit)),
            wrong,
            wrong_in_audit,
            undecided: undecided.map(|unit| unit as usize).collect(),
            finished: self.finished,
            elapsed: self.elapsed,
            core_time: checked
                .iter()
                .filter_map(|&unit| audit.main().get(unit))
                .map(Record::time)
                .sum(),
            effort: self.ended.effort,
            checkpoint: kept.path.clone(),
            save_error: kept.error.as_ref().map(ToString::to_string),
            rescued: kept.rescued.clone(),
        }
    }

    /// The recorded counts of a checked unit that are wrong, or may be.
    fn wrong_counts(&self, unit: u32) -> Vec<WrongUnit> {
        let recorded = || self.counts.main().all_of(unit);
        let (right, is_decided) = match self.decision(unit) {
            Decision::Right(right) => (Some(right), true),
            _ => {
                let differs = |second: &&Record| recorded().any(|it| it.result != second.result);
                (self.ended.ledger.main().all_of(unit).find(differs), false)
            }
        };
        let Some(right) = right else { return Vec::new() };
        let wrong = recorded().filter(|record| record.result != right.result);
        wrong
            .map(|record| WrongUnit { is_decided, ..self.describe(record, &self.counts, right) })
            .collect()
    }

    /// The audit's own counts of a unit that are shown to be wrong.
    fn wrong_recounts(&self, unit: u32) -> Vec<WrongUnit> {
        let Decision::Right(right) = self.decision(unit) else { return Vec::new() };
        let audit = &self.ended.ledger;
        let recounts =
            audit.main().all_of(unit).chain(audit.results(third_pass(audit)).all_of(unit));
        let wrong = recounts.filter(|record| record.result != right.result);
        wrong.map(|record| self.describe(record, audit, right)).collect()
    }

    fn describe(&self, wrong: &Record, its_ledger: &Ledger, right: &Record) -> WrongUnit {
        let described =
            WrongUnit::new((wrong, its_ledger), (right, &self.ended.ledger), &self.counts);
        // A count of this run has no file of origin, but lies in the one that the run saved to.
        match self.ended.kept.path.clone().filter(|_| described.path.as_os_str().is_empty()) {
            Some(path) => WrongUnit { path, ..described },
            None => described,
        }
    }

    fn suspects<'w>(&self, wrong: impl Iterator<Item = &'w WrongUnit> + Clone) -> Vec<Suspect> {
        let wrong_units = BTreeSet::from_iter(wrong.clone().map(|wrong| wrong.unit));
        let mut suspects: Vec<Suspect> = Vec::new();
        for WrongUnit { run, path, .. } in wrong.filter(|wrong| wrong.is_decided) {
            let host = run.as_ref().map(|run| run.host().to_owned());
            if suspects
                .iter()
                .any(|known| known.host == host && (host.is_some() || known.path == *path))
            {
                continue;
            }
            let units = match &host {
                Some(host) => counted_on(host, &self.counts),
                None => {
                    let is_its = |record: &&Record| self.counts.path_of(record) == path;
                    self.counts.main().records().filter(is_its).map(|record| record.unit).collect()
                }
            };
            let units = units.into_iter().map(|unit| unit as usize);
            let other_units = units.filter(|unit| !wrong_units.contains(unit)).collect();
            suspects.push(Suspect { host, path: path.clone(), other_units });
        }
        suspects
    }

    /// For an audit that found nothing wrong. No fault can be larger than what is left unchecked.
    fn ruled_out_share(&self, cost_share: f64) -> Option<f64> {
        let unchecked = 1.0 - cost_share;
        let sample = unbroken(&self.chosen.drawn, |unit| self.ended.ledger.main().has(unit));
        let is_read = |unit: &u32| !self.counted_now.contains(unit);
        let read = Vec::from_iter(sample.iter().copied().filter(is_read));
        let is_spent = self.draw.seed != self.digest.seed() && has_mended(&read, &self.counts);
        let by_chance = ruled_out_by(sample.len()).filter(|_| !is_spent);
        by_chance.or((unchecked == 0.0).then_some(0.0)).map(|share| share.min(unchecked))
    }
}
