//! The two sides of one colour, and the diagonals through their squares.
//!
//! Rows and columns are numbered within their side. A colour has at most 32 diagonals in each
//! direction, so those that some queens have taken fit one u64.

use crate::bits::members;
use crate::engine::split::plan::sets::halves;
use crate::engine::split::plan::sizes::Sizes;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Colour {
    pub n: usize,
    /// 0 for even squares.
    pub parity: usize,
    /// On the X side, and on the Y side.
    pub queens: [usize; 2],
}

impl Colour {
    pub fn new(sizes: Sizes, parity: usize) -> Colour {
        Colour { n: sizes.n, parity, queens: sizes.queens(parity) }
    }

    pub fn rows(self, side: usize) -> usize {
        halves(self.n)[side ^ self.parity]
    }

    pub fn columns(self, side: usize) -> usize {
        halves(self.n)[side]
    }

    pub fn board_row(self, side: usize, row: usize) -> usize {
        2 * row + (side ^ self.parity)
    }

    /// The falling and the rising diagonal through a row's first square. Both grow by one with each
    /// column. With each row the first falls by one, and the second grows.
    pub fn diagonals(self, side: usize, row: usize) -> [u32; 2] {
        let row = self.board_row(side, row);
        [(side + 31 - row) as u32 / 2, (side + row) as u32 / 2]
    }

    /// Central rows come first. They have the fewest open squares, which keeps a search narrow.
    pub fn central_first(self, side: usize, rows: u32) -> impl DoubleEndedIterator<Item = usize> {
        let mut rows: Vec<usize> = members(rows).collect();
        rows.sort_by_key(|&row| (2 * self.board_row(side, row) + 1).abs_diff(self.n));
        rows.into_iter()
    }
}
