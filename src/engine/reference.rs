//! The textbook method, with no tricks: the oracle for the other engines.
//!
//! Queens go in row by row. Boolean arrays say which columns are free, and which of the 2n - 1
//! diagonals in each direction. A unit fixes the queens of the first two rows. Under rules, a new
//! queen is also held against each earlier one.

use std::sync::atomic::{AtomicU64, Ordering};

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::recount::Prefixes;
use super::ruled_recount::GivenQueens;
use super::{
    Auditor, Block, Counter, Depths, Halt, Plan, Probe, Sampler, Stopwatch, Watch, Work,
    in_one_part,
};
use crate::job::{Method, Named, PlanName, Problem};
use crate::simd::Simd;
use crate::stop::{Stop, Stopped};

/// A probe places queens at random until this many rows are left, and counts the rest.
const PROBED_ROWS: usize = 10;

/// The number of solutions, on this thread.
#[cfg(test)]
pub(crate) fn count(problem: &Problem) -> u128 {
    let (open, stop) = (problem.wide_open(), Stop::new());
    match problem.has_rules() {
        true => Search::<true>::new(problem, open).count_from(0, &stop).unwrap(),
        false => Search::<false>::new(problem, open).count_from(0, &stop).unwrap(),
    }
}

struct Search<'a, const HAS_RULES: bool> {
    problem: &'a Problem,
    /// The open columns of each row that is to be filled.
    open: Vec<u64>,
    /// The column of each filled row's queen, if there are rules.
    queens: Vec<usize>,
    free_column: Vec<bool>,
    free_rising: Vec<bool>,
    free_falling: Vec<bool>,
    queens_placed: u64,
}

impl<'a, const HAS_RULES: bool> Search<'a, HAS_RULES> {
    fn new(problem: &'a Problem, open: Vec<u64>) -> Self {
        let diagonals = (2 * problem.n()).saturating_sub(1);
        Search {
            problem,
            open,
            queens: vec![0; problem.n()],
            free_column: vec![true; problem.n()],
            free_rising: vec![true; diagonals],
            free_falling: vec![true; diagonals],
            queens_placed: 0,
        }
    }

    fn is_free(&self, row: usize, column: usize) -> bool {
        self.open[row] >> column & 1 == 1
            && self.free_column[column]
            && self.free_rising[row + column]
            && self.free_falling[row + self.problem.n() - 1 - column]
            && (!HAS_RULES || self.keeps_the_rules(row, column))
    }

    /// Whether no queen attacks this square or an image of it. On a full board each image then
    /// holds a queen, since its row has one.
    fn keeps_the_rules(&self, row: usize, column: usize) -> bool {
        let (n, rules) = (self.problem.n(), self.problem.rules());
        let queens = || self.queens[..row].iter().copied().chain([column]).enumerate();
        self.problem.orbit((row, column)).all(|image| {
            let attacks = |(r, c)| rules.attacks(n, image.0.abs_diff(r), image.1.abs_diff(c));
            queens().all(|queen| queen == image || !attacks(queen))
        })
    }

    fn set_free(&mut self, row: usize, column: usize, free: bool) {
        if HAS_RULES {
            self.queens[row] = column;
        }
        self.free_column[column] = free;
        self.free_rising[row + column] = free;
        self.free_falling[row + self.problem.n() - 1 - column] = free;
    }

    /// The ways to fill `row` and all rows below it.
    fn count_from(&mut self, row: usize, stop: &Stop) -> Result<u128, Stopped> {
        if row == self.open.len() {
            return Ok(1);
        }
        stop.check()?;
        let mut solutions = 0;
        for column in 0..self.problem.n() {
            if self.is_free(row, column) {
                self.queens_placed += 1;
                self.set_free(row, column, false);
                solutions += self.count_from(row + 1, stop)?;
                self.set_free(row, column, true);
            }
        }
        Ok(solutions)
    }

    /// The same count, which reports on each choice in the rows that have a large tree below.
    fn count_watched(&mut self, row: usize, watch: &Watch) -> Result<u128, Stopped> {
        if self.problem.n() - row <= PROBED_ROWS {
            return self.count_from(row, watch.stop);
        }
        let choices = self.free_columns(row);
        let mut solutions = 0;
        for (index, &column) in choices.iter().enumerate() {
            self.queens_placed += 1;
            self.set_free(row, column, false);
            solutions += self.count_watched(row + 1, &watch.part(index, choices.len()))?;
            self.set_free(row, column, true);
        }
        Ok(solutions)
    }

    fn free_columns(&self, row: usize) -> Vec<usize> {
        (0..self.problem.n()).filter(|&column| self.is_free(row, column)).collect()
    }
}

