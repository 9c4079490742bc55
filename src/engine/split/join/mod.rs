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
use labels::Labels;
use memory::Needs;

use super::plan::split_1::Units;
use crate::engine::Sampler;
use crate::job::Problem;
use crate::simd::AnyBackend;

/// A plan's units, with all that the join works out from them before it counts.
pub(super) struct Prepared {
    pub units: Units,
    n: usize,
    /// Bit i of `open[side][row]` says that column 2 i + side is open.
    open: [Vec<u16>; 2],
    /// For each level.
    labels: Vec<Labels>,
    needs: Needs,
}

impl Prepared {
    pub fn new(problem: &Problem, units: Units) -> Prepared {
        let open = [0, 1].map(|parity| {
            let of_parity =
                |row: &u32| (0..16).fold(0, |open, i| open | (row >> (2 * i + parity) & 1) << i);
            problem.open().iter().map(|row| of_parity(row) as u16).collect()
        });
        let labels = (0..units.levels().len()).map(|level| Labels::new(&units, level)).collect();
        let needs = Needs::of_plan(&open, &units);
        Prepared { units, n: problem.n(), open, labels, needs }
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
