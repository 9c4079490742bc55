//! What is left of a board once the rows and columns of its given queens are taken out.
//!
//! The exact search keeps a row in a `u64`. What is left fits one whenever at most 64 rows are to
//! be filled, however large the board, but its diagonals are no longer shifts.

use super::diagonals::Diagonals;
use super::exact::Geometry;
use crate::board::{BitSet, Constraints, Square};

pub(super) struct Remainder<'a> {
    constraints: &'a Constraints,
    /// The rows and the columns of the board that have no given queen, in order.
    rows: Vec<usize>,
    columns: Vec<usize>,
    /// For each square of the remainder, the columns that a queen there attacks in each row.
    attacks: Vec<u64>,
}

impl<'a> Remainder<'a> {
    /// No two given queens may attack each other, and they must leave at most 64 rows.
    pub fn of(constraints: &'a Constraints) -> Remainder<'a> {
        let rows: Vec<usize> = free_lines(constraints, Square::row).collect();
        let columns: Vec<usize> = free_lines(constraints, Square::column).collect();
        let bit = |column| columns.binary_search(&column).map_or(0, |index| 1u64 << index);
        let mut attacks = Vec::with_capacity(rows.len().pow(3));
        for &row in &rows {
            for &column in &columns {
                attacks.extend(rows.iter().map(|&other| {
                    let distance = row.abs_diff(other);
                    bit(column)
                        | bit(column + distance)
                        | column.checked_sub(distance).map_or(0, bit)
                }));
            }
        }
        Remainder { constraints, rows, columns, attacks }
    }

    /// For each row, a bit for each column that is neither blocked nor attacked.
    pub fn open_rows(&self) -> Vec<u64> {
        let given = Diagonals::new(self.constraints.n(), self.constraints.queens());
        let is_open =
            |square| given.occupied_through(square) == 0 && !self.constraints.is_blocked(square);
        let open_columns = |&row| {
            let squares = self.columns.iter().map(|&column| Square::new(row, column));
            squares.rev().fold(0, |open, square| open << 1 | u64::from(is_open(square)))
        };
        self.rows.iter().map(open_columns).collect()
    }

    /// The columns of the whole board, from those of the remainder.
    pub fn put_back(&self, found: &[u32]) -> Vec<u32> {
        let place = |(&row, &column)| Square::new(row, self.columns[column as usize]);
        with_given(self.constraints, self.rows.iter().zip(found).map(place))
    }
}

impl Geometry for Remainder<'_> {
    #[inline]
    fn attacked(&self, queen: Square, row: usize) -> u64 {
        let side = self.rows.len();
        self.attacks[(queen.row() * side + queen.column()) * side + row]
    }
}

/// The rows, or the columns, that have no given queen.
pub(super) fn free_lines(
    constraints: &Constraints,
    line: fn(Square) -> usize,
) -> impl Iterator<Item = usize> {
    let mut taken = BitSet::new(constraints.n());
    constraints.queens().iter().for_each(|&queen| _ = taken.insert(line(queen)));
    (0..constraints.n()).filter(move |&index| !taken.contains(index))
}

/// Each row's column, from the given queens and those that were found.
pub(super) fn with_given(
    constraints: &Constraints,
    found: impl Iterator<Item = Square>,
) -> Vec<u32> {
    let mut columns = vec![0; constraints.n()];
    for queen in found.chain(constraints.queens().iter().copied()) {
        columns[queen.row()] = queen.column() as u32;
    }
    columns
}
