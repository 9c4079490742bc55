//! The join: counts, for each pair of labels, the queries and patterns that share no diagonal.
//!
//! ```text
//! for each chunk of the queries:                      so that the work stays in cache
//!     for each group of patterns, parents first:
//!         keep the parent's queries that miss the group's shared queens       sieve.rs
//!         for each block of 512 patterns in the group:
//!             for each two rows of the queries, and each two squares in them:
//!                 table[squares] = the patterns that attack neither           table.rs
//!             for each query that is left:
//!                 hits = AND of table[squares] over its pairs of rows
//!                 cells[query's label, pattern's label] += 1 for each hit     dense.rs, sparse.rs
//! copy the cells that are mirror images of others                             twins.rs
//! ```

use super::cells::Cells;
use super::diagonals::Diagonals;
use super::patterns::{Block, Patterns};
use super::placement::Placement;
use super::shape::Shape;
use super::sieve::Sieve;
use super::table::{self, Squares, Table};
use super::tuning::{self, Density};
use super::twins::Twins;
use super::{dense, sparse};
use crate::engine::Watch;
use crate::simd::slabs::Slabs;
use crate::simd::{Backend, OnBackend};
use crate::stop::Stopped;

/// One thread's buffers.
#[derive(Default)]
pub(super) struct Scratch {
    sieve: Sieve,
    table: table::Storage,
    dense: dense::Buffers,
    sparse: sparse::Kept,
}

impl Scratch {
    /// An upper bound, for joins of at most this many queries.
    pub fn bytes(queries: u64) -> u64 {
        (1 << 19) + Sieve::BYTES_PER_QUERY * queries.min(tuning::MAX_CHUNK as u64)
    }
}

/// One join. Running it adds its hits to `cells`, and gives its steps: the tests of one query
/// against one block.
pub(super) struct Join<'a> {
    /// Sorted by label.
    pub queries: &'a [Placement],
    pub query_shape: &'a Shape,
    pub query_diagonals: &'a Diagonals,
    pub patterns: &'a Patterns,
    /// The column sets that the lists leave out. Their cells are copied from their twins at the end.
    pub twins: Option<&'a Twins>,
    pub cells: &'a mut Cells,
    pub scratch: &'a mut Scratch,
    pub watch: &'a Watch<'a>,
}

impl OnBackend for Join<'_> {
    type Output = Result<u64, Stopped>;

    fn run<B: Backend>(self, backend: B) -> Self::Output {
        match self.query_diagonals.pairs() {
            1 => self.with_lookups::<B, 1>(backend),
            2 => self.with_lookups::<B, 2>(backend),
            3 => self.with_lookups::<B, 3>(backend),
            4 => self.with_lookups::<B, 4>(backend),
            5 => self.with_lookups::<B, 5>(backend),
            // A sub-board has at most twelve queens.
            _ => self.with_lookups::<B, 6>(backend),
        }
    }
}

impl Join<'_> {
    fn with_lookups<B: Slabs, const PAIRS: usize>(mut self, backend: B) -> Result<u64, Stopped> {
        let chunks = self.queries.len().div_ceil(tuning::chunk(self.patterns.survival));
        let divided = self.patterns.groups.len() > 1;
        let mut steps = 0;
        let length = self.queries.len().div_ceil(chunks.max(1)).max(1);
        for (index, chunk) in self.queries.chunks(length).enumerate() {
            self.watch.report(index as f64 / chunks as f64);
            self.scratch.sieve.start(chunk, divided.then_some(self.query_diagonals));
            for group in &self.patterns.groups {
                self.watch.stop.check()?;
                let left = self.scratch.sieve.enter(backend, group);
                if left == 0 || group.blocks.is_empty() {
                    continue;
                }
                steps += (left * group.blocks.len()) as u64;
                let squares =
                    Squares::new(backend, self.query_shape, self.query_diagonals, group.shared);
                let mut blocks = &group.blocks[..];
                while B::TWO_SLABS
                    && let Some((two, rest)) = blocks.split_first_chunk()
                {
                    self.pass::<B, PAIRS, 2>(backend, group.depth, &squares, two);
                    blocks = rest;
                }
                for block in blocks {
                    let one = std::array::from_ref(block);
                    self.pass::<B, PAIRS, 1>(backend, group.depth, &squares, one);
                }
            }
        }
        if let Some(twins) = self.twins {
            self.cells.add_twins(backend, twins);
        }
        Ok(steps)
    }

    /// Tests the queries against `WIDTH` blocks at once: those that the sieve has left at the
    /// group's `depth`.
    fn pass<B: Slabs, const PAIRS: usize, const WIDTH: usize>(
        &mut self,
        backend: B,
        depth: usize,
        squares: &Squares,
        blocks: &[Block; WIDTH],
    ) {
        let Scratch { sieve, table, dense, sparse } = self.scratch;
        let table = Table::<B, PAIRS, WIDTH>::fill(backend, table, squares, blocks);
        let queries = sieve.left(depth);
        match self.patterns.density {
            Density::Dense => dense::count_hits(table, blocks, queries, self.cells, dense, sparse),
            Density::Sparse => sparse::count_hits(table, blocks, queries, self.cells, sparse),
        }
    }
}
