//! The diagonals that a placement uses, as one word: a bit for each falling diagonal in the lower
//! half, and for each rising one in the upper. Two placements fit together if their words share no
//! bit.
//!
//! Positions are in board rows and columns from the top left square of the patterns' shape, so that
//! the patterns' words do not depend on where that lies. Patterns then stand at even positions, and
//! queries, which lie between them, at odd ones.

use super::placement::{MAX_QUEENS, Placement};
use super::shape::Shape;
use crate::simd::slabs::Slab;

/// Stands for every diagonal that misses the patterns' sub-board. No pattern uses it.
const OUTSIDE: u8 = 31;

/// The falling and the rising diagonal through a square.
fn through(row: i32, column: i32) -> [u8; 2] {
    let numbered = |number: i32, first: i32| match number {
        0..31 => (first + number) as u8,
        _ => OUTSIDE,
    };
    [numbered((column - row) / 2 + 15, 0), numbered((column + row) / 2, 32)]
}

/// Where the columns of the queries lie between those of the patterns.
#[derive(Clone, Copy)]
pub(super) enum QueryColumns {
    /// The first is just left of the patterns' first.
    StartLeft,
    /// The first is just right of it, as on the mirror image of a board of even size.
    StartRight,
    /// The two count their `width` columns from opposite edges.
    Opposite { width: usize },
}

/// The diagonals of each square that the queens of some placements can take.
pub(super) struct Diagonals {
    queens: usize,
    /// By queen and column: the numbers of the falling and the rising diagonal.
    of_square: [[[u8; 2]; 16]; MAX_QUEENS],
    /// The same, as a word for each square.
    masks: [[Slab; 2]; MAX_QUEENS],
    /// For each byte of a placement, that is for two queens.
    of_pair: Vec<[[u64; 16]; 16]>,
}

impl Diagonals {
    pub fn of_patterns(shape: &Shape) -> Diagonals {
        Diagonals::new(shape.rows().iter().map(|row| 2 * i32::from(row.offset)), 0, 2)
    }

    /// `rows` has the position of each queen's row.
    pub fn of_queries(rows: &[i8], columns: QueryColumns) -> Diagonals {
        let (first_column, step) = match columns {
            QueryColumns::StartLeft => (-1, 2),
            QueryColumns::StartRight => (1, 2),
            QueryColumns::Opposite { width } => (2 * width as i32 - 1, -2),
        };
        Diagonals::new(rows.iter().map(|&row| i32::from(row)), first_column, step)
    }

    fn new(rows: impl ExactSizeIterator<Item = i32>, first_column: i32, step: i32) -> Diagonals {
        let queens = rows.len();
        let mut of_square = [[[OUTSIDE; 2]; 16]; MAX_QUEENS];
        for (squares, row) in of_square.iter_mut().zip(rows) {
            *squares =
                std::array::from_fn(|column| through(row, first_column + step * column as i32));
        }
        let mask = |[falling, rising]: [u8; 2]| (1u64 << falling | 1 << rising) & !(1 << OUTSIDE);
        let masks = of_square.map(|squares| squares.map(mask));
        let mut of_pair = vec![[[0; 16]; 16]; queens.div_ceil(2).max(1)];
        for (of_pair, two) in of_pair.iter_mut().zip(masks.chunks_exact(2)) {
            for (both, second) in of_pair.iter_mut().zip(two[1]) {
                *both = two[0].map(|first| first | second);
            }
        }
        Diagonals { queens, of_square, masks: bytemuck::cast(masks), of_pair }
    }

    pub fn queens(&self) -> usize {
        self.queens
    }

    /// How many bytes of a placement hold columns; at least one.
    pub fn pairs(&self) -> usize {
        self.of_pair.len()
    }

    #[inline(always)]
    pub fn numbers(&self, queen: usize, column: usize) -> [usize; 2] {
        self.of_square[queen][column].map(|number| usize::from(number % 64))
    }

    /// A word for each column.
    #[inline(always)]
    pub fn masks(&self, queen: usize) -> &[Slab; 2] {
        &self.masks[queen]
    }

    pub fn mask(&self, queen: usize, column: usize) -> u64 {
        self.masks[queen][column / 8].0[column % 8]
    }

    /// Writes the diagonals of each placement.
    pub fn of_each(&self, placements: &[Placement], masks: &mut [u64]) {
        fn fill<const PAIRS: usize>(of_pair: &[[u64; 256]], placements: &[u64], masks: &mut [u64]) {
            let of_pair = &of_pair[..PAIRS];
            for (mask, placement) in masks.iter_mut().zip(placements) {
                let bytes = placement.to_le_bytes();
                *mask = (0..PAIRS).fold(0, |mask, i| mask | of_pair[i][usize::from(bytes[i])]);
            }
        }
        let by_pairs = [fill::<1>, fill::<2>, fill::<3>, fill::<4>, fill::<5>, fill::<6>];
        by_pairs[self.pairs() - 1](bytemuck::cast_slice(&self.of_pair), placements, masks);
    }
}
