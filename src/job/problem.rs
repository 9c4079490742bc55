//! What is counted: a board, and the squares on which a queen may stand.
//!
//! Given queens, blocked squares and a row set all come down to closing squares.

use crate::bits::low_bits;
use crate::limits::MAX_N;

/// An n x n board with some squares closed. Rows and columns count from 0, top left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Problem {
    open: Vec<u32>,
}

impl Problem {
    /// The board with every square open.
    pub fn whole(n: usize) -> Problem {
        Problem::with_open(vec![u32::MAX; n])
    }

    /// Bit c of `open[r]` says that a queen may stand in row r, column c.
    pub fn with_open(mut open: Vec<u32>) -> Problem {
        assert!(open.len() <= MAX_N);
        let all = low_bits(open.len());
        open.iter_mut().for_each(|row| *row &= all);
        Problem { open }
    }

    /// Keeps the solutions whose queens on even squares stand in exactly the rows of `row_set`.
    pub fn within_row_set(mut self, row_set: u32) -> Problem {
        for (row, open) in self.open.iter_mut().enumerate() {
            let even_squares = 0x5555_5555 << (row % 2);
            *open &= if row_set >> row & 1 == 1 { even_squares } else { !even_squares };
        }
        self
    }

    pub fn n(&self) -> usize {
        self.open.len()
    }

    /// The open columns of each row.
    pub fn open(&self) -> &[u32] {
        &self.open
    }

    pub fn has_closed_squares(&self) -> bool {
        self.open.iter().any(|&row| row != low_bits(self.n()))
    }
}
