//! The units of the backtrack engine's plans: which there are, their costs and their order.
//!
//! Checkpoints and shards rest on everything here. docs/plan-backtrack.md defines it.

use super::prefixes::Prefixes;
use super::tree::{OpenRows, Tree};
use crate::error::Error;
use crate::job::Problem;
use crate::limits::MOST_UNITS;

/// The most tasks that `backtrack-1` may have. They then take up to 128 MiB.
pub(super) const MAX_TASKS: usize = 1 << 23;

/// The cost model looks at no more rows than this, so its product is at most 32^12 = 2^60.
const MODELLED_ROWS: usize = 12;

/// So many choices below a prefix decide to which of its pieces a solution belongs.
pub(super) const PIECE_CHOICES: usize = 2;

/// All tasks of a problem. A task is a prefix, or one piece of what lies below a prefix.
pub(super) struct Tasks {
    prefixes: Prefixes,
    /// How many choices each prefix has made.
    pub depth: usize,
    /// Into how many tasks each prefix is cut.
    pub pieces: usize,
    /// How many prefixes there are.
    count: usize,
    /// The prefixes in lexicographic order, one after the other.
    columns: Vec<u8>,
    /// The order of the tasks. `None` if that is the order of `columns`, and each costs 1.
    by_cost: Option<Vec<Ranked>>,
}

/// A task's cost, and the number of its prefix.
#[derive(Clone, Copy)]
struct Ranked {
    cost: u32,
    prefix: u32,
}

pub(super) struct Task {
    /// The row and column of each choice.
    pub queens: Vec<(usize, usize)>,
    /// The squares that they leave open.
    pub left: OpenRows,
    /// How many prefixes it stands for.
    pub weight: u128,
    /// The columns of its next two choices add up to this, modulo the number of pieces.
    pub piece: usize,
}

impl Tasks {
    /// The units of `backtrack-1`. Only those of an ordinary count have costs.
    pub fn of_prefixes(problem: &Problem, prefix_rows: usize) -> Result<Tasks, Error> {
        let prefixes = Prefixes::new(problem);
        let depth = prefix_rows.min(prefixes.height());
        if prefixes.count_within(depth, MAX_TASKS).is_none() {
            let most_rows = prefixes.deepest_within(depth - 1, MAX_TASKS);
            return Err(Error::TooManyTasks { n: problem.n(), prefix_rows, most_rows });
        }
        let mut tasks = Tasks::in_order(prefixes, depth);
        tasks.by_cost = (!problem.has_rules()).then(|| tasks.ranked(problem.n()));
        Ok(tasks)
    }

    /// The units of `backtrack-2`: the deepest prefixes that fit, each in as many pieces as fit.
    pub fn of_pieces(problem: &Problem) -> Tasks {
        let prefixes = Prefixes::new(problem);
        let deepest = prefixes.height().checked_sub(PIECE_CHOICES);
        let depth = prefixes.deepest_within(deepest.unwrap_or(0), MOST_UNITS);
        let mut tasks = Tasks::in_order(prefixes, depth);
        if deepest.is_some() {
            tasks.pieces = (MOST_UNITS / tasks.count.max(1)).min(problem.n());
        }
        tasks
    }

    /// The prefixes of a table by depth, which has one more unit for the rows that they fill.
    pub fn by_depth(problem: &Problem, prefix_rows: usize) -> Tasks {
        let prefixes = Prefixes::new(problem);
        let depth = prefixes.deepest_within(prefix_rows, MOST_UNITS - 1);
        Tasks::in_order(prefixes, depth)
    }

    fn in_order(prefixes: Prefixes, depth: usize) -> Tasks {
        let (mut count, mut columns) = (0, Vec::new());
        prefixes.for_each(depth, |prefix, _| {
            count += 1;
            columns.extend_from_slice(prefix);
        });
        columns.shrink_to_fit();
        Tasks { prefixes, depth, pieces: 1, count, columns, by_cost: None }
    }

    /// Costs are scaled down to 32 bits, so the sum of [`MAX_TASKS`] of them fits in 55.
    fn ranked(&self, n: usize) -> Vec<Ranked> {
        let mut sizes = Vec::with_capacity(self.count);
        let add_size =
            |_: &[u8], left: &OpenRows| sizes.push(size_of_tree(&left.open[self.depth..n]));
        self.prefixes.for_each(self.depth, add_size);
        let largest = sizes.iter().copied().max().unwrap_or(0);
        let excess_bits = (u64::BITS - largest.leading_zeros()).saturating_sub(u32::BITS);
        let rank = |(prefix, size): (usize, u64)| Ranked {
            cost: (size >> excess_bits).max(1) as u32,
            prefix: prefix as u32,
        };
        let mut ranked: Vec<Ranked> = sizes.into_iter().enumerate().map(rank).collect();
        // By falling cost and then by prefix, in one word, since millions are sorted.
        ranked.sort_unstable_by_key(|task| u64::from(!task.cost) << 32 | u64::from(task.prefix));
        ranked
    }

    pub fn tree(&self) -> &Tree {
        &self.prefixes.tree
    }

    pub fn len(&self) -> usize {
        self.count * self.pieces
    }

    pub fn bytes(&self) -> usize {
        self.columns.len() + self.by_cost.as_deref().map_or(0, size_of_val) + self.tree().bytes()
    }

    pub fn cost(&self, task: usize) -> u64 {
        self.by_cost.as_ref().map_or(1, |ranked| ranked[task].cost.into())
    }

    pub fn get(&self, task: usize) -> Task {
        let index = self.by_cost.as_ref().map_or(task / self.pieces, |by| by[task].prefix as usize);
        let prefix = &self.columns[index * self.depth..][..self.depth];
        let tree = self.tree();
        let mut left = tree.root.expect("a tree with no root has no tasks");
        let mut queens = Vec::with_capacity(self.depth);
        for &column in prefix {
            let row = tree.next_row(&left).expect("a prefix is no deeper than the tree");
            left = tree.place(&left, row, column.into());
            queens.push((row, column.into()));
        }
        Task { queens, left, weight: self.prefixes.weight(prefix), piece: task % self.pieces }
    }
}

/// A number in rough proportion to the size of the tree whose rows have these open squares: the
/// product of their numbers in the last rows.
///
/// The nearest rows are left out because they mislead. Queens near a side leave them more room,
/// but have long diagonals that cut the tree further down.
fn size_of_tree(rows: &[u64]) -> u64 {
    let last_rows = &rows[rows.len() - MODELLED_ROWS.min(rows.len() * 2 / 3)..];
    last_rows.iter().map(|row| u64::from(row.count_ones())).product()
}
