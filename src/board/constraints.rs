//! Given queens and blocked squares: the one description of a puzzle that counting, listing and
//! solving all take.

use super::{Attack, Error, Fault, MAX_SIZE, Square, check, within_limit};

/// The largest board whose rows fit a `u64`.
pub(crate) const MAX_BITMASK_SIZE: usize = u64::BITS as usize;

/// An n x n board with queens that a solution must keep, and squares that it must avoid.
///
/// ```
/// use nq_par::board::{Constraints, Square};
///
/// let puzzle = Constraints::new(8)?
///     .place([Square::parse("b4", 8)?, Square::parse("d5", 8)?])?
///     .block([Square::new(0, 0)])?;
/// assert_eq!(puzzle.attacking_pair(), None);
/// # Ok::<(), nq_par::board::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constraints {
    n: usize,
    queens: Vec<Square>,
    blocked: Vec<Square>,
}

impl Constraints {
    /// The n x n board with nothing given and nothing blocked.
    ///
    /// # Errors
    /// If n is above [`MAX_SIZE`].
    pub fn new(n: usize) -> Result<Constraints, Error> {
        within_limit("a board", n, MAX_SIZE)?;
        Ok(Constraints { n, queens: Vec::new(), blocked: Vec::new() })
    }

    /// Adds given queens. They may attack each other, and then there is no solution.
    ///
    /// # Errors
    /// If one is off the board.
    pub fn place(mut self, queens: impl IntoIterator<Item = Square>) -> Result<Self, Error> {
        add_squares(&mut self.queens, queens, self.n)?;
        Ok(self)
    }

    /// Adds squares on which no queen may stand. Queens still attack across them.
    ///
    /// # Errors
    /// If one is off the board.
    pub fn block(mut self, squares: impl IntoIterator<Item = Square>) -> Result<Self, Error> {
        add_squares(&mut self.blocked, squares, self.n)?;
        Ok(self)
    }

    /// The number of rows, and of columns.
    pub fn n(&self) -> usize {
        self.n
    }

    /// The given queens, in reading order.
    pub fn queens(&self) -> &[Square] {
        &self.queens
    }

    /// The blocked squares, in reading order.
    pub fn blocked(&self) -> &[Square] {
        &self.blocked
    }

    /// Whether nothing is given and nothing is blocked.
    pub fn is_empty(&self) -> bool {
        self.queens.is_empty() && self.blocked.is_empty()
    }

    /// Two given queens that attack each other, if there are any.
    pub fn attacking_pair(&self) -> Option<Attack> {
        match check::fault(self.n, self.queens.iter().copied())? {
            Fault::Attack(attack) => Some(attack),
            Fault::EmptyRow(_) => None,
        }
    }

    /// Whether no queen may stand on this square.
    #[inline]
    pub fn is_blocked(&self, square: Square) -> bool {
        self.blocked.binary_search(&square).is_ok()
    }

    /// For each row, a bit for each column where a queen may stand. A given queen closes every
    /// square that it attacks, even that of another given queen. n is at most 64.
    pub(crate) fn open_rows(&self) -> Vec<u64> {
        assert!(self.n <= MAX_BITMASK_SIZE);
        let is_open = |square: Square| {
            let attacks = |&queen: &Square| queen != square && queen.is_in_line_with(square);
            !self.is_blocked(square) && !self.queens.iter().any(attacks)
        };
        let open_columns = |row| {
            let columns = (0..self.n).filter(|&column| is_open(Square::new(row, column)));
            columns.fold(0, |open, column| open | 1 << column)
        };
        (0..self.n).map(open_columns).collect()
    }
}

/// Keeps `set` sorted and free of repeats.
fn add_squares(
    set: &mut Vec<Square>,
    squares: impl IntoIterator<Item = Square>,
    n: usize,
) -> Result<(), Error> {
    for square in squares {
        set.push(square.on_board(n)?);
    }
    set.sort_unstable();
    set.dedup();
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn four() -> Constraints {
        Constraints::new(4).unwrap()
    }

    #[test]
    fn a_given_queen_keeps_its_square_and_closes_its_lines() {
        let puzzle = four().place([Square::new(0, 1)]).unwrap().block([Square::new(3, 3)]).unwrap();
        assert_eq!(puzzle.open_rows(), [0b0010, 0b1000, 0b0101, 0b0101]);
        assert_eq!(Constraints::new(64).unwrap().open_rows(), [u64::MAX; 64]);
    }

    #[test]
    fn queens_that_attack_each_other_close_their_rows() {
        let puzzle = four().place([Square::new(2, 2), Square::new(0, 0)]).unwrap();
        assert_eq!((puzzle.open_rows()[0], puzzle.open_rows()[2]), (0, 0));
        assert_eq!(puzzle.attacking_pair().unwrap().queens(), puzzle.queens());
    }

    #[test]
    fn a_queen_given_twice_is_one_queen() {
        let puzzle = four().place([Square::new(0, 1); 2]).unwrap();
        assert_eq!((puzzle.queens().len(), puzzle.attacking_pair()), (1, None));
    }

    #[test]
    fn squares_off_the_board_are_refused() {
        assert!(matches!(four().place([Square::new(4, 0)]), Err(Error::OffBoard { .. })));
        assert!(matches!(four().block([Square::new(0, usize::MAX)]), Err(Error::OffBoard { .. })));
    }
}
