//! The backtrack engine: the first choices of a search are enumerated into tasks, and a bitmask
//! search counts the tree below each. Where the board is its own mirror image, half the tasks
//! suffice. Ordinary boards and those with rules differ only in that search.
//!
//! | here | its job | may it change? |
//! |---|---|---|
//! | `tree.rs` | which row is filled next, and what a queen there closes | never, once released |
//! | `prefixes.rs`, `tasks.rs` | the ways to make the first choices, and the units that they become | never, once released |
//! | `counter.rs` | cuts a unit into parts, and counts or samples them | freely |
//! | `kernel.rs` | picks one of the three searches below | freely |
//! | `lines/` | the search under the rules of chess | freely |
//! | `rows.rs` | the search under leaps and on the torus | freely |
//! | `orbits.rs` | the search for symmetric solutions | freely |
//! | `model.rs`, `defaults.rs` | how long a unit takes, and so how deep the prefixes go | freely |

mod counter;
mod defaults;
mod kernel;
mod lines;
mod model;
mod orbits;
mod prefixes;
mod rows;
mod tasks;
#[cfg(test)]
mod tests;
mod tree;

use counter::BacktrackCounter;
pub(super) use defaults::{default_plan, default_plan_for_squares};
use kernel::Kernel;
use model::TimeModel;
use prefixes::Prefixes;
use tasks::{Task, Tasks};

use super::recount::{GivenQueens, PlainAuditor};
use super::{Auditor, Counter, Plan, Sampler};
use crate::error::Error;
use crate::job::{Method, Named, PlanName, Problem};
use crate::simd::Simd;

/// The plans `backtrack-1/ROWS` and `backtrack-2`.
pub(crate) struct BacktrackPlan {
    name: Named,
    problem: Problem,
    tasks: Tasks,
    model: TimeModel,
}

impl BacktrackPlan {
    /// The plan `backtrack-1/ROWS`.
    pub fn of_prefixes(problem: &Problem, prefix_rows: usize) -> Result<Self, Error> {
        let tasks = Tasks::of_prefixes(problem, prefix_rows)?;
        Ok(BacktrackPlan::new(Named::Backtrack1 { prefix_rows }, problem, tasks))
    }

    /// The plan `backtrack-2`.
    pub fn of_pieces(problem: &Problem) -> Self {
        BacktrackPlan::new(Named::Backtrack2, problem, Tasks::of_pieces(problem))
    }

    /// The units of a table by depth that lie below its prefixes.
    pub fn by_depth(problem: &Problem, prefix_rows: usize) -> Self {
        let tasks = Tasks::by_depth(problem, prefix_rows);
        BacktrackPlan::new(Named::Backtrack1 { prefix_rows }, problem, tasks)
    }

    fn new(name: Named, problem: &Problem, tasks: Tasks) -> Self {
        let model = TimeModel::new(problem, tasks.tree());
        BacktrackPlan { name, problem: problem.clone(), tasks, model }
    }

    /// How many choices each unit has made.
    pub fn depth(&self) -> usize {
        self.tasks.depth
    }

    fn counter_of(&self, simd: Simd, is_mirrored: bool) -> Box<BacktrackCounter<'_>> {
        let kernel = Kernel::new(&self.problem, self.tasks.tree(), simd);
        Box::new(BacktrackCounter::new(
            &self.problem,
            &self.tasks,
            &self.model,
            kernel,
            is_mirrored,
        ))
    }
}

/// The ways to fill the first k rows, for each k from 0 to `rows`.
pub(super) fn ways_to_fill(problem: &Problem, rows: usize) -> Vec<u128> {
    let prefixes = Prefixes::new(problem);
    (0..=rows).map(|depth| prefixes.total_weight(depth)).collect()
}

impl Plan for BacktrackPlan {
    fn name(&self) -> PlanName {
        PlanName(self.name)
    }

    fn units(&self) -> usize {
        self.tasks.len()
    }

    fn cost(&self, unit: usize) -> u64 {
        self.tasks.cost(unit)
    }

    fn memory(&self, threads: usize) -> u64 {
        (self.tasks.bytes() + threads * kernel::bytes(&self.problem)) as u64
    }

    fn longest_unit_seconds(&self) -> f64 {
        self.model.longest_below(self.tasks.depth) / self.tasks.pieces as f64
    }

    fn counter(&self, simd: Simd, _threads: usize, _memory: u64) -> Box<dyn Sampler + '_> {
        self.counter_of(simd, false)
    }

    fn rerun(&self, simd: Simd, _threads: usize, _memory: u64) -> Box<dyn Counter + '_> {
        self.counter_of(simd, true)
    }

    fn auditor(&self, _method: Method, _simd: Simd) -> Box<dyn Auditor + '_> {
        let given = |unit| {
            let Task { queens, weight, piece, .. } = self.tasks.get(unit);
            GivenQueens { queens, weight, piece, pieces: self.tasks.pieces }
        };
        Box::new(PlainAuditor { problem: &self.problem, units: self.units(), given })
    }
}
