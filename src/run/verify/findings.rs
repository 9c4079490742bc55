//! What an audit has found, and how much that covers.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use super::sample::Chosen;
use crate::checkpoint::{Ledger, Record};
use crate::engine::Plan;
use crate::job::{Method, PlanName, Shard};

/// What a [`Verify`](super::Verify) found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verified {
    /// The size of the board.
    pub n: usize,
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
    /// Their numbers, in rising order.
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
    /// The units for which the files hold several counts, and which were not checked.
    pub undecided: Vec<usize>,
    /// Whether the whole sample was checked before any [`Stop`](crate::Stop).
    pub finished: bool,
    /// The time taken.
    pub elapsed: Duration,
    /// The processor time that the checked units took, over all threads and all runs.
    pub core_time: Duration,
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
}

/// The second counts of the chosen units, as far as they are known.
pub(super) struct Findings<'a> {
    ledger: &'a Ledger,
    plan: &'a dyn Plan,
    recounts: BTreeMap<u32, u128>,
    /// The cost of those units.
    pub cost: u64,
    pub core_time: Duration,
}

impl<'a> Findings<'a> {
    pub fn new(ledger: &'a Ledger, plan: &'a dyn Plan) -> Self {
        Findings { ledger, plan, recounts: BTreeMap::new(), cost: 0, core_time: Duration::ZERO }
    }

    pub fn add(&mut self, recount: Record) {
        self.recounts.insert(recount.unit, recount.count);
        self.cost += self.plan.cost(recount.unit as usize);
        self.core_time += recount.time();
    }

    pub fn has(&self, unit: u32) -> bool {
        self.recounts.contains_key(&unit)
    }

    pub fn units(&self) -> impl ExactSizeIterator<Item = u32> {
        self.recounts.keys().copied()
    }

    /// The wrong counts of a unit that was checked.
    pub fn wrong(&self, unit: u32) -> impl Iterator<Item = WrongUnit> {
        let recounted = self.recounts[&unit];
        let counts = move || self.ledger.counts_of(unit);
        counts().filter(move |&(count, _)| count != recounted).map(move |(recorded, path)| {
            let right_in =
                counts().find(|&(count, _)| count == recounted).map(|(_, path)| path.into());
            WrongUnit { unit: unit as usize, recorded, recounted, path: path.into(), right_in }
        })
    }

    pub fn cost_share(&self) -> f64 {
        let cost = |record: Record| self.plan.cost(record.unit as usize);
        self.cost as f64 / self.ledger.records().map(cost).sum::<u64>().max(1) as f64
    }

    pub fn count_share(&self) -> Option<f64> {
        let checked = self.ledger.records().filter(|record| self.has(record.unit));
        let checked: u128 = checked.map(|record| record.count).sum();
        let recorded: u128 = self.ledger.records().map(|record| record.count).sum();
        (recorded > 0).then(|| checked as f64 / recorded as f64)
    }

    /// For an audit that found nothing wrong. No fault can be larger than what is left unchecked.
    pub fn ruled_out_share(&self, chosen: &Chosen) -> Option<f64> {
        let unchecked = 1.0 - self.cost_share();
        let by_chance = chosen.rules_out(|unit| self.has(unit));
        by_chance.or((unchecked == 0.0).then_some(0.0)).map(|share| share.min(unchecked))
    }
}