/// Unit `a * n + b` has its first two queens in columns `a` and `b`.
pub(crate) struct ReferencePlan {
    problem: Problem,
}

impl ReferencePlan {
    pub fn new(problem: &Problem) -> ReferencePlan {
        ReferencePlan { problem: problem.clone() }
    }

    fn prefix(&self, unit: usize) -> Vec<u8> {
        match self.problem.n() {
            0 | 1 => vec![],
            n => vec![(unit / n) as u8, (unit % n) as u8],
        }
    }

    fn search<const HAS_RULES: bool>(&self, unit: usize) -> Search<'_, HAS_RULES> {
        let mut open = self.problem.wide_open();
        open.iter_mut().zip(self.prefix(unit)).for_each(|(row, column)| *row &= 1 << column);
        Search::new(&self.problem, open)
    }
}

impl Plan for ReferencePlan {
    fn name(&self) -> PlanName {
        PlanName(Named::Reference1)
    }

    fn units(&self) -> usize {
        self.problem.n().pow(2).max(1)
    }

    fn cost(&self, _unit: usize) -> u64 {
        1
    }

    fn memory(&self, threads: usize) -> u64 {
        threads as u64 * 1024
    }

    fn counter(&self, _simd: Simd, _threads: usize, _memory: u64) -> Box<dyn Sampler + '_> {
        let steps = AtomicU64::new(0);
        match self.problem.has_rules() {
            true => Box::new(ReferenceCounter::<true> { plan: self, steps }),
            false => Box::new(ReferenceCounter::<false> { plan: self, steps }),
        }
    }

    fn auditor(&self, _method: Method, _simd: Simd) -> Box<dyn Auditor + '_> {
        if self.problem.has_rules() {
            let queens_and_weight =
                |unit| (self.prefix(unit).into_iter().map(usize::from).enumerate().collect(), 1);
            let (problem, units) = (&self.problem, self.units());
            return Box::new(GivenQueens { problem, units, queens_and_weight });
        }
        let prefix_and_weight = |unit| (self.prefix(unit).to_vec(), 1);
        Box::new(Prefixes { problem: &self.problem, units: self.units(), prefix_and_weight })
    }
}

/// Task k counts the ways to fill the first k rows.
pub(crate) struct ReferenceDepths(pub Problem);

impl Depths for ReferenceDepths {
    fn tasks(&self) -> usize {
        self.0.n() + 1
    }

    fn count(&self, rows: usize, stop: &Stop) -> Result<(usize, Vec<u128>), Halt> {
        let mut search = Search::<true>::new(&self.0, self.0.wide_open()[..rows].to_vec());
        Ok((rows, vec![search.count_from(0, stop)?]))
    }
}

struct ReferenceCounter<'a, const HAS_RULES: bool> {
    plan: &'a ReferencePlan,
    steps: AtomicU64,
}

impl<const HAS_RULES: bool> Counter for ReferenceCounter<'_, HAS_RULES> {
    fn simd(&self) -> Simd {
        Simd::Portable
    }

    fn open(&self, units: &[u32], _stop: &Stop) -> Result<Box<dyn Block + '_>, Halt> {
        let unit = units[0] as usize;
        Ok(in_one_part(move |watch| {
            let mut search = self.plan.search::<HAS_RULES>(unit);
            let solutions = search.count_watched(0, watch)?;
            self.steps.fetch_add(search.queens_placed, Ordering::Relaxed);
            Ok(solutions)
        }))
    }

    fn work(&self) -> Work {
        Work { steps: self.steps.load(Ordering::Relaxed), ..Work::default() }
    }
}

impl<const HAS_RULES: bool> Sampler for ReferenceCounter<'_, HAS_RULES> {
    /// Knuth's estimate: a random path stands for as many paths as it had choices.
    fn probe(&self, position: f64, seed: u64, stop: &Stop) -> Result<Probe, Halt> {
        let units = self.plan.units();
        let unit = ((position * units as f64) as usize).min(units - 1);
        let mut search = self.plan.search::<HAS_RULES>(unit);
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut paths = units as f64;
        let first_counted = self.plan.problem.n().saturating_sub(PROBED_ROWS);
        for row in 0..first_counted {
            let choices = search.free_columns(row);
            let Some(&column) = choices.choose(&mut random) else { return Ok(Probe::default()) };
            search.set_free(row, column, false);
            paths *= choices.len() as f64;
        }
        let started = Stopwatch::start();
        let solutions = search.count_from(first_counted, stop)?;
        Ok(Probe {
            count: paths * solutions as f64,
            seconds: paths * started.elapsed().as_secs_f64(),
            list_seconds: 0.0,
            steps: paths * search.queens_placed as f64,
        })
    }
}
