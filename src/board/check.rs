//! Whether queens make a solution, in linear time, and what is wrong if they do not.
//!
//! It shares no code with any search, so it can vouch for what they find.

use std::fmt;

use super::{BitSet, Square};
use crate::job::Rules;

/// Two queens that share a row, a column or a diagonal, or that are a leap apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attack {
    n: usize,
    queens: [Square; 2],
    is_a_leap: bool,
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
            _ if self.is_a_leap => {
                let [first, second] = self.queens.map(describe);
                return write!(f, "the queens on {first} and {second} are a leap apart");
            }
            _ if first.is_in_line_with(second) => "diagonal",
            _ => "diagonal that wraps around the board",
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
            return Some(Fault::Attack(Attack { n, queens: [attacker, queen], is_a_leap: false }));
        }
    }
    (0..n).find(|&row| !taken.contains(row)).map(Fault::EmptyRow)
}

/// The attacks that `rules` add to those of chess. Of several queens in a row, which attack each
/// other anyway, a leap finds only the last.
pub(super) fn further_attacks(
    n: usize,
    queens: &[Square],
    rules: Rules,
) -> impl Iterator<Item = Attack> {
    let wrapped = move |queen: Square| [queen.falling(n) % n, n + queen.rising() % n];
    let mut taken = BitSet::new(if rules.torus { 2 * n } else { 0 });
    let on_torus = if rules.torus { queens } else { &[] };
    let lines = on_torus.iter().flat_map(move |&queen| wrapped(queen).map(|line| (line, queen)));
    let around =
        lines.filter(move |&(line, _)| !taken.insert(line)).filter_map(move |(line, queen)| {
            let attacker = *queens.iter().find(|&&other| wrapped(other).contains(&line))?;
            Some(Attack { n, queens: [attacker, queen], is_a_leap: false })
        });

    let leaps = rules.leaper.into_iter().flat_map(move |leaper| {
        let mut columns = vec![u32::MAX; n];
        queens.iter().for_each(|queen| columns[queen.row()] = queen.column() as u32);
        let line_at = move |line: usize, by: i64| {
            let line = line as i64 + by;
            usize::try_from(if rules.torus { line.rem_euclid(n as i64) } else { line }).ok()
        };
        let [a, b] = leaper.lengths().map(i64::from);
        // Each leap upwards is the reverse of one of these.
        let leaps = queens
            .iter()
            .flat_map(move |&queen| [(a, b), (a, -b), (b, a), (b, -a)].map(|leap| (queen, leap)));
        leaps.filter_map(move |(queen, (down, across))| {
            let (row, column) = (line_at(queen.row(), down)?, line_at(queen.column(), across)?);
            let target = Square::new(row, column);
            let is_hit = column < n && *columns.get(row)? as usize == column && target != queen;
            is_hit.then_some(Attack { n, queens: [queen, target], is_a_leap: true })
        })
    });
    around.chain(leaps)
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
