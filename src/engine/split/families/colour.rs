//! The two sides of one colour, and the diagonals through their squares.
//!
//! Rows and columns are numbered within their side. A colour has at most 32 diagonals in each
//! direction, so those that some queens have taken fit one u64.

use crate::bits::low_bits;
use crate::engine::split::plan::sets::halves;
use crate::engine::split::plan::sizes::Sizes;
use crate::engine::split::plan::split_2::outside_in;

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

    /// The lines that it has of `width`, given those of the even colour.
    pub fn own_lines(self, set: u32, width: usize) -> u32 {
        if self.parity == 0 { set } else { set ^ low_bits(width) }
    }

    /// How many sets of odd columns a stem can take.
    pub fn buckets(self) -> usize {
        choose(self.columns(1), self.queens[1].saturating_sub(2))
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
        // Odd rows begin further from their edge than they end.
        let (width, is_odd) = (self.rows(side), self.board_row(side, 0) == 1);
        let order = outside_in(width).map(move |row| if is_odd { width - 1 - row } else { row });
        order.rev().filter(move |row| rows >> row & 1 == 1)
    }
}

pub(super) fn choose(from: usize, chosen: usize) -> usize {
    (0..chosen).fold(1, |ways, i| ways * (from - i) / (i + 1))
}
