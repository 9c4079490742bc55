//! The prefix tasks of `backtrack-1`: which there are, their weights, their costs and their order.
//!
//! Checkpoints and shards rest on everything here, so it is frozen under that name.
//! docs/plan-backtrack.md defines it in mathematics. It takes the arithmetic of attacks from
//! `node.rs`, and nothing from the searches.

use std::cmp::{Ordering, Reverse};
use std::ops::ControlFlow;

use super::node::{Node, each_square};
use crate::error::Error;
use crate::job::Problem;
use crate::limits::MAX_PREFIX_ROWS;

/// The most tasks that a plan may have. They then take 128 MiB.
const MAX_TASKS: usize = 1 << 23;

/// Only one queen can stand in the middle column, so two rows settle the weight of a prefix.
const WEIGHING_ROWS: usize = 2;

/// The cost model looks at no more rows than this, so its product is at most 32^12 = 2^60.
const MODELLED_ROWS: usize = 12;

/// Costs are scaled down to this many bits, so the sum of [`MAX_TASKS`] of them fits in 55.
const COST_BITS: u32 = 32;

/// The columns of the first queens, padded with zeros.
type Prefix = [u8; MAX_PREFIX_ROWS];

#[derive(Clone, Copy)]
struct Task {
    cost: u64,
    prefix: Prefix,
}

/// All tasks of a problem, heaviest first.
pub(super) struct Tasks {
    prefixes: Prefixes,
    tasks: Vec<Task>,
}

impl Tasks {
    pub fn new(problem: &Problem, prefix_rows: usize) -> Result<Tasks, Error> {
        let prefixes = Prefixes::new(problem, prefix_rows);
        let count = prefixes.count_within_limit().ok_or_else(|| Error::TooManyTasks {
            n: problem.n(),
            prefix_rows,
            most_rows: most_rows(problem, prefix_rows - 1),
        })?;

        let rows_below = &problem.open()[prefixes.rows..];
        let mut tasks = Vec::with_capacity(count);
        let _ = prefixes.for_each(|prefix, node| {
            tasks.push(Task { cost: modelled_size(node, rows_below), prefix });
            ControlFlow::Continue(())
        });

        let largest = tasks.iter().map(|task| task.cost).max().unwrap_or(0);
        let excess_bits = (u64::BITS - largest.leading_zeros()).saturating_sub(COST_BITS);
        tasks.iter_mut().for_each(|task| task.cost = (task.cost >> excess_bits).max(1));
        tasks.sort_unstable_by_key(|task| (Reverse(task.cost), u64::from_be_bytes(task.prefix)));
        Ok(Tasks { prefixes, tasks })
    }

    pub fn len(&self) -> usize {
        self.tasks.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.tasks[..])
    }

    pub fn cost(&self, task: usize) -> u64 {
        self.tasks[task].cost
    }

    /// The columns of the task's queens, top row first.
    pub fn prefix(&self, task: usize) -> &[u8] {
        &self.tasks[task].prefix[..self.prefixes.rows]
    }

    /// How many prefixes the task stands for: itself, and perhaps its mirror image.
    pub fn weight(&self, task: usize) -> u32 {
        self.prefixes.weight(self.prefix(task))
    }
}

/// The largest depth up to `wanted` at which the tasks are within [`MAX_TASKS`].
pub(super) fn most_rows(problem: &Problem, wanted: usize) -> usize {
    let fits = |&rows: &usize| Prefixes::new(problem, rows).count_within_limit().is_some();
    (2..=wanted).rev().find(fits).unwrap_or(1)
}

/// A number in rough proportion to the size of the tree below `node`: the product of the safe
/// squares of the last rows.
///
/// The nearest rows are left out because they mislead. Queens near a side leave them more room,
/// but have long diagonals that cut the tree further down.
fn modelled_size(node: Node, rows_below: &[u32]) -> u64 {
    let rows = rows_below.len();
    let safe_squares = |ahead| u64::from(node.safe(rows_below[ahead], ahead).count_ones());
    (rows - MODELLED_ROWS.min(rows * 2 / 3)..rows).map(safe_squares).product()
}

/// The ways to fill the first rows, one of each mirror pair.
#[derive(Clone)]
struct Prefixes {
    problem: Problem,
    rows: usize,
    /// Whether the mirror maps open squares to open squares, and so solutions to solutions.
    symmetric: bool,
}

impl Prefixes {
    fn new(problem: &Problem, rows: usize) -> Prefixes {
        let n = problem.n();
        let symmetric = problem.open().iter().all(|&row| row.reverse_bits() >> (32 - n) == row);
        Prefixes { problem: problem.clone(), rows: rows.min(n), symmetric }
    }

    /// Of a prefix and its mirror image, the smaller counts for both and the larger for nothing.
    ///
    /// So a first queen in the middle column of an odd board leaves the choice to the second, and
    /// with no second queen the prefix is its own image and counts once.
    fn weight(&self, prefix: &[u8]) -> u32 {
        if !self.symmetric {
            return 1;
        }
        let image = prefix.iter().map(|&column| self.problem.n() as u8 - 1 - column);
        match prefix.iter().copied().cmp(image) {
            Ordering::Less => 2,
            Ordering::Equal => 1,
            Ordering::Greater => 0,
        }
    }

    /// How many there are, or `None` as soon as they pass [`MAX_TASKS`].
    fn count_within_limit(&self) -> Option<usize> {
        // Once the weight is settled, the last row's squares can be counted without a visit each.
        let visited = if self.rows > WEIGHING_ROWS { self.rows - 1 } else { self.rows };
        let last_row = self.problem.open()[visited..self.rows].first();
        let mut count = 0;
        let outcome = Prefixes { rows: visited, ..self.clone() }.for_each(|_, node| {
            count += last_row.map_or(1, |&open| node.safe(open, 0).count_ones() as usize);
            if count > MAX_TASKS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        outcome.is_continue().then_some(count)
    }

    fn for_each(&self, mut visit: impl FnMut(Prefix, Node) -> ControlFlow<()>) -> ControlFlow<()> {
        self.extend(Prefix::default(), 0, Node::ROOT, &mut visit)
    }

    fn extend(
        &self,
        mut prefix: Prefix,
        row: usize,
        node: Node,
        visit: &mut impl FnMut(Prefix, Node) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if row <= WEIGHING_ROWS && self.weight(&prefix[..row]) == 0 {
            return ControlFlow::Continue(());
        }
        if row == self.rows {
            return visit(prefix, node);
        }
        each_square(node.safe(self.problem.open()[row], 0)).try_for_each(|queen| {
            prefix[row] = queen.trailing_zeros() as u8;
            self.extend(prefix, row + 1, node.place(queen), visit)
        })
    }
}
