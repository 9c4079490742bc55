//! For each two queens of a query: the patterns of a block that attack neither.

use bytemuck::{cast_slice, cast_slice_mut};

use crate::engine::split::diagonals::Diagonals;
use crate::engine::split::list::{MAX_QUEENS, Placement, Shape, members};
use crate::engine::split::patterns::Block;
use crate::simd::lines::{Backend, Line};

/// Entries for each pair of rows, indexed by a byte of the query. The few spare ones stagger the
/// pairs, so that the gaps of a narrow board do not leave the same cache sets idle in each.
const ENTRIES: usize = 256 + 4;

pub(super) struct Storage(Vec<Line>);

impl Default for Storage {
    fn default() -> Storage {
        Storage(vec![Line::default(); MAX_QUEENS / 2 * ENTRIES * 2])
    }
}

/// For each queen, the columns in which the queries that reach a group can have it.
pub(super) struct Squares<'a> {
    columns: [u16; MAX_QUEENS],
    diagonals: &'a Diagonals,
}

impl<'a> Squares<'a> {
    pub fn new<B: Backend>(b: B, shape: &Shape, diagonals: &'a Diagonals, taken: u64) -> Self {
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
    fn spared<B: Backend, const WIDTH: usize>(
        &self,
        b: B,
        blocks: &[Block; WIDTH],
        queen: usize,
        column: usize,
    ) -> [B::V; WIDTH] {
        let [falling, rising] = self.diagonals.numbers(queen, column);
        let mut lines = [b.splat(0); WIDTH];
        for (line, block) in lines.iter_mut().zip(blocks) {
            *line = b.and(b.load(&block.free[falling]), b.load(&block.free[rising]));
        }
        lines
    }
}

#[derive(Clone, Copy)]
pub(super) struct Table<'a, B, const PAIRS: usize, const WIDTH: usize> {
    pub backend: B,
    entries: &'a [[[Line; WIDTH]; ENTRIES]; PAIRS],
}

impl<'a, B: Backend, const PAIRS: usize, const WIDTH: usize> Table<'a, B, PAIRS, WIDTH> {
    pub fn fill(
        backend: B,
        storage: &'a mut Storage,
        squares: &Squares,
        blocks: &[Block; WIDTH],
    ) -> Self {
        let entries = cast_slice_mut::<_, Line>(&mut storage.0).as_chunks_mut::<WIDTH>().0;
        let entries: &mut [[[Line; WIDTH]; ENTRIES]; PAIRS] =
            entries.as_chunks_mut().0.first_chunk_mut().expect("storage fits the largest table");
        backend.enable(
            #[inline(always)]
            || {
                for (pair, entries) in entries.iter_mut().enumerate() {
                    let [firsts, seconds] =
                        [0, 1].map(|i| u32::from(squares.columns[2 * pair + i]));
                    // The second queen's column 0 is written last, so it can hold the first's lines.
                    let (alone, entries) = entries.split_at_mut(16);
                    for first in members(firsts) {
                        let lines = squares.spared(backend, blocks, 2 * pair, first % 16);
                        for w in 0..WIDTH {
                            alone[first % 16][w] = backend.store(lines[w]);
                        }
                    }
                    for second in members(seconds & !1) {
                        let lines = squares.spared(backend, blocks, 2 * pair + 1, second % 16);
                        let entries = &mut entries[16 * (second - 1)..][..16];
                        for first in members(firsts) {
                            for w in 0..WIDTH {
                                let both =
                                    backend.and(backend.load(&alone[first % 16][w]), lines[w]);
                                entries[first % 16][w] = backend.store(both);
                            }
                        }
                    }
                    let lines = squares.spared(backend, blocks, 2 * pair + 1, 0);
                    for first in members(firsts) {
                        for w in 0..WIDTH {
                            let line = &mut alone[first % 16][w];
                            *line = backend.store(backend.and(backend.load(line), lines[w]));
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
                let line = words[entry + 8 * w..].first_chunk().expect("there are spare entries");
                hits[w] = backend.and(hits[w], backend.load_words(line));
            }
        }
        hits
    }
}
