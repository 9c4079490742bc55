//! Cuts a task into parts for threads to share, counts them, and samples tasks for estimates.

use std::sync::atomic::{AtomicU64, Ordering};

use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::kernel::{Found, Kernel};
use super::model::TimeModel;
use super::tasks::{PIECE_CHOICES, Task, Tasks};
use super::tree::{OpenRows, columns};
use crate::engine::running_costs::RunningCosts;
use crate::engine::{
    Block, Counter, Halt, Probe, SHARED_FROM_SECONDS, Sampler, Stopwatch, Watch, Work, in_parts,
};
use crate::job::{By, Problem};
use crate::simd::Simd;
use crate::stop::{Stop, Stopped};

/// A long unit is cut into parts that take about this long, or less.
const PART_SECONDS: f64 = 0.05;
/// It is cut no further once it has this many.
const ENOUGH_PARTS: usize = 512;

/// A tree that takes longer than this is searched a branch at a time, to report its progress.
const UNWATCHED_SECONDS: f64 = 1.0;

/// A probe places queens at random until the tree that is left takes about this long, which is
/// enough to run at the speed of a whole task.
const PROBE_SECONDS: f64 = 0.002;

pub(super) struct BacktrackCounter<'a> {
    problem: &'a Problem,
    tasks: &'a Tasks,
    model: &'a TimeModel,
    kernel: Kernel<'a>,
    /// Whether it searches the mirror image of each node, as a rerun does.
    is_mirrored: bool,
    steps: AtomicU64,
    costs: RunningCosts,
}

/// The nodes of one depth that a task has come to, and all that it has found on the way there.
struct Frontier {
    depth: usize,
    /// Each with the sum of the columns that lead to it from the task's prefix.
    nodes: Vec<(OpenRows, usize)>,
    found: Found,
}

impl<'a> BacktrackCounter<'a> {
    pub fn new(
        problem: &'a Problem,
        tasks: &'a Tasks,
        model: &'a TimeModel,
        kernel: Kernel<'a>,
        is_mirrored: bool,
    ) -> Self {
        let (steps, costs) = Default::default();
        BacktrackCounter { problem, tasks, model, kernel, is_mirrored, steps, costs }
    }

    /// The nodes at which the kernel starts on a short task.
    #[cfg(test)]
    pub fn roots(&self, task: &Task) -> Vec<OpenRows> {
        self.frontier(task, 1).nodes.into_iter().map(|(node, _)| node).collect()
    }

    /// Goes down from a task's prefix, a whole depth at a time, until there are `parts` nodes. The
    /// threads have no say in that, so they have none in the steps.
    fn frontier(&self, task: &Task, parts: usize) -> Frontier {
        let (tree, pieces) = (self.kernel.tree, self.tasks.pieces);
        let nodes = vec![(task.left, 0)];
        let mut frontier = Frontier { depth: self.tasks.depth, nodes, found: Found::NOTHING };
        if pieces > 1 {
            (0..PIECE_CHOICES).for_each(|_| self.deepen(&mut frontier));
            frontier.nodes.retain(|(_, columns)| columns % pieces == task.piece);
        }
        let has_choices = |(node, _): &(OpenRows, usize)| tree.height(node) > 0;
        while frontier.nodes.len() < parts && frontier.nodes.first().is_some_and(has_choices) {
            self.deepen(&mut frontier);
        }
        if self.is_mirrored {
            frontier.nodes.iter_mut().for_each(|(node, _)| *node = tree.mirrored(node));
        }
        frontier
    }

    fn deepen(&self, frontier: &mut Frontier) {
        let tree = self.kernel.tree;
        let mut children = Vec::new();
        for (node, sum) in &frontier.nodes {
            let row = tree.next_row(node).expect("a frontier is no deeper than the tree");
            for column in columns(node.open[row]) {
                children.push((self.child(node, row, column, &mut frontier.found), sum + column));
            }
        }
        (frontier.nodes, frontier.depth) = (children, frontier.depth + 1);
    }

    /// Makes one choice outside the kernel. A solution is left for the kernel to count.
    fn child(&self, node: &OpenRows, row: usize, column: usize, found: &mut Found) -> OpenRows {
        let child = self.kernel.tree.place(node, row, column);
        let height = self.kernel.tree.height(&child);
        found.by_height[height] += u128::from(height > 0);
        found.steps += 1;
        child
    }

