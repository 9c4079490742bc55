//! The join: the kernel that lists the placements of each sub-board, and tests them in pairs.
//!
//! Placements on even columns are the *queries*, and those on odd columns the *patterns*. One join
//! fills the cells of one colour, for one row set. All of this is free to change.
//!
//! | to follow | read |
//! |---|---|
//! | a unit, term by term | `counter`, `schedule` |
//! | the lists of placements | `placement`, `shape`, `labels`, `list`, `sort` |
//! | how threads share them | `supply`, `cache`, `memory` |
//! | preparing queries and patterns | `diagonals`, `patterns`, `tuning` |
//! | the join itself | `kernel`, with the pseudocode; then `sieve`, `table`, `dense`, `sparse` |
//! | its result | `cells`, `twins` |
//! | an estimate | `probe` |

mod cache;
mod cells;
mod counter;
mod dense;
mod diagonals;
mod kernel;
mod labels;
mod list;
mod memory;
mod patterns;
mod placement;
mod probe;
mod schedule;
mod shape;
mod sieve;
mod sort;
mod sparse;
mod supply;
mod table;
#[cfg(test)]
mod tests;
mod tuning;
mod twins;

use counter::JoinCounter;
use diagonals::QueryColumns;
use labels::Labels;
use memory::Needs;

use super::plan::sets::{halves, lines_of_parity, reverse};
use super::plan::split_1::Units;
use crate::engine::Sampler;
use crate::job::Problem;
use crate::simd::AnyBackend;

/// A plan's units, with all that the join works out from them before it counts.
pub(super) struct Prepared {
    pub units: Units,
    n: usize,
    is_mirrored: bool,
    /// Bit i of `open[side][row]` says that column 2 i + side is open. In the mirror image, each
    /// side's columns are numbered from the right.
    open: [Vec<u16>; 2],
    /// For each level.
    labels: Vec<Labels>,
    needs: Needs,
}

impl Prepared {
    pub fn new(problem: &Problem, units: Units) -> Prepared {
        Prepared::either_way(problem, units, false)
    }

    /// Counts each term on the mirror image of the board, as a rerun does.
    pub fn mirrored(problem: &Problem, units: Units) -> Prepared {
        Prepared::either_way(problem, units, true)
    }

    fn either_way(problem: &Problem, units: Units, is_mirrored: bool) -> Prepared {
        let widths = halves(problem.n());
        let open = [0, 1].map(|side| {
            let of_side = |&row: &u32| match is_mirrored {
                false => lines_of_parity(row, side) as u16,
                true => reverse(lines_of_parity(row, side), widths[side]) as u16,
            };
            problem.open().iter().map(of_side).collect()
        });
        let levels = 0..units.levels().len();
        let labels = levels.map(|level| Labels::new(&units, level, is_mirrored)).collect();
        let needs = Needs::of_plan(&open, &units);
        Prepared { units, n: problem.n(), is_mirrored, open, labels, needs }
    }

    fn query_columns(&self) -> QueryColumns {
        match self.units {
            Units::Rings(_) => QueryColumns::Opposite { width: self.n / 2 },
            _ if self.is_mirrored && self.n.is_multiple_of(2) => QueryColumns::StartRight,
            _ => QueryColumns::StartLeft,
        }
    }

    /// The memory that the threads take for themselves. No more of them work than there are units.
    fn unshared_memory(&self, threads: usize) -> u64 {
        self.needs.for_threads(threads.min(self.units.len()))
    }

    /// This and the next two are what [`Plan`](crate::engine::Plan) asks for under the same names.
    pub fn memory(&self, threads: usize) -> u64 {
        self.unshared_memory(threads) + self.needs.join
    }

    pub fn ample_memory(&self, threads: usize) -> u64 {
        self.unshared_memory(threads) + self.needs.ample_for_lists(threads.min(self.units.len()))
    }

    pub fn probe_memory(&self, threads: usize) -> u64 {
        let [queries, patterns] = probe::LONGEST_LISTS;
        self.unshared_memory(threads) + memory::for_join(queries, patterns).min(self.needs.join)
    }

    pub fn counter(
        &self,
        backend: AnyBackend,
        threads: usize,
        memory: u64,
    ) -> Box<dyn Sampler + '_> {
        let for_lists = memory.saturating_sub(self.unshared_memory(threads));
        Box::new(JoinCounter::new(self, backend, for_lists))
    }
}
