//! Squares that are named by two coordinates, and the board that they make.
//!
//! A name means something only on a board of a known size: ranks count from the bottom, and pairs
//! count from 0 if any of them has a 0.

use super::input_format::InputFormat;
use super::list::{Extent, SMALLEST};
use super::refusal::Result;
use crate::board::{Board, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    RowAndColumn,
    RankAndFile,
}

impl Notation {
    pub fn format(self) -> InputFormat {
        match self {
            Notation::RowAndColumn => InputFormat::Pairs,
            Notation::RankAndFile => InputFormat::Algebraic,
        }
    }

    /// The square at these coordinates, which are among some that fit an n x n board.
    pub fn square(self, [first, second]: [u32; 2], extent: Extent, n: usize) -> Square {
        match self {
            Notation::RowAndColumn => Square::new(extent.index(first), extent.index(second)),
            Notation::RankAndFile => Square::new(n - first as usize, second as usize - 1),
        }
    }
}

/// The board with these queens. It has the stated size, or else the smallest that holds them.
pub fn board(
    notation: Notation,
    queens: &[[u32; 2]],
    size: Option<usize>,
    line: u64,
) -> Result<Board> {
    let extent = Extent::of(queens.as_flattened());
    let n = extent.side().max(size.unwrap_or(0));
    extent.fit(n, line)?;
    Ok(Board { n, queens: queens.iter().map(|&at| notation.square(at, extent, n)).collect() })
}

/// Why these queens may not be meant as one board of the size that they show.
pub fn other_layout(queens: &[[u32; 2]], is_bare: bool) -> Option<&'static str> {
    let (count, side) = (queens.len(), Extent::of(queens.as_flattened()).side());
    let lowest = |axis: usize| queens.iter().map(|pair| pair[axis]).min();
    if side == count + 1
        && matches!([lowest(0), lowest(1)], [Some(0), Some(1)] | [Some(1), Some(0)])
    {
        Some("one of row and column counts from 0 and the other from 1; make them alike")
    } else if side >= SMALLEST && 2 * count > 3 * side {
        Some("these may be one board with far too many queens, or several boards; part them")
    } else if is_bare && side > 100 * count {
        Some("these may be pairs or numbered boards; write (1, 2) or \"1: 2413\"")
    } else {
        None
    }
}
