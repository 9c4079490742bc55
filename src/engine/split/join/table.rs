//! For each two queens of a query: the patterns of a block that attack neither.
//!
//! One byte of a query holds the columns of two queens, so it serves as the index of their entry.
//! The AND of one entry for each byte leaves the patterns that attack none of the query's queens.

use bytemuck::{cast_slice, cast_slice_mut};

use super::diagonals::Diagonals;
use super::patterns::Block;
use super::placement::{MAX_QUEENS, Placement};
use super::shape::Shape;
use crate::bits::members;
use crate::simd::slabs::{Slab, Slabs};

/// Entries for each pair of rows, indexed by a byte of the query. The few spare ones stagger the
/// pairs, so that the gaps of a narrow board do not leave the same cache sets idle in each.
const ENTRIES: usize = 256 + 4;

pub(super) struct Storage(Vec<Slab>);

impl Default for Storage {
    fn default() -> Storage {
        Storage(vec![Slab::default(); MAX_QUEENS / 2 * ENTRIES * 2])
    }
}

/// For each queen, the columns in which the queries that reach a group can have it.
pub(super) struct Squares<'a> {
    columns: [u16; MAX_QUEENS],
    diagonals: &'a Diagonals,
}

impl<'a> Squares<'a> {
    pub fn new<B: Slabs>(b: B, shape: &Shape, diagonals: &'a Diagonals, taken: u64) -> Self {
        // A queen that the queries do not have reads as column 0, and attacks nothing.
        let mut columns = [1; MAX_QUEENS];
        b.enable(
            #[inline(always)]
            || {
                for (queen, row) in shape.rows().iter().enumerate() {
                    let mut attacked = [0; 2];
                    for (attacked, masks) in attacked.iter_mut().zip(diagonals.masks(queen)) {
                        *attacked = b.nonzero_words(b.and(b.load(masks), b.splat(taken)));
                    }
                    columns[queen] = row.open & !u16::from_le_bytes(attacked);
                }
            },
        );
        Squares { columns, diagonals }
    }

    /// The patterns that do not attack a square.
    #[inline(always)]
    fn spared<B: Slabs, const WIDTH: usize>(
        &self,
        b: B,
        blocks: &[Block; WIDTH],
        queen: usize,
        column: usize,
    ) -> [B::V; WIDTH] {
        let [falling, rising] = self.diagonals.numbers(queen, column);
        let mut slabs = [b.splat(0); WIDTH];
        for (slab, block) in slabs.iter_mut().zip(blocks) {
            *slab = b.and(b.load(&block.free[falling]), b.load(&block.free[rising]));
        }
        slabs
    }
}

/// The table of `WIDTH` blocks side by side, for queries of `PAIRS` bytes.
#[derive(Clone, Copy)]
pub(super) struct Table<'a, B, const PAIRS: usize, const WIDTH: usize> {
    pub backend: B,
    entries: &'a [[[Slab; WIDTH]; ENTRIES]; PAIRS],
}

impl<'a, B: Slabs, const PAIRS: usize, const WIDTH: usize> Table<'a, B, PAIRS, WIDTH> {
    pub fn fill(
        backend: B,
        storage: &'a mut Storage,
        squares: &Squares,
        blocks: &[Block; WIDTH],
    ) -> Self {
        let entries = cast_slice_mut::<_, Slab>(&mut storage.0).as_chunks_mut::<WIDTH>().0;
        let entries: &mut [[[Slab; WIDTH]; ENTRIES]; PAIRS] =
            entries.as_chunks_mut().0.first_chunk_mut().expect("storage fits the largest table");
        backend.enable(
            #[inline(always)]
            || {
                for (pair, entries) in entries.iter_mut().enumerate() {
                    let [firsts, seconds] =
                        [0, 1].map(|i| u32::from(squares.columns[2 * pair + i]));
                    // An entry's index is 16 * second + first. The 16 entries with second = 0 hold
                    // the first queen's slabs alone for now, and get the second queen's last.
                    let (alone, entries) = entries.split_at_mut(16);
                    for first in members(firsts) {
                        let slabs = squares.spared(backend, blocks, 2 * pair, first % 16);
                        for w in 0..WIDTH {
                            alone[first % 16][w] = backend.store(slabs[w]);
                        }
                    }
                    for second in members(seconds & !1) {
                        let slabs = squares.spared(backend, blocks, 2 * pair + 1, second % 16);
                        let entries = &mut entries[16 * (second - 1)..][..16];
                        for first in members(firsts) {
                            for w in 0..WIDTH {
                                let both =
                                    backend.and(backend.load(&alone[first % 16][w]), slabs[w]);
                                entries[first % 16][w] = backend.store(both);
                            }
                        }
                    }
                    let slabs = squares.spared(backend, blocks, 2 * pair + 1, 0);
                    for first in members(firsts) {
                        for w in 0..WIDTH {
                            let slab = &mut alone[first % 16][w];
                            *slab = backend.store(backend.and(backend.load(slab), slabs[w]));
                        }
                    }
                }
            },
        );
        Table { backend, entries }
    }

    /// The patterns that share no diagonal with `query`.
    #[inline(always)]
    pub fn hits(self, query: Placement) -> [B::V; WIDTH] {
        let backend = self.backend;
        let mut hits = [backend.splat(u64::MAX); WIDTH];
        for pair in 0..PAIRS {
            let words: &[u64] = cast_slice(self.entries[pair].as_flattened());
            let entry = backend.byte_times::<WIDTH>(query, pair);
            for w in 0..WIDTH {
                let slab = words[entry + 8 * w..].first_chunk().expect("there are spare entries");
                hits[w] = backend.and(hits[w], backend.load_words(slab));
            }
        }
        hits
    }
}
