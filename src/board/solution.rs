//! A board that is known to be right, in a form small enough for millions of queens.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Index;
use std::sync::OnceLock;

use super::{Board, Error, MAX_SIZE, Square, check};

/// n queens on an n x n board, no two of which attack each other.
///
/// It comes from [`Solve`](super::Solve) or [`Solutions`](super::Solutions).
///
/// ```
/// use nq_par::board::{Board, Constraints, Solve};
///
/// let solution = Solve::new(&Constraints::new(4)?).run()?.unwrap();
/// assert_eq!(solution[0], 1);
/// assert_eq!(solution.to_string(), "2 4 1 3");
/// assert_eq!(Board::from(solution), Board::from_columns([1, 3, 0, 2])?);
/// # Ok::<(), nq_par::board::Error>(())
/// ```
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
        (0..self.n).map(|row| Square::new(row, self.column(row)))
    }

    #[inline]
    fn column(&self, row: usize) -> usize {
        match &self.columns {
            Columns::Stored(columns) => columns[row] as usize,
            Columns::Computed(column) => column(self.n, row),
        }
    }
}

impl PartialEq for Solution {
    fn eq(&self, other: &Solution) -> bool {
        self.columns().eq(other.columns())
    }
}

impl Eq for Solution {}

impl Hash for Solution {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.n.hash(state);
        self.columns().for_each(|column| column.hash(state));
    }
}

/// Each row's column, from 1, as in [`Format::Columns`](super::Format::Columns).
impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.queens().try_for_each(|queen| {
            let space = if queen.row() == 0 { "" } else { " " };
            write!(f, "{space}{}", queen.column() + 1)
        })
    }
}

/// The column of a row's queen, both from 0. Panics if the row is off the board.
impl Index<usize> for Solution {
    type Output = usize;

    fn index(&self, row: usize) -> &usize {
        assert!(row < self.n, "row {row} is off a board of {} rows", self.n);
        // A solution holds no `usize` to lend, so all solutions lend from one table of the numbers,
        // which is filled a page at a time.
        const PAGE: usize = 1 << 14;
        static PAGES: [OnceLock<Vec<usize>>; MAX_SIZE.div_ceil(PAGE)] =
            [const { OnceLock::new() }; MAX_SIZE.div_ceil(PAGE)];
        let column = self.column(row);
        let (page, place) = (column / PAGE, column % PAGE);
        &PAGES[page].get_or_init(|| (page * PAGE..(page + 1) * PAGE).collect())[place]
    }
}

impl From<Solution> for Board {
    fn from(solution: Solution) -> Board {
        Board::from(&solution)
    }
}

impl From<&Solution> for Board {
    fn from(solution: &Solution) -> Board {
        Board { n: solution.n, queens: solution.queens().collect() }
    }
}
