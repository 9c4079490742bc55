//! The colour split.
//!
//! Queens on squares of different colour never share a diagonal, so they meet only in rows and
//! columns:
//!
//! ```text
//! Q(n) = sum over row sets R and column sets C of  E(R, C) * O(not R, not C)
//! ```
//!
//! E counts the placements on even squares that use exactly the rows R and the columns C, and O
//! does the same on odd squares. The identity is that of pnqueens and ColorSplit.
//!
//! A row set is a pair (A, B) of even and odd rows, and a column set a pair (X, Y). Each colour
//! falls into two sub-boards, one on even columns and one on odd columns. Their placements are
//! listed (`list`), those on even columns as *queries* and those on odd columns as bit-sliced
//! *patterns* (`patterns`), and a `join` counts the pairs that share no diagonal into `cells`.
//!
//! The plan (`level`, `spread`, `rings`, `bands`) is frozen under its name, and docs/plan-split.md
//! defines it. The rest is free to change.

mod bands;
mod cache;
mod cells;
mod counter;
mod diagonals;
mod join;
mod level;
mod list;
mod memory;
mod patterns;
mod plain;
mod probe;
mod rings;
mod spread;
mod supply;
#[cfg(test)]
mod tests;
mod tuning;
mod twins;

use super::{Counter, Plan, Problem};
use crate::simd::Simd;
use crate::simd::lines::AnyBackend;
use crate::stop::{Stop, Stopped};
use counter::SplitCounter;
use level::Units;
use memory::Needs;

pub(crate) struct SplitPlan {
    problem: Problem,
    /// For even columns and for odd columns: the open ones of each row, numbered among themselves.
    open: [Vec<u16>; 2],
    units: Box<dyn Units>,
    needs: Needs,
}

impl SplitPlan {
    pub fn new(problem: &Problem) -> SplitPlan {
        let n = problem.n();
        let units: Box<dyn Units> = if problem.is_whole() && n.is_multiple_of(2) {
            Box::new(rings::Rings::new(n))
        } else {
            Box::new(bands::Bands::new(problem))
        };
        let open = [0, 1].map(|parity| {
            let of_parity =
                |row: &u32| (0..16).fold(0, |open, i| open | (row >> (2 * i + parity) & 1) << i);
            problem.open().iter().map(|row| of_parity(row) as u16).collect()
        });
        let needs = Needs::of_plan(&open, &*units);
        SplitPlan { problem: problem.clone(), open, units, needs }
    }
}

impl Plan for SplitPlan {
    fn name(&self) -> String {
        "split-1".into()
    }

    fn units(&self) -> usize {
        self.units.len()
    }

    fn cost(&self, unit: usize) -> u64 {
        self.units.cost(unit)
    }

    fn memory(&self, threads: usize) -> u64 {
        self.needs.for_threads(threads.min(self.units())) + self.needs.join
    }

    fn ample_memory(&self, threads: usize) -> u64 {
        let threads = threads.min(self.units());
        self.needs.for_threads(threads) + self.needs.ample_for_lists(threads)
    }

    fn probe_memory(&self, threads: usize) -> u64 {
        let [queries, patterns] = probe::LONGEST_LISTS;
        let lists = memory::for_join(queries, patterns).min(self.needs.join);
        self.needs.for_threads(threads.min(self.units())) + lists
    }

    fn counter(&self, simd: Simd, threads: usize, memory: u64) -> Box<dyn Counter + '_> {
        let for_lists = memory.saturating_sub(self.needs.for_threads(threads.min(self.units())));
        Box::new(SplitCounter::new(self, AnyBackend::new(simd), for_lists))
    }

    fn recount_parts(&self, unit: usize) -> usize {
        self.units.terms(unit).1.len()
    }

    fn recount(&self, unit: usize, part: usize, stop: &Stop) -> Result<u128, Stopped> {
        let (level, terms) = self.units.terms(unit);
        plain::count(&self.problem, &self.units.levels()[level], &terms[part], stop)
    }
}
