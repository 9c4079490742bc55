//! The ways to fill the first rows: the nodes of the whole tree, level by level.

use super::sweep::Sweep;
use super::tasks::Tasks;
use crate::engine::{Depths, Halt};
use crate::error::Error;
use crate::job::Problem;
use crate::simd::Simd;
use crate::stop::Stop;

/// Task 0 gives the levels down to the prefixes, and each later one those below one prefix.
pub(crate) struct BacktrackDepths {
    tasks: Tasks,
    sweep: Sweep,
    top: Vec<u128>,
}

impl BacktrackDepths {
    /// The problem has no turn.
    pub fn new(problem: &Problem, prefix_rows: usize, simd: Simd) -> Result<Self, Error> {
        let tasks = Tasks::new(problem, prefix_rows)?;
        let level = |rows| {
            let level = Tasks::new(problem, rows)?;
            Ok((0..level.len()).map(|task| level.get(task).weight).sum())
        };
        let top = (0..=tasks.depth).map(level).collect::<Result<_, Error>>()?;
        Ok(BacktrackDepths { tasks, sweep: Sweep::of_all_nodes(problem, simd), top })
    }
}

impl Depths for BacktrackDepths {
    fn tasks(&self) -> usize {
        1 + self.tasks.len()
    }

    fn count(&self, task: usize, stop: &Stop) -> Result<(usize, Vec<u128>), Halt> {
        let Some(prefix) = task.checked_sub(1) else { return Ok((0, self.top.clone())) };
        let task = self.tasks.get(prefix);
        let placed = self.sweep.placed(&task.node, stop)?;
        let weighted = placed.into_iter().map(|queens| task.weight * u128::from(queens));
        Ok((self.top.len(), weighted.collect()))
    }
}
