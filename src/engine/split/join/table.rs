//! For each two queens of a query: the patterns of a block that attack neither.

use bytemuck::cast_slice_mut;

use crate::engine::split::diagonals::{Diagonals, OUTSIDE};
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

#[derive(Clone, Copy, Default)]
struct Square {
    column: u8,
    diagonals: [u8; 2],
}

/// The squares on which the queries that reach a group can have their queens.
pub(super) struct Squares {
    of_queen: [[Square; 16]; MAX_QUEENS],
    counts: [usize; MAX_QUEENS],
}

impl Squares {
    pub fn new(shape: &Shape, diagonals: &Diagonals, taken: u64) -> Squares {
        // A queen that the queries do not have reads as column 0, and attacks nothing.
        let absent = Square { column: 0, diagonals: [OUTSIDE; 2] };
        let mut squares = Squares { of_queen: [[absent; 16]; MAX_QUEENS], counts: [1; MAX_QUEENS] };
        for (queen, row) in shape.rows().iter().enumerate() {
            let mut count = 0;
            for column in members(row.open.into()) {
                let numbers = diagonals.numbers(queen, column).map(|number| number as u8);
                squares.of_queen[queen][count] =
                    Square { column: column as u8, diagonals: numbers };
                count += usize::from(diagonals.mask(queen, column) & taken == 0);
            }
            squares.counts[queen] = count;
        }
        squares
    }

    #[inline(always)]
    fn of(&self, queen: usize) -> &[Square] {
        &self.of_queen[queen][..self.counts[queen]]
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
                let mut firsts = [[backend.splat(0); WIDTH]; 16];
                for (pair, entries) in entries.iter_mut().enumerate() {
                    for (lines, square) in firsts.iter_mut().zip(squares.of(2 * pair)) {
                        *lines = spared(backend, blocks, square);
                    }
                    for second in squares.of(2 * pair + 1) {
                        let lines = spared(backend, blocks, second);
                        let entries = &mut entries[usize::from(second.column % 16) * 16..][..16];
                        for (first_lines, first) in firsts.iter().zip(squares.of(2 * pair)) {
                            let entry = &mut entries[usize::from(first.column % 16)];
                            for w in 0..WIDTH {
                                entry[w] = backend.store(backend.and(first_lines[w], lines[w]));
                            }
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
            let entry = &self.entries[pair][usize::from((query >> (8 * pair)) as u8)];
            for w in 0..WIDTH {
                hits[w] = backend.and(hits[w], backend.load(&entry[w]));
            }
        }
        hits
    }
}

/// The patterns that do not attack a square.
#[inline(always)]
fn spared<B: Backend, const WIDTH: usize>(
    backend: B,
    blocks: &[Block; WIDTH],
    square: &Square,
) -> [B::V; WIDTH] {
    let mut lines = [backend.splat(0); WIDTH];
    for (line, block) in lines.iter_mut().zip(blocks) {
        let falling = backend.load(&block.free[usize::from(square.diagonals[0] % 64)]);
        let rising = backend.load(&block.free[usize::from(square.diagonals[1] % 64)]);
        *line = backend.and(falling, rising);
    }
    lines
}
