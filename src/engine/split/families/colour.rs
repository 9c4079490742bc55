//! The two sides of one colour, and the diagonals through their squares.
//!
//! Rows and columns are numbered within their side. A colour has at most 32 diagonals in each
//! direction, so those that some queens have taken fit one u64, which is called a *node*.

use crate::bits::low_bits;
use crate::engine::split::plan::sets::halves;
use crate::engine::split::plan::sizes::Sizes;
use crate::engine::split::plan::split_2::outside_in;

/// Which of two ways to the same result a count takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Way {
    Usual,
    /// For a double check. It chooses other families, and so makes other nodes in another order.
    /// It also turns the board upside down, so that each diagonal has another bit.
    Other,
}

/// Every second row of the board, or every second column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Lines {
    pub count: usize,
    /// Where the first one lies on the board: 0 or 1.
    pub first: usize,
}

impl Lines {
    pub fn all(self) -> u32 {
        low_bits(self.count)
    }

    pub fn on_board(self, line: usize) -> usize {
        2 * line + self.first
    }
}

/// The squares of one colour on the even columns, which are its X side, or on the odd ones, which
/// are its Y side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Side {
    pub rows: Lines,
    pub columns: Lines,
    pub queens: usize,
    way: Way,
}

impl Side {
    /// Where a row lies on a board of 32 rows, which the other way turns upside down.
    pub fn height(self, row: usize) -> usize {
        match self.way {
            Way::Usual => self.rows.on_board(row),
            Way::Other => 31 - self.rows.on_board(row),
        }
    }

    /// The falling and the rising diagonal through a row's first square. Both grow by one with each
    /// column.
    pub fn diagonals(self, row: usize) -> [u32; 2] {
        let (height, column) = (self.height(row), self.columns.first);
        [(column + 31 - height) as u32 / 2, (column + height) as u32 / 2]
    }

    /// The node of a single queen: its falling diagonal in the low half, and its rising one in the
    /// high half.
    pub fn queen(self, row: usize, column: usize) -> u64 {
        let [falling, rising] = self.diagonals(row);
        (1 << falling | 1 << (32 + rising)) << column
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Colour {
    pub n: usize,
    /// 0 for even squares, and 1 for odd ones.
    pub parity: usize,
    pub way: Way,
    pub x_side: Side,
    pub y_side: Side,
}

impl Colour {
    pub fn new(sizes: Sizes, parity: usize, way: Way) -> Colour {
        let lines = |first: usize| Lines { count: halves(sizes.n)[first], first };
        let side = |first_column: usize| Side {
            rows: lines(first_column ^ parity),
            columns: lines(first_column),
            queens: sizes.queens(parity)[first_column],
            way,
        };
        Colour { n: sizes.n, parity, way, x_side: side(0), y_side: side(1) }
    }

    /// A plan names the lines of the even colour. The odd colour has the others.
    pub fn own(self, set: u32, lines: Lines) -> u32 {
        if self.parity == 0 { set } else { set ^ lines.all() }
    }

    pub fn queens(self) -> usize {
        self.x_side.queens + self.y_side.queens
    }

    /// A stem has all the queens of the Y side but two.
    pub fn stem_queens(self) -> usize {
        self.y_side.queens.saturating_sub(2)
    }

    /// How many sets of columns the queens of a stem can take.
    pub fn buckets(self) -> usize {
        choose(self.y_side.columns.count, self.stem_queens())
    }

    /// These lines, by their distance from the board's centre. Central lines have the fewest open
    /// squares, so a search that takes them first stays narrow.
    pub fn central_first(self, set: u32, lines: Lines) -> impl DoubleEndedIterator<Item = usize> {
        let is_in_set = move |&line: &usize| line % 2 == lines.first && set >> (line / 2) & 1 == 1;
        outside_in(self.n).rev().filter(is_in_set).map(|line| line / 2)
    }
}

pub(super) fn choose(from: usize, chosen: usize) -> usize {
    (0..chosen).fold(1, |ways, i| ways * (from - i) / (i + 1))
}
