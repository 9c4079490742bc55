//! The backtrack engine under rules: leapers, the torus, and symmetric solutions.
//!
//! Three masks of lines cannot hold such attacks, so here a node has the open squares of each row
//! that is left. The ordinary search shares none of this, and pays nothing for it.
//!
//! | here | its job | may it change? |
//! |---|---|---|
//! | `tree.rs`, `tasks.rs` | the choices of the search, and the units | never, once released |
//! | `sweep.rs` | the vector search, from the top row down | freely |
//! | `orbits.rs` | the search that places a queen and its images at once | freely |
//! | `counter.rs`, `depths.rs` | count a unit's solutions, or its nodes | freely |

mod counter;
mod depths;
mod orbits;
mod sweep;
mod tasks;
#[cfg(test)]
mod tests;
mod tree;

use counter::RuledCounter;
pub(crate) use depths::BacktrackDepths;
use tasks::Tasks;

use crate::engine::ruled_recount::GivenQueens;
use crate::engine::{Auditor, Plan, Sampler};
use crate::error::Error;
use crate::job::{Method, Named, PlanName, Problem};
use crate::simd::Simd;

/// The plan `backtrack-1/ROWS` of a problem that has rules.
pub(crate) struct RuledPlan {
    problem: Problem,
    prefix_rows: usize,
    tasks: Tasks,
}

impl RuledPlan {
    pub fn new(problem: &Problem, prefix_rows: usize) -> Result<RuledPlan, Error> {
        let tasks = Tasks::new(problem, prefix_rows)?;
        Ok(RuledPlan { problem: problem.clone(), prefix_rows, tasks })
    }
}

/// A depth that is never refused: it makes at most 40^4 tasks, or 64^3.
pub(super) fn default_prefix_rows(problem: &Problem) -> usize {
    match (problem.turn(), problem.n()) {
        (None, ..=13) | (Some(_), ..=16) => 2,
        // The first queen of a whole torus has no choice.
        (None, _) if tasks::can_shift(problem) => 4,
        (None, 23..) | (Some(crate::job::Turn::Half), 29..=40) => 4,
        _ => 3,
    }
}

impl Plan for RuledPlan {
    fn name(&self) -> PlanName {
        PlanName(Named::Backtrack1 { prefix_rows: self.prefix_rows })
    }

    fn units(&self) -> usize {
        self.tasks.len()
    }

    fn cost(&self, _unit: usize) -> u64 {
        1
    }

    fn memory(&self, threads: usize) -> u64 {
        (self.tasks.bytes() + threads * sweep::bytes(self.problem.n())) as u64
    }

    fn counter(&self, simd: Simd, _threads: usize, _memory: u64) -> Box<dyn Sampler + '_> {
        Box::new(RuledCounter::new(&self.problem, &self.tasks, simd))
    }

    fn auditor(&self, _method: Method, _simd: Simd) -> Box<dyn Auditor + '_> {
        let queens_and_weight = |unit| {
            let task = self.tasks.get(unit);
            (task.queens, task.weight)
        };
        Box::new(GivenQueens { problem: &self.problem, units: self.units(), queens_and_weight })
    }
}
