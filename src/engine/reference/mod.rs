//! The textbook method, with no tricks: the oracle for the other engines. A unit fixes the queens
//! of the first two rows, and `board.rs` has the search.

mod board;

use std::sync::atomic::{AtomicU64, Ordering};

use board::{QUICK_ROWS, TextbookBoard};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::recount::{GivenQueens, PlainAuditor};
use super::{Auditor, Block, Counter, Halt, Plan, Probe, Sampler, Stopwatch, Work, in_parts};
use crate::job::{By, Method, Named, PlanName, Problem};
use crate::simd::Simd;
use crate::stop::Stop;

/// The number of solutions, on this thread.
#[cfg(test)]
pub(crate) fn count(problem: &Problem) -> u128 {
    TextbookBoard::new(problem, problem.wide_open()).count_from(0, &Stop::new()).unwrap()
}

/// The ways to fill the first k rows, for each k from 0 to `rows`.
pub(super) fn ways_to_fill(problem: &Problem, rows: usize) -> Vec<u128> {
    let mut board = TextbookBoard::new(problem, problem.wide_open()[..rows].to_vec());
    board.count_from(0, &Stop::new()).expect("nothing can request this stop");
    [1].iter().chain(&board.placed[..rows]).map(|&ways| u128::from(ways)).collect()
}

/// Unit `a * n + b` has its first two queens in columns `a` and `b`.
pub(crate) struct ReferencePlan {
    problem: Problem,
}

impl ReferencePlan {
    pub fn new(problem: &Problem) -> ReferencePlan {
        ReferencePlan { problem: problem.clone() }
    }

    /// How many queens a unit fixes.
    pub fn depth(&self) -> usize {
        if self.problem.n() < 2 { 0 } else { 2 }
    }

    /// The row and the column of each.
    fn queens(&self, unit: usize) -> Vec<(usize, usize)> {
        match self.problem.n() {
            0 | 1 => vec![],
            n => vec![(0, unit / n), (1, unit % n)],
        }
    }

    fn board(&self, unit: usize, is_mirrored: bool) -> TextbookBoard<'_> {
        let mut open = self.problem.wide_open();
        self.queens(unit).into_iter().for_each(|(row, column)| open[row] &= 1 << column);
        if is_mirrored {
            open.iter_mut().for_each(|row| *row = row.reverse_bits() >> (64 - self.problem.n()));
        }
        TextbookBoard::new(&self.problem, open)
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

    /// By Knuth's estimate of the tree below two queens, from seeded random walks.
    fn longest_unit_seconds(&self) -> f64 {
        const WALKS: usize = 128;
        /// How much longer than the average unit the longest takes.
        const UNEVENNESS: f64 = 1.5;
        let n = self.problem.n();
        if n <= QUICK_ROWS + 4 {
            return 0.0;
        }
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let (mut units, mut nodes) = (0.0, 0.0);
        for _ in 0..WALKS {
            let mut board = TextbookBoard::new(&self.problem, self.problem.wide_open());
            let mut paths = 1.0;
            for row in 0..n {
                let Some(choices) = board.place_at_random(row, &mut random) else { break };
                paths *= choices;
                nodes += paths;
                units += if row == 1 { paths } else { 0.0 };
            }
        }
        // A node looks at each column, which takes longer the more rules there are.
        let seconds_per_column = match (self.problem.has_rules(), self.problem.turn()) {
            (false, _) => 8e-9,
            (true, None) => 18e-9,
            (true, Some(_)) => 50e-9,
        };
        UNEVENNESS * nodes / f64::max(units, 1.0) * n as f64 * seconds_per_column
    }

    fn counter(&self, _simd: Simd, _threads: usize, _memory: u64) -> Box<dyn Sampler + '_> {
        Box::new(ReferenceCounter { plan: self, is_mirrored: false, steps: AtomicU64::new(0) })
    }

    fn rerun(&self, _simd: Simd, _threads: usize, _memory: u64) -> Box<dyn Counter + '_> {
        Box::new(ReferenceCounter { plan: self, is_mirrored: true, steps: AtomicU64::new(0) })
    }

    fn auditor(&self, _method: Method, _simd: Simd) -> Box<dyn Auditor + '_> {
        let given = |unit| GivenQueens::once(self.queens(unit));
        Box::new(PlainAuditor { problem: &self.problem, units: self.units(), given })
    }
}

struct ReferenceCounter<'a> {
    plan: &'a ReferencePlan,
    /// Whether it searches the mirror image of each unit's board.
    is_mirrored: bool,
    steps: AtomicU64,
}

impl Counter for ReferenceCounter<'_> {
    fn simd(&self) -> Simd {
        Simd::Portable
    }

    fn open(&self, units: &[u32], _stop: &Stop) -> Result<Box<dyn Block + '_>, Halt> {
        let unit = units[0] as usize;
        Ok(in_parts(1, move |_, watch| {
            let mut board = self.plan.board(unit, self.is_mirrored);
            let solutions = board.count_watched(0, watch)?;
            self.steps.fetch_add(board.placed.iter().sum(), Ordering::Relaxed);
            if self.plan.problem.by() != Some(By::Depth) {
                return Ok(vec![solutions]);
            }
            // Units share the rows that they fix, so the table counts those apart.
            let mut ways = vec![0; self.plan.depth() + 1];
            ways.extend(board.placed[self.plan.depth()..].iter().map(|&ways| u128::from(ways)));
            Ok(ways)
        }))
    }

    fn work(&self) -> Work {
        Work { steps: self.steps.load(Ordering::Relaxed), ..Work::default() }
    }
}

impl Sampler for ReferenceCounter<'_> {
    /// Knuth's estimate: a random path stands for as many paths as it had choices.
    fn probe(&self, position: f64, seed: u64, stop: &Stop) -> Result<Probe, Halt> {
        let units = self.plan.units();
        let unit = ((position * units as f64) as usize).min(units - 1);
        let mut board = self.plan.board(unit, self.is_mirrored);
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut paths = units as f64;
        let first_counted = self.plan.problem.n().saturating_sub(QUICK_ROWS);
        for row in 0..first_counted {
            let Some(choices) = board.place_at_random(row, &mut random) else {
                return Ok(Probe::default());
            };
            paths *= choices;
        }
        let started = Stopwatch::start();
        let solutions = board.count_from(first_counted, stop)?;
        Ok(Probe {
            count: paths * solutions as f64,
            seconds: paths * started.elapsed().as_secs_f64(),
            list_seconds: 0.0,
            steps: paths * board.placed.iter().sum::<u64>() as f64,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rerun_searches_the_mirror_image() {
        let plan = ReferencePlan::new(&Problem::whole(8));
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        // Unit 2 begins in the columns 0 and 2, and its mirror image in 7 and 5.
        let free_in_third_row = [false, true].map(|is_mirrored| {
            let mut board = plan.board(2, is_mirrored);
            (0..2).for_each(|row| _ = board.place_at_random(row, &mut random));
            board.free_columns(2)
        });
        assert_eq!(free_in_third_row, [[4, 5, 6, 7], [0, 1, 2, 3]]);
    }
}
