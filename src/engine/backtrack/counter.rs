//! Counts the tasks of a plan on the chosen instructions, and samples them for estimates.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::node::{Node, each_square};
use super::scalar::Scalar;
use super::search::{Found, Search};
use super::tasks::Tasks;
use super::vector::Vectors;
use crate::engine::{Block, Counter, Halt, Probe, Sampler, Stopwatch, Watch, Work, in_one_part};
use crate::simd::{AnyBackend, Backend, OnBackend, Simd};
use crate::stop::{Stop, Stopped};

/// A probe places queens at random until at most this many rows are left. Such a tree takes
/// milliseconds: long enough to run at the speed of a whole task.
const PROBED_ROWS: usize = 15;

/// A tree of more rows than this takes seconds or longer, so it is searched a branch at a time.
const UNWATCHED_ROWS: usize = 18;

/// A probe finds its task through the running total of costs, which is kept for every so many.
const TASKS_PER_TOTAL: usize = 1024;

impl OnBackend for Search<'_> {
    type Output = Result<Found, Stopped>;

    fn run<B: Backend>(self, backend: B) -> Self::Output {
        if B::WIDTH == 1 {
            return self.walk(Scalar);
        }
        backend.enable(
            #[inline(always)]
            move || self.walk(Vectors(backend)),
        )
    }
}

pub(super) struct BacktrackCounter<'a> {
    open: &'a [u32],
    tasks: &'a Tasks,
    backend: AnyBackend,
    steps: AtomicU64,
    /// The cost of all tasks up to the end of each run of [`TASKS_PER_TOTAL`].
    running_costs: OnceLock<Vec<u64>>,
}

impl<'a> BacktrackCounter<'a> {
    pub fn new(open: &'a [u32], tasks: &'a Tasks, simd: Simd) -> Self {
        BacktrackCounter {
            open,
            tasks,
            backend: AnyBackend::new(simd),
            steps: AtomicU64::new(0),
            running_costs: OnceLock::new(),
        }
    }

    /// Searches the rows from `row` on.
    fn search(&self, root: Node, row: usize, stop: &Stop) -> Result<Found, Stopped> {
        self.backend.run(Search { root, open: &self.open[row..], stop })
    }

    /// The same search, which reports on each choice in the rows that have a large tree below.
    fn search_watched(&self, root: Node, row: usize, watch: &Watch) -> Result<Found, Stopped> {
        if self.open.len() - row <= UNWATCHED_ROWS {
            return self.search(root, row, watch.stop);
        }
        let choices = root.safe(self.open[row], 0);
        let mut found = Found::default();
        for (index, queen) in each_square(choices).enumerate() {
            let part = watch.part(index, choices.count_ones() as usize);
            let below = self.search_watched(root.place(queen), row + 1, &part)?;
            found.solutions += below.solutions;
            found.steps += 1 + below.steps;
        }
        Ok(found)
    }

    /// The task at `position` along the plan's cost, and the share of positions that lead to it.
    fn task_at(&self, position: f64) -> Option<(usize, f64)> {
        let tasks = self.tasks;
        let run = |index| index * TASKS_PER_TOTAL..tasks.len().min((index + 1) * TASKS_PER_TOTAL);
        let totals = self.running_costs.get_or_init(|| {
            let mut total = 0;
            let add_run = |index| {
                total += run(index).map(|task| tasks.cost(task)).sum::<u64>();
                total
            };
            (0..tasks.len().div_ceil(TASKS_PER_TOTAL)).map(add_run).collect()
        });
        let whole = *totals.last()?;
        let target = ((position * whole as f64) as u64).min(whole - 1);
        let index = totals.partition_point(|&total| total <= target);
        let mut start = totals[index];
        let task = run(index).rfind(|&task| {
            start -= tasks.cost(task);
            start <= target
        })?;
        Some((task, tasks.cost(task) as f64 / whole as f64))
    }
}

impl Counter for BacktrackCounter<'_> {
    fn simd(&self) -> Simd {
        // NEON has one lane, and so runs the scalar search.
        match self.backend.simd() {
            Simd::Neon => Simd::Portable,
            other => other,
        }
    }

    fn open(&self, units: &[u32], _stop: &Stop) -> Result<Box<dyn Block + '_>, Halt> {
        let unit = units[0] as usize;
        Ok(in_one_part(move |watch| {
            let prefix = self.tasks.prefix(unit);
            let found = self.search_watched(Node::after(prefix), prefix.len(), watch)?;
            self.steps.fetch_add(found.steps, Ordering::Relaxed);
            Ok(found.solutions * u128::from(self.tasks.weight(unit)))
        }))
    }

    fn work(&self) -> Work {
        Work { steps: self.steps.load(Ordering::Relaxed), ..Work::default() }
    }
}

impl Sampler for BacktrackCounter<'_> {
    /// Knuth's estimate: a random path stands for as many paths as it had choices.
    fn probe(&self, position: f64, seed: u64, stop: &Stop) -> Result<Probe, Halt> {
        let Some((task, share)) = self.task_at(position) else { return Ok(Probe::default()) };
        let prefix = self.tasks.prefix(task);
        let first_counted = self.open.len().saturating_sub(PROBED_ROWS).max(prefix.len());

        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut node = Node::after(prefix);
        let mut paths = 1.0 / share;
        for &row in &self.open[prefix.len()..first_counted] {
            let choices = node.safe(row, 0);
            let Some(queen) = each_square(choices).choose(&mut random) else {
                return Ok(Probe::default());
            };
            node = node.place(queen);
            paths *= f64::from(choices.count_ones());
        }

        let started = Stopwatch::start();
        let found = self.search(node, first_counted, stop)?;
        Ok(Probe {
            count: paths * found.solutions as f64 * f64::from(self.tasks.weight(task)),
            seconds: paths * started.elapsed().as_secs_f64(),
            list_seconds: 0.0,
            steps: paths * found.steps as f64,
        })
    }
}
