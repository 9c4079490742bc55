//! The backtrack engine: the first rows are enumerated into prefix tasks, and a bitmask search
//! counts the tree below each. Where the board is its own mirror image, half the tasks suffice.

mod node;
mod scalar;
mod tasks;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use self::node::{Node, each_square};
use self::tasks::Tasks;
pub(crate) use self::tasks::{MAX_PREFIX_ROWS, TooManyTasks};
use super::{Counter, Plan, Probe, Problem, Work, recount};
use crate::simd::Simd;
use crate::stop::{Stop, Stopped};

/// A probe places queens at random until at most this many rows are left. Such a tree takes
/// milliseconds: long enough to run at the speed of a whole task.
const PROBED_ROWS: usize = 15;

/// A probe finds its task through the running total of costs, which is kept for every so many.
const TASKS_PER_TOTAL: usize = 1024;

/// The plan `backtrack-1/ROWS`, whose units are the prefix tasks.
pub(crate) struct BacktrackPlan {
    problem: Problem,
    prefix_rows: usize,
    tasks: Tasks,
}

impl BacktrackPlan {
    /// `prefix_rows` is from 1 to [`MAX_PREFIX_ROWS`]. `None` picks a depth that is never refused.
    pub fn new(problem: &Problem, prefix_rows: Option<usize>) -> Result<Self, TooManyTasks> {
        let prefix_rows =
            prefix_rows.unwrap_or_else(|| tasks::most_rows(problem, default_rows(problem.n())));
        assert!((1..=MAX_PREFIX_ROWS).contains(&prefix_rows));
        let tasks = Tasks::new(problem, prefix_rows)?;
        Ok(BacktrackPlan { problem: problem.clone(), prefix_rows, tasks })
    }
}

/// Three rows give 256 threads several tasks each from n = 18. Deeper prefixes keep a task of the
/// portable path under ten minutes up to n = 24; past that, a sixth row would make too many.
fn default_rows(n: usize) -> usize {
    match n {
        0..=13 => 2,
        14..=21 => 3,
        22..=23 => 4,
        _ => 5,
    }
}

impl Plan for BacktrackPlan {
    fn name(&self) -> String {
        format!("backtrack-1/{}", self.prefix_rows)
    }

    fn units(&self) -> usize {
        self.tasks.len()
    }

    fn cost(&self, unit: usize) -> u64 {
        self.tasks.cost(unit)
    }

    fn memory(&self, threads: usize) -> u64 {
        (self.tasks.bytes() + threads * 4096) as u64
    }

    fn counter(&self, _simd: Simd, _threads: usize, _memory: u64) -> Box<dyn Counter + '_> {
        Box::new(BacktrackCounter {
            plan: self,
            steps: AtomicU64::new(0),
            running_costs: OnceLock::new(),
        })
    }

    fn recount_parts(&self, unit: usize) -> usize {
        recount::parts(&self.problem, self.tasks.prefix(unit))
    }

    fn recount(&self, unit: usize, part: usize, stop: &Stop) -> Result<u128, Stopped> {
        let solutions = recount::count_part(&self.problem, self.tasks.prefix(unit), part, stop)?;
        Ok(solutions * u128::from(self.tasks.weight(unit)))
    }
}

/// What a search found, and how many queens it placed on the way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Tally {
    solutions: u128,
    steps: u64,
}

struct BacktrackCounter<'a> {
    plan: &'a BacktrackPlan,
    steps: AtomicU64,
    /// The cost of all tasks up to the end of each run of [`TASKS_PER_TOTAL`].
    running_costs: OnceLock<Vec<u64>>,
}

impl BacktrackCounter<'_> {
    /// Searches the rows from `row` on.
    fn search(&self, node: Node, row: usize, stop: &Stop) -> Result<Tally, Stopped> {
        stop.check()?;
        scalar::search(node, &self.plan.problem.open()[row..], stop)
    }

    /// The task at `position` along the plan's cost, and the share of positions that lead to it.
    fn task_at(&self, position: f64) -> Option<(usize, f64)> {
        let tasks = &self.plan.tasks;
        let run =
            |index: usize| index * TASKS_PER_TOTAL..tasks.len().min((index + 1) * TASKS_PER_TOTAL);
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
        Simd::Portable
    }

    fn count(&self, unit: usize, stop: &Stop) -> Result<u128, Stopped> {
        let prefix = self.plan.tasks.prefix(unit);
        let tally = self.search(Node::after(prefix), prefix.len(), stop)?;
        self.steps.fetch_add(tally.steps, Ordering::Relaxed);
        Ok(tally.solutions * u128::from(self.plan.tasks.weight(unit)))
    }

    /// Knuth's estimate: a random path stands for as many paths as it had choices.
    fn probe(&self, position: f64, seed: u64, stop: &Stop) -> Result<Probe, Stopped> {
        let Some((task, share)) = self.task_at(position) else { return Ok(Probe::default()) };
        let open = self.plan.problem.open();
        let prefix = self.plan.tasks.prefix(task);
        let first_counted = open.len().saturating_sub(PROBED_ROWS).max(prefix.len());

        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut node = Node::after(prefix);
        let mut paths = 1.0 / share;
        for &row in &open[prefix.len()..first_counted] {
            let choices = node.safe(row, 0);
            let Some(queen) = each_square(choices).choose(&mut random) else {
                return Ok(Probe::default());
            };
            node = node.place(queen);
            paths *= f64::from(choices.count_ones());
        }

        let started = Instant::now();
        let tally = self.search(node, first_counted, stop)?;
        Ok(Probe {
            count: paths * tally.solutions as f64 * f64::from(self.plan.tasks.weight(task)),
            seconds: paths * started.elapsed().as_secs_f64(),
            list_seconds: 0.0,
            steps: paths * tally.steps as f64,
        })
    }

    fn work(&self) -> Work {
        Work { steps: self.steps.load(Ordering::Relaxed), ..Work::default() }
    }
}

#[cfg(test)]
mod tests;
