//! What is counted: a board, the squares on which a queen may stand, and the rules.
//!
//! Given queens, blocked squares and a row set all come down to closing squares.

use super::{By, Rules, Turn};
use crate::bits::low_bits;
use crate::limits::{MAX_N, MAX_SYMMETRIC_N};

/// An n x n board with some squares closed. Rows and columns count from 0, top left.
///
/// Only a problem with a turn is wider than [`MAX_N`], and then it has no closed square.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Problem {
    open: Vec<u32>,
    rules: Rules,
    turn: Option<Turn>,
    by: Option<By>,
}

impl Problem {
    /// The board with every square open.
    pub fn whole(n: usize) -> Problem {
        Problem::with_open(vec![u32::MAX; n])
    }

    /// Bit c of `open[r]` says that a queen may stand in row r, column c.
    pub fn with_open(mut open: Vec<u32>) -> Problem {
        assert!(open.len() <= MAX_SYMMETRIC_N);
        let all = low_bits(open.len().min(MAX_N));
        open.iter_mut().for_each(|row| *row &= all);
        Problem { open, rules: Rules::default(), turn: None, by: None }
    }

    /// The same squares under these rules, and with only the solutions that `turn` leaves unchanged.
    pub fn under(self, rules: Rules, turn: Option<Turn>) -> Problem {
        Problem { rules, turn, ..self }
    }

    /// Keeps the solutions whose queens on even squares stand in exactly the rows of `row_set`.
    pub fn within_row_set(mut self, row_set: u32) -> Problem {
        for (row, open) in self.open.iter_mut().enumerate() {
            let even_squares = 0x5555_5555 << (row % 2);
            *open &= if row_set >> row & 1 == 1 { even_squares } else { !even_squares };
        }
        self
    }

    /// The same solutions, in a table or, for `None`, as one count.
    pub fn in_table(self, by: Option<By>) -> Problem {
        Problem { by, ..self }
    }

    /// The kind of table that is asked for, if any.
    pub fn by(&self) -> Option<By> {
        self.by
    }

    /// How many numbers answer it. A table by square has them row by row, from the top.
    pub fn numbers_in_answer(&self) -> usize {
        match self.by {
            None => 1,
            Some(By::FirstRow) => self.n(),
            Some(By::Square) => self.n() * self.n(),
            Some(By::Depth) => self.n() + 1,
        }
    }

    /// How many numbers the result of one unit has.
    pub fn numbers_in_result(&self) -> usize {
        if self.by == Some(By::Depth) { self.n() + 1 } else { 1 }
    }

    pub fn n(&self) -> usize {
        self.open.len()
    }

    /// The open columns of each row.
    pub fn open(&self) -> &[u32] {
        &self.open
    }

    pub fn has_closed_squares(&self) -> bool {
        self.open.iter().any(|&row| row != low_bits(self.n().min(MAX_N)))
    }

    /// As [`open`](Self::open), for a board of any width.
    pub fn wide_open(&self) -> Vec<u64> {
        let beyond = u64::from(low_bits(self.n().saturating_sub(MAX_N))) << MAX_N;
        self.open.iter().map(|&row| u64::from(row) | beyond).collect()
    }

    pub fn is_its_mirror_image(&self) -> bool {
        self.wide_open().iter().all(|&row| row.reverse_bits() >> (64 - self.n()) == row)
    }

    pub fn rules(&self) -> Rules {
        self.rules
    }

    pub fn turn(&self) -> Option<Turn> {
        self.turn
    }

    /// Whether it has a leaper, a torus or a turn.
    pub fn has_rules(&self) -> bool {
        !self.rules.is_ordinary() || self.turn.is_some()
    }

    /// A row and a column, and their images under the turn. The centre is its own, several times.
    pub fn orbit(&self, square: (usize, usize)) -> impl Iterator<Item = (usize, usize)> + use<> {
        let last = self.n() - 1;
        let quarters = match self.turn {
            None => 4,
            Some(Turn::Half) => 2,
            Some(Turn::Quarter) => 1,
        };
        let turned = move |&(row, column): &(usize, usize)| Some((column, last - row));
        std::iter::successors(Some(square), turned).take(4).step_by(quarters)
    }

    /// Its rules as a checkpoint spells them, such as ` with leaper 1,2 with torus`.
    pub fn rules_in_words(&self) -> String {
        let leaper = self.rules.leaper.map(|leaper| format!(" with leaper {leaper}"));
        let torus = self.rules.torus.then(|| " with torus".into());
        let turn = self.turn.map(|turn| format!(" with symmetric {turn}"));
        [leaper, torus, turn].into_iter().flatten().collect()
    }
}
