//! Squares, and their names in chess notation.
//!
//! Programs count rows down from the top and chess counts ranks up from the bottom, so a name
//! means something only together with the size of the board.

use std::fmt;

use super::Error;

/// A square of a board. Rows and columns count from 0, from the top left.
///
/// ```
/// use nq_par::board::Square;
///
/// let square = Square::parse("b4", 8)?;
/// assert_eq!((square.row(), square.column()), (4, 1));
/// assert_eq!(square.name(8).to_string(), "b4");
/// # Ok::<(), nq_par::board::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    // Half the memory of `usize`, which tells on boards of millions of queens.
    row: u32,
    column: u32,
}

impl Square {
    /// The square in a row and a column.
    pub fn new(row: usize, column: usize) -> Square {
        // What does not fit is off every board, and stays so.
        let narrow = |index| u32::try_from(index).unwrap_or(u32::MAX);
        Square { row: narrow(row), column: narrow(column) }
    }

    /// The square of an n x n board that chess calls `name`: `b4`, `B4` or `Qb4`.
    ///
    /// # Errors
    /// If `name` is not a square, or is off the board.
    pub fn parse(name: &str, n: usize) -> Result<Square, Error> {
        let (file, rank) = file_and_rank(name).ok_or_else(|| Error::NotASquare(name.into()))?;
        if file > n || !(1..=n).contains(&rank) {
            return Err(Error::OffBoard { square: name.into(), n });
        }
        Ok(Square::new(n - rank, file - 1))
    }

    /// The row, from 0 at the top.
    pub fn row(self) -> usize {
        self.row as usize
    }

    /// The column, from 0 at the left.
    pub fn column(self) -> usize {
        self.column as usize
    }

    /// The name on an n x n board. Rank 1 is the bottom row, and files go on `aa`, `ab` after `z`.
    pub fn name(self, n: usize) -> impl fmt::Display {
        Name { file: FileName(self.column()), rank: n.saturating_sub(self.row()) }
    }

    /// Numbers the diagonals that fall to the right, from 0 at the bottom left corner.
    pub(crate) fn falling(self, n: usize) -> usize {
        self.column() + (n - 1 - self.row())
    }

    /// Numbers the diagonals that rise to the right, from 0 at the top left corner.
    pub(crate) fn rising(self) -> usize {
        self.row() + self.column()
    }

    /// Whether the two lie on one row, column or diagonal.
    pub(crate) fn is_in_line_with(self, other: Square) -> bool {
        let (down, across) = (self.row.abs_diff(other.row), self.column.abs_diff(other.column));
        down == 0 || across == 0 || down == across
    }

    pub(super) fn on_board(self, n: usize) -> Result<Square, Error> {
        if self.row() < n && self.column() < n {
            return Ok(self);
        }
        let square = format!("row {}, column {} (from 0)", self.row, self.column);
        Err(Error::OffBoard { square, n })
    }
}

/// The file and the rank in a square's name, both from 1. Huge ones saturate.
pub(super) fn file_and_rank(name: &str) -> Option<(usize, usize)> {
    // `Q` names the piece in `Qb4`, but the file in `Q4`.
    let name = name
        .strip_prefix(['Q', '♛', '♕'])
        .filter(|rest| rest.starts_with(|c: char| c.is_ascii_alphabetic()))
        .unwrap_or(name);
    let (letters, digits) = name.split_at(name.find(|c: char| !c.is_ascii_alphabetic())?);
    if letters.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let file = letters.bytes().fold(0usize, |file, letter| {
        file.saturating_mul(26).saturating_add(usize::from(letter.to_ascii_lowercase() - b'a') + 1)
    });
    Some((file, digits.parse().unwrap_or(usize::MAX)))
}

/// The letters of a column that counts from 0.
pub(super) struct FileName(pub usize);

impl fmt::Display for FileName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(higher) = (self.0 / 26).checked_sub(1) {
            FileName(higher).fmt(f)?;
        }
        fmt::Write::write_char(f, char::from(b'a' + (self.0 % 26) as u8))
    }
}

struct Name {
    file: FileName,
    rank: usize,
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.file, self.rank)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_go_on_after_z() {
        let names = [0, 25, 26, 27, 701, 702].map(|column| FileName(column).to_string());
        assert_eq!(names, ["a", "z", "aa", "ab", "zz", "aaa"]);
    }

    #[test]
    fn every_name_reads_back() {
        let n = 800;
        for square in (0..n).map(|row| Square::new(row, row * 7 % n)) {
            assert_eq!(Square::parse(&square.name(n).to_string(), n).unwrap(), square);
        }
    }

    #[test]
    fn a_leading_q_is_the_piece_only_before_a_file() {
        for name in ["b4", "B4", "Qb4", "QB4", "♛b4"] {
            assert_eq!(Square::parse(name, 20).unwrap(), Square::new(16, 1), "{name}");
        }
        assert_eq!(Square::parse("Q4", 20).unwrap(), Square::new(16, 16));
    }

    #[test]
    fn bad_names_are_told_from_squares_off_the_board() {
        for name in ["", "b", "4", "4b", "b-4", "b4x", "é4"] {
            assert!(matches!(Square::parse(name, 8), Err(Error::NotASquare(_))), "{name}");
        }
        for name in ["i1", "a9", "a0", "a99999999999999999999999", "zzzzzzzzzzzzzzzzzzzz1"] {
            assert!(matches!(Square::parse(name, 8), Err(Error::OffBoard { .. })), "{name}");
        }
    }
}