    fn search_watched(
        &self,
        node: &OpenRows,
        depth: usize,
        found: &mut Found,
        watch: &Watch,
    ) -> Result<(), Stopped> {
        let is_long = self.model.mean_below(depth) > UNWATCHED_SECONDS;
        let Some(row) = self.kernel.tree.next_row(node).filter(|_| is_long) else {
            return self.kernel.search(node, found, watch.stop);
        };
        watch.stop.check()?;
        for (index, column) in columns(node.open[row]).enumerate() {
            let branch = watch.part(index, node.open[row].count_ones() as usize);
            let child = self.child(node, row, column, found);
            self.search_watched(&child, depth + 1, found, &branch)?;
        }
        Ok(())
    }

    /// What was found, in the form of a unit's result.
    fn result(&self, found: &Found, weight: u128) -> Vec<u128> {
        let heights = &found.by_height[..self.problem.numbers_in_result()];
        let mut result = Vec::from_iter(heights.iter().rev().map(|nodes| weight * nodes));
        if self.problem.by() == Some(By::Depth) {
            // The table counts the prefixes apart, even where they are whole solutions.
            result[self.tasks.depth] = 0;
        }
        result
    }
}

impl Counter for BacktrackCounter<'_> {
    fn simd(&self) -> Simd {
        self.kernel.simd()
    }

    fn open(&self, units: &[u32], _stop: &Stop) -> Result<Box<dyn Block + '_>, Halt> {
        let task = self.tasks.get(units[0] as usize);
        let seconds = self.model.mean_below(self.tasks.depth) / self.tasks.pieces as f64;
        let is_shared = seconds > SHARED_FROM_SECONDS;
        let wanted =
            if is_shared { ENOUGH_PARTS.min((seconds / PART_SECONDS) as usize) } else { 1 };
        let frontier = self.frontier(&task, wanted);
        let parts = if is_shared { frontier.nodes.len().max(1) } else { 1 };

        Ok(in_parts(parts, move |part, watch| {
            let mut found = if part == 0 { frontier.found.clone() } else { Found::NOTHING };
            let all = &frontier.nodes;
            let own = &all[all.len() * part / parts..all.len() * (part + 1) / parts];
            for (index, (node, _)) in own.iter().enumerate() {
                let watch = watch.part(index, own.len());
                self.search_watched(node, frontier.depth, &mut found, &watch)?;
            }
            self.steps.fetch_add(found.steps, Ordering::Relaxed);
            Ok(self.result(&found, task.weight))
        }))
    }

    fn work(&self) -> Work {
        Work { steps: self.steps.load(Ordering::Relaxed), ..Work::default() }
    }
}

impl Sampler for BacktrackCounter<'_> {
    /// Knuth's estimate: a random path stands for as many paths as it had choices.
    fn probe(&self, position: f64, seed: u64, stop: &Stop) -> Result<Probe, Halt> {
        let (tasks, tree) = (self.tasks, self.kernel.tree);
        let Some((task, scale)) =
            self.costs.unit_at(position, tasks.len(), |task| tasks.cost(task))
        else {
            return Ok(Probe::default());
        };
        // The path may go anywhere below the prefix, so it stands for all of its pieces.
        let Task { left: mut node, weight, .. } = tasks.get(task);
        let mut paths = scale / tasks.pieces as f64;
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        for _ in tasks.depth..self.model.depth_within(PROBE_SECONDS) {
            let row = tree.next_row(&node).expect("the model is no deeper than the tree");
            let Some(column) = columns(node.open[row]).choose(&mut random) else {
                return Ok(Probe::default());
            };
            paths *= f64::from(node.open[row].count_ones());
            node = tree.place(&node, row, column);
        }

        let (mut found, started) = (Found::NOTHING, Stopwatch::start());
        self.kernel.search(&node, &mut found, stop)?;
        Ok(Probe {
            count: paths * found.by_height[0] as f64 * weight as f64,
            seconds: paths * started.elapsed().as_secs_f64(),
            list_seconds: 0.0,
            steps: paths * found.steps as f64,
        })
    }
}
