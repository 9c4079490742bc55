//! Names the units that have several counts, with the files and the runs that they came from.

use super::entry::{Pass, Purpose};
use super::ledger::Ledger;
use super::results::Record;
use crate::error::Error;
use crate::event::{Event, Observer};
use crate::job::PlanName;
use crate::origin::Counted;

/// A broken machine can spoil thousands of units, and a few of them tell the story.
const MOST_DISPUTES_NAMED: usize = 10;

impl Ledger {
    /// Describes one of its records, where that is in dispute with the `other` result.
    pub fn describe(&self, record: &Record, other: &[u128]) -> Counted {
        let differing = record.result.iter().zip(other).position(|(one, other)| one != other);
        let (path, run) = (self.path_of(record).into(), self.run_of(record).cloned());
        Counted { count: record.result[differing.unwrap_or(0)], path, run }
    }

    /// Tells `observe` of the main pass's units that have several results. The first is the error.
    pub fn check_disputes(&self, observe: Observer) -> Result<(), Error> {
        let mut first = None;
        for unit in self.main().disputed().take(MOST_DISPUTES_NAMED) {
            let records = Vec::from_iter(self.main().all_of(unit));
            let rival_of = |index: usize| &records[usize::from(index == 0)].result;
            let describe = |index: usize| self.describe(records[index], rival_of(index));
            let counts = Vec::from_iter((0..records.len()).map(describe));
            observe(Event::Disputed { unit: unit as usize, counts: &counts });
            first.get_or_insert(Error::Conflict {
                unit: unit as usize,
                counts: [counts[0].count, counts[1].count],
                paths: [counts[0].path.clone(), counts[1].path.clone()],
            });
        }
        first.map_or(Ok(()), Err)
    }

    /// Refuses a later pass in which a unit has several results.
    pub fn check_disputes_in(&self, purpose: Purpose, plan: PlanName) -> Result<(), Error> {
        let results = self.results(Pass::Extra(purpose, plan));
        let Some(unit) = results.disputed().next() else { return Ok(()) };
        Err(Error::ConflictInPass {
            line: format!("{} {plan} {unit}", purpose.word()),
            paths: results.all_of(unit).map(|record| self.path_of(record).into()).collect(),
        })
    }
}
