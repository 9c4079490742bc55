//! One series of units that a job wants counted, and who is to count them.

use std::time::Duration;

use crate::checkpoint::Pass;
use crate::engine::{Counter, Recounter};
use crate::event::Stage;
use crate::job::Method;
use crate::run::planned::Planned;
use crate::simd::Simd;

pub(in crate::run) struct Assignment<'a> {
    /// What the caller is told that it is.
    pub stage: Stage,
    /// Where in the ledger its results go.
    pub pass: Pass,
    pub planned: &'a Planned,
    pub counted_by: CountedBy,
    /// The units to count, in order.
    pub pending: Vec<u32>,
    /// The wanted units that need no counting, and their cost.
    pub units_done: usize,
    pub cost_done: u64,
    /// For a sample that only fills a given time: the work is complete once that time has passed
    /// and one unit is finished.
    pub time_to_fill: Option<Duration>,
}

/// Which of a plan's counters does the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::run) enum CountedBy {
    Kernel,
    Audit(Method),
}

impl<'a> Assignment<'a> {
    /// A count of those `wanted` units that are not done.
    pub fn new(
        stage: Stage,
        pass: Pass,
        planned: &'a Planned,
        wanted: impl IntoIterator<Item = u32>,
        is_done: impl Fn(u32) -> bool,
    ) -> Assignment<'a> {
        let (mut pending, mut units_done, mut cost_done) = (Vec::new(), 0, 0);
        for unit in wanted {
            if is_done(unit) {
                units_done += 1;
                cost_done += planned.cost(unit);
            } else {
                pending.push(unit);
            }
        }
        let (counted_by, time_to_fill) = (CountedBy::Kernel, None);
        Assignment {
            stage,
            pass,
            planned,
            counted_by,
            pending,
            units_done,
            cost_done,
            time_to_fill,
        }
    }

    pub fn units_total(&self) -> usize {
        self.units_done + self.pending.len()
    }

    pub(super) fn counter(&self, simd: Simd, threads: usize, memory: u64) -> Box<dyn Counter + 'a> {
        let plan = &self.planned.plan;
        match self.counted_by {
            CountedBy::Kernel => plan.counter(simd, threads, memory),
            CountedBy::Audit(Method::Rerun) => plan.rerun(simd, threads, memory),
            CountedBy::Audit(method) => Box::new(Recounter::new(plan.auditor(method, simd), simd)),
        }
    }
}
