//! A board that is known to be right, in a form small enough for millions of queens.

use super::{Board, Error, Square, check};

/// n queens on an n x n board, no two of which attack each other.
///
/// It comes from [`Solve`](super::Solve) or [`Solutions`](super::Solutions).
#[derive(Clone, Debug)]
pub struct Solution {
    n: usize,
    columns: Columns,
}

#[derive(Clone, Debug)]
enum Columns {
    Stored(Vec<u32>),
    /// A function of n and the row, which takes no memory.
    Computed(fn(usize, usize) -> usize),
}

impl Solution {
    pub(crate) fn stored(columns: Vec<u32>) -> Solution {
        Solution { n: columns.len(), columns: Columns::Stored(columns) }
    }

    pub(crate) fn computed(n: usize, column: fn(usize, usize) -> usize) -> Solution {
        Solution { n, columns: Columns::Computed(column) }
    }

    pub(crate) fn checked(self) -> Result<Solution, Error> {
        let fault = check::fault(self.n, self.queens());
        fault.map_or(Ok(self), |fault| Err(Error::FailedCheck(fault)))
    }

    /// The number of rows, and of columns.
    pub fn n(&self) -> usize {
        self.n
    }

    /// The column of each row's queen: from 0, top row first.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.queens().map(Square::column)
    }

    /// The queens, top row first.
    pub fn queens(&self) -> impl ExactSizeIterator<Item = Square> + Clone {
        (0..self.n).map(|row| match &self.columns {
            Columns::Stored(columns) => Square::new(row, columns[row] as usize),
            Columns::Computed(column) => Square::new(row, column(self.n, row)),
        })
    }
}

impl PartialEq for Solution {
    fn eq(&self, other: &Solution) -> bool {
        self.columns().eq(other.columns())
    }
}

impl Eq for Solution {}

impl From<&Solution> for Board {
    fn from(solution: &Solution) -> Board {
        Board { n: solution.n, queens: solution.queens().collect() }
    }
}
