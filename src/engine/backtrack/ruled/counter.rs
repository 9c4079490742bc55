//! Counts the tasks of a problem that has rules, and samples them for estimates.

use std::sync::atomic::{AtomicU64, Ordering};

use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::orbits;
use super::sweep::Sweep;
use super::tasks::{Task, Tasks};
use super::tree::{Node, columns};
use crate::engine::backtrack::search::Found;
use crate::engine::{Block, Counter, Halt, Probe, Sampler, Stopwatch, Watch, Work, in_one_part};
use crate::job::{Problem, Turn};
use crate::simd::Simd;
use crate::stop::{Stop, Stopped};

/// A tree that is this much higher than a probe's takes seconds, and reports on each branch.
const WATCHED_ABOVE_PROBES: u32 = 3;

pub(super) struct RuledCounter<'a> {
    tasks: &'a Tasks,
    /// `None` under a turn.
    sweep: Option<Sweep>,
    /// A probe chooses at random down to a tree of this height, which takes milliseconds at most.
    probed_height: u32,
    steps: AtomicU64,
}

impl<'a> RuledCounter<'a> {
    pub fn new(problem: &Problem, tasks: &'a Tasks, simd: Simd) -> Self {
        let probed_height = match problem.turn() {
            None => 15,
            Some(Turn::Half) => 9,
            Some(Turn::Quarter) => 7,
        };
        let sweep = problem.turn().is_none().then(|| Sweep::new(problem, simd));
        RuledCounter { tasks, sweep, probed_height, steps: AtomicU64::new(0) }
    }

    fn search(&self, root: &Node, stop: &Stop) -> Result<Found, Stopped> {
        let Some(sweep) = &self.sweep else { return orbits::search(&self.tasks.tree, root, stop) };
        let placed = sweep.placed(root, stop)?;
        let solutions = placed.last().map_or(1, |&queens| queens.into());
        Ok(Found { solutions, steps: placed.iter().sum() })
    }

    /// The next row, if the tree below `node` is higher than `height`.
    fn row_above(&self, height: u32, node: &Node) -> Option<usize> {
        self.tasks.tree.next_row(node).filter(|_| self.tasks.tree.height(node) > height)
    }

    fn search_watched(&self, node: &Node, watch: &Watch) -> Result<u128, Stopped> {
        let Some(row) = self.row_above(self.probed_height + WATCHED_ABOVE_PROBES, node) else {
            let found = self.search(node, watch.stop)?;
            self.steps.fetch_add(found.steps, Ordering::Relaxed);
            return Ok(found.solutions);
        };
        watch.stop.check()?;
        let below = |(index, column)| {
            let part = watch.part(index, node.open[row].count_ones() as usize);
            self.search_watched(&self.tasks.tree.place(node, row, column), &part)
        };
        columns(node.open[row]).enumerate().map(below).sum()
    }
}

impl Counter for RuledCounter<'_> {
    fn simd(&self) -> Simd {
        self.sweep.as_ref().map_or(Simd::Portable, Sweep::simd)
    }

    fn open(&self, units: &[u32], _stop: &Stop) -> Result<Box<dyn Block + '_>, Halt> {
        let unit = units[0] as usize;
        Ok(in_one_part(move |watch| {
            let task = self.tasks.get(unit);
            Ok(task.weight * self.search_watched(&task.node, watch)?)
        }))
    }

    fn work(&self) -> Work {
        Work { steps: self.steps.load(Ordering::Relaxed), ..Work::default() }
    }
}

impl Sampler for RuledCounter<'_> {
    /// Knuth's estimate: a random path stands for as many paths as it had choices.
    fn probe(&self, position: f64, seed: u64, stop: &Stop) -> Result<Probe, Halt> {
        let Some(last) = self.tasks.len().checked_sub(1) else { return Ok(Probe::default()) };
        let mut paths = self.tasks.len() as f64;
        let Task { mut node, weight, .. } = self.tasks.get(last.min((position * paths) as usize));
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        while let Some(row) = self.row_above(self.probed_height, &node) {
            let Some(column) = columns(node.open[row]).choose(&mut random) else {
                return Ok(Probe::default());
            };
            paths *= f64::from(node.open[row].count_ones());
            node = self.tasks.tree.place(&node, row, column);
        }
        let started = Stopwatch::start();
        let found = self.search(&node, stop)?;
        Ok(Probe {
            count: paths * found.solutions as f64 * weight as f64,
            seconds: paths * started.elapsed().as_secs_f64(),
            list_seconds: 0.0,
            steps: paths * found.steps as f64,
        })
    }
}
