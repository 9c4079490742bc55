//! The backtrack engine: the first rows are enumerated into prefix tasks, and a bitmask search
//! counts the tree below each. Where the board is its own mirror image, half the tasks suffice.

mod counter;
mod node;
mod ruled;
mod scalar;
mod search;
mod tasks;
#[cfg(test)]
mod tests;
mod vector;

use self::counter::BacktrackCounter;
pub(super) use self::ruled::{BacktrackDepths, RuledPlan};
use self::scalar::Scalar;
use self::search::{Pile, Sweeper};
use self::tasks::Tasks;
use super::recount::Prefixes;
use super::{Auditor, Plan, Sampler};
use crate::error::Error;
use crate::job::{Method, Named, PlanName, Problem};
use crate::limits::MAX_PREFIX_ROWS;
use crate::simd::Simd;

/// A thread holds one pile of nodes for each row. The scalar search has the largest.
const BYTES_PER_PILE: usize = size_of::<Pile<<Scalar as Sweeper>::Nodes>>();

/// The plan `backtrack-1/ROWS`, whose units are the prefix tasks.
pub(crate) struct BacktrackPlan {
    problem: Problem,
    prefix_rows: usize,
    tasks: Tasks,
}

impl BacktrackPlan {
    /// `prefix_rows` is from 1 to [`MAX_PREFIX_ROWS`].
    pub fn new(problem: &Problem, prefix_rows: usize) -> Result<Self, Error> {
        assert!((1..=MAX_PREFIX_ROWS).contains(&prefix_rows));
        let tasks = Tasks::new(problem, prefix_rows)?;
        Ok(BacktrackPlan { problem: problem.clone(), prefix_rows, tasks })
    }
}

/// A depth that is never refused.
///
/// Three rows give 256 threads several tasks each from n = 18. Deeper prefixes keep a task of the
/// portable path under ten minutes up to n = 24; past that, a sixth row would make too many.
pub(super) fn default_prefix_rows(problem: &Problem) -> usize {
    if problem.has_rules() {
        return ruled::default_prefix_rows(problem);
    }
    let wanted = match problem.n() {
        0..=13 => 2,
        14..=22 => 3,
        23 => 4,
        _ => 5,
    };
    tasks::most_rows(problem, wanted)
}

impl Plan for BacktrackPlan {
    fn name(&self) -> PlanName {
        PlanName(Named::Backtrack1 { prefix_rows: self.prefix_rows })
    }

    fn units(&self) -> usize {
        self.tasks.len()
    }

    fn cost(&self, unit: usize) -> u64 {
        self.tasks.cost(unit)
    }

    fn memory(&self, threads: usize) -> u64 {
        (self.tasks.bytes() + threads * self.problem.n() * BYTES_PER_PILE) as u64
    }

    fn counter(&self, simd: Simd, _threads: usize, _memory: u64) -> Box<dyn Sampler + '_> {
        Box::new(BacktrackCounter::new(self.problem.open(), &self.tasks, simd))
    }

    fn auditor(&self, _method: Method, _simd: Simd) -> Box<dyn Auditor + '_> {
        let prefix_and_weight =
            |unit| (self.tasks.prefix(unit).to_vec(), self.tasks.weight(unit).into());
        Box::new(Prefixes { problem: &self.problem, units: self.units(), prefix_and_weight })
    }
}
