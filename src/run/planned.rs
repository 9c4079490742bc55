//! A problem that is cut into units.

use crate::checkpoint::{Header, Ledger};
use crate::engine::{Plan, Wanted};
use crate::error::Error;
use crate::job::{PlanName, Problem};

/// A plan, with the header that names it and its problem.
pub(super) struct Planned {
    pub header: Header,
    pub plan: Box<dyn Plan>,
}

impl Planned {
    pub fn new(problem: &Problem, name: PlanName) -> Result<Planned, Error> {
        let plan = name.build(problem)?;
        Ok(Planned { header: Header::new(problem, &*plan), plan })
    }

    /// The plan that some files follow.
    pub fn of(ledger: &Ledger) -> Result<Planned, Error> {
        Ok(Planned { header: ledger.header.with_audit(None), plan: ledger.plan()? })
    }

    /// Saved work goes on under its own plan, unless `wanted` rules that out. Then its files are
    /// refused.
    pub fn choose(
        problem: &Problem,
        wanted: Wanted,
        saved: Option<&Ledger>,
    ) -> Result<Planned, Error> {
        let suits = |found: &Header| found.problem == *problem && wanted.accepts(found.plan);
        let planned = match saved.filter(|ledger| suits(&ledger.header)) {
            Some(ledger) => Planned::of(ledger)?,
            None => Planned::new(problem, wanted.best_plan(problem))?,
        };
        saved.map_or(Ok(()), |ledger| ledger.expect(&planned.header))?;
        Ok(planned)
    }

    pub fn cost(&self, unit: u32) -> u64 {
        self.plan.cost(unit as usize)
    }

    pub fn cost_of(&self, units: impl IntoIterator<Item = u32>) -> u64 {
        units.into_iter().map(|unit| self.cost(unit)).sum()
    }

    pub fn units(&self) -> std::ops::Range<u32> {
        0..self.header.units as u32
    }
}
