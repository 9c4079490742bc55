//! Queens standing anywhere: what is read from a file, before anyone knows whether it is right.

use super::{Error, Fault, MAX_SIZE, Square, check, within_limit};
use crate::job::Rules;

/// Any number of queens on an n x n board. Their order does not matter to equality.
///
/// ```
/// use nq_par::board::{Board, Fault, Square};
///
/// assert_eq!(Board::from_columns([1, 3, 0, 2])?.fault(), None);
///
/// let unfinished = Board::new(4, [Square::new(0, 1)])?;
/// assert_eq!(unfinished.fault(), Some(Fault::EmptyRow(1)));
/// # Ok::<(), nq_par::board::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Board {
    pub(super) n: usize,
    pub(super) queens: Vec<Square>,
}

impl Board {
    /// An n x n board with these queens.
    ///
    /// # Errors
    /// If a queen is off the board, or n is above [`MAX_SIZE`].
    pub fn new(n: usize, queens: impl IntoIterator<Item = Square>) -> Result<Board, Error> {
        within_limit("a board", n, MAX_SIZE)?;
        let queens = queens.into_iter().map(|queen| queen.on_board(n)).collect::<Result<_, _>>()?;
        Ok(Board { n, queens })
    }

    /// The board with one queen in each row, in these columns: from 0, top row first.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn from_columns(columns: impl IntoIterator<Item = usize>) -> Result<Board, Error> {
        let queens: Vec<Square> =
            columns.into_iter().enumerate().map(|(row, column)| Square::new(row, column)).collect();
        Board::new(queens.len(), queens)
    }

    /// The number of rows, and of columns.
    pub fn n(&self) -> usize {
        self.n
    }

    /// The queens, in the order in which they were given.
    pub fn queens(&self) -> &[Square] {
        &self.queens
    }

    /// The column of each row's queen, from 0, if every row has exactly one.
    pub fn columns(&self) -> Option<Vec<usize>> {
        if self.queens.len() != self.n {
            return None;
        }
        let mut columns = vec![usize::MAX; self.n];
        for queen in &self.queens {
            columns[queen.row()] = queen.column();
        }
        (!columns.contains(&usize::MAX)).then_some(columns)
    }

    /// Why this is not a solution, or `None` if it is one. Takes linear time.
    pub fn fault(&self) -> Option<Fault> {
        check::fault(self.n, self.queens.iter().copied())
    }

    /// The same, for queens that attack by these rules.
    pub fn fault_under(&self, rules: Rules) -> Option<Fault> {
        let fault = self.fault();
        if fault.is_some() || rules.is_ordinary() {
            return fault;
        }
        check::further_attacks(self.n, &self.queens, rules).next().map(Fault::Attack)
    }
}

impl PartialEq for Board {
    fn eq(&self, other: &Board) -> bool {
        let sorted = |board: &Board| {
            let mut queens = board.queens.clone();
            queens.sort_unstable();
            queens
        };
        self.n == other.n && (self.queens == other.queens || sorted(self) == sorted(other))
    }
}

impl Eq for Board {}
