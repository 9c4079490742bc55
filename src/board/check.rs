//! Whether queens make a solution, in linear time, and what is wrong if they do not.
//!
//! It shares no code with any search, so it can vouch for what they find.

use std::fmt;

use super::{BitSet, Square};

/// Two queens that share a row, a column or a diagonal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attack {
    n: usize,
    queens: [Square; 2],
}

impl Attack {
    /// Where the two stand.
    pub fn queens(&self) -> [Square; 2] {
        self.queens
    }
}

impl fmt::Display for Attack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, second] = self.queens;
        let describe = |queen: Square| {
            let (row, column) = (queen.row() + 1, queen.column() + 1);
            format!("{} (row {row}, column {column})", queen.name(self.n))
        };
        let line = match (first.row() == second.row(), first.column() == second.column()) {
            (true, true) => return write!(f, "two queens stand on {}", describe(first)),
            (true, false) => "row",
            (false, true) => "column",
            (false, false) => "diagonal",
        };
        write!(f, "the queens on {} and {} share a {line}", describe(first), describe(second))
    }
}

/// Why a board is not a solution. Its message counts rows and columns from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// Two queens attack each other.
    Attack(Attack),
    /// This row, from 0, has no queen.
    EmptyRow(usize),
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Fault::Attack(attack) => attack.fmt(f),
            Fault::EmptyRow(row) => write!(f, "row {} has no queen", row.saturating_add(1)),
        }
    }
}

/// The row, the column and the two diagonals of a square, each with a number below 6n that no
/// other line has.
pub(super) fn lines_through(square: Square, n: usize) -> [usize; 4] {
    [square.row(), n + square.column(), 2 * n + square.falling(n), 4 * n + square.rising()]
}

/// The first attack among queens on an n x n board, or else the first empty row.
pub(super) fn fault(n: usize, queens: impl Iterator<Item = Square> + Clone) -> Option<Fault> {
    let mut taken = BitSet::new(6 * n);
    for queen in queens.clone() {
        if !lines_through(queen, n).into_iter().all(|line| taken.insert(line)) {
            // The search ends at an earlier queen, the one that took the line.
            let attacker = queens.clone().find(|other| other.is_in_line_with(queen))?;
            return Some(Fault::Attack(Attack { n, queens: [attacker, queen] }));
        }
    }
    (0..n).find(|&row| !taken.contains(row)).map(Fault::EmptyRow)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn message(n: usize, queens: &[(usize, usize)]) -> Option<String> {
        let queens = queens.iter().map(|&(row, column)| Square::new(row, column));
        fault(n, queens).map(|fault| fault.to_string())
    }

    #[test]
    fn exactly_two_of_the_256_boards_of_four_rows_pass() {
        let passing: Vec<[usize; 4]> = (0..256)
            .map(|code| [code >> 6, code >> 4 & 3, code >> 2 & 3, code & 3])
            .filter(|columns| fault(4, (0..4).map(|row| Square::new(row, columns[row]))).is_none())
            .collect();
        assert_eq!(passing, [[1, 3, 0, 2], [2, 0, 3, 1]]);
    }

    #[test]
    fn each_fault_is_named() {
        let says = |queens: &[_], words| assert!(message(4, queens).unwrap().contains(words));
        says(&[(0, 0), (1, 1)], "a4 (row 1, column 1) and b3 (row 2, column 2) share a diagonal");
        says(&[(1, 0), (0, 3), (3, 3)], "d4 (row 1, column 4) and d1 (row 4, column 4) share a c");
        says(&[(0, 3), (3, 0)], "share a diagonal");
        says(&[(2, 0), (2, 3)], "share a row");
        says(&[(2, 0), (2, 0)], "two queens stand on a2");
        says(&[(0, 1), (1, 3), (3, 2)], "row 3 has no queen");
        assert_eq!(message(0, &[]), None);
    }
}
