//! About how long the search below a node takes, by Knuth's random walks.
//!
//! A walk from the root stands, at each depth, for as many nodes as it has had choices on the way.
//! The walks are seeded and use only exactly rounded arithmetic, so every machine gets the same
//! numbers, and with them the same default plan.

use rand::{RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::kernel::Kind;
use super::lines;
use super::tree::{OpenRows, Tree, columns};
use crate::job::{Problem, Turn};

/// How much longer than the average node of its depth the longest takes.
const UNEVENNESS: f64 = 3.0;

/// The seconds of one core for an average node of each depth, with all that lies below it.
pub(super) struct TimeModel(Vec<f64>);

impl TimeModel {
    pub fn new(problem: &Problem, tree: &Tree) -> TimeModel {
        let Some(root) = tree.root else { return TimeModel(Vec::new()) };
        let height = tree.height(&root);
        let (mut nodes, mut steps) = (vec![0.0; height], vec![0.0; height]);
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        // A low tree gets few walks, so that they cost a small board nothing.
        for _ in 0..height * height {
            let (mut node, mut paths) = (root, 1.0);
            for depth in 0..height {
                let Some(row) = row_to_fill(problem, tree, &node) else { break };
                let choices = node.open[row].count_ones();
                nodes[depth] += paths;
                paths *= f64::from(choices);
                steps[depth] += paths;
                let chosen = columns(node.open[row]).nth((random.next_u32() % choices) as usize);
                node = tree.place(&node, row, chosen.expect("there are so many choices"));
            }
        }
        let seconds_below = |depth: usize| {
            steps[depth..].iter().sum::<f64>() / nodes[depth].max(1.0) * seconds_per_step(problem)
        };
        TimeModel((0..height).map(seconds_below).collect())
    }

    #[cfg(test)]
    pub fn slowed(&self, factor: f64) -> TimeModel {
        TimeModel(self.0.iter().map(|seconds| seconds * factor).collect())
    }

    /// The seconds below an average node of this depth.
    pub fn mean_below(&self, depth: usize) -> f64 {
        self.0.get(depth).copied().unwrap_or(0.0)
    }

    /// The seconds below the largest one.
    pub fn longest_below(&self, depth: usize) -> f64 {
        UNEVENNESS * self.mean_below(depth)
    }

    /// The least depth whose average node takes no longer than this.
    pub fn depth_within(&self, seconds: f64) -> usize {
        self.0.iter().take_while(|&&below| below > seconds).count()
    }
}

/// The next row, unless the search sees that a row has no open square, and drops the node.
fn row_to_fill(problem: &Problem, tree: &Tree, node: &OpenRows) -> Option<usize> {
    let row = tree.next_row(node)?;
    let end = match Kind::of(problem) {
        Kind::Lines => problem.n().min(row + lines::LOOKAHEAD),
        Kind::Rows => problem.n(),
        Kind::AllRows | Kind::Orbits => row + 1,
    };
    (!node.open[row..end].contains(&0)).then_some(row)
}

/// Measured on an AMD EPYC with AVX-512, and rounded up.
fn seconds_per_step(problem: &Problem) -> f64 {
    match Kind::of(problem) {
        Kind::Lines => 0.8e-9,
        Kind::Rows | Kind::AllRows => 2e-9,
        Kind::Orbits if problem.turn() == Some(Turn::Half) => 15e-9,
        Kind::Orbits => 8e-9,
    }
}
