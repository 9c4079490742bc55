//! What is counted: a board, the squares on which a queen may stand, the rules, and whether one
//! number or a table is wanted.
//!
//! Given queens, blocked squares and a row set all come down to closing squares.

use std::fmt;

use super::rules::{Rules, Turn};
use super::table::By;
use crate::bits::low_bits;
use crate::error::Error;
use crate::limits::{MAX_N, MAX_SYMMETRIC_N};

/// What a count is of. Rows and columns count from 0, top left.
///
/// ```
/// use nq_par::{Count, Rules};
///
/// let outcome = Count::new(7).rules(Rules::default().on_torus()).run()?;
/// assert_eq!(outcome.tally.problem().to_string(), "n = 7 with torus");
/// # Ok::<(), nq_par::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// For each row, the columns that given queens and blocked squares leave open. Only a problem
    /// with a turn is wider than [`MAX_N`], and then it has no closed square.
    constraints: Vec<u32>,
    /// It is kept apart from the constraints so that a person can recognise it in a checkpoint.
    row_set: Option<u32>,
    /// What both of those leave open. An engine sees only this.
    open: Vec<u32>,
    rules: Rules,
    turn: Option<Turn>,
    by: Option<By>,
}

impl Problem {
    /// The size of the board.
    pub fn n(&self) -> usize {
        self.open.len()
    }

    /// How its queens attack.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The turn that leaves its solutions unchanged, if only those are counted.
    pub fn turn(&self) -> Option<Turn> {
        self.turn
    }

    /// The row set that the count is kept to.
    pub fn row_set(&self) -> Option<u32> {
        self.row_set
    }

    /// The kind of table that is asked for, if any.
    pub fn by(&self) -> Option<By> {
        self.by
    }

    /// Each row's open columns in hex, top row first, as a checkpoint's header has them. `None` if
    /// no queen is given and no square is blocked.
    pub fn constraints_in_hex(&self) -> Option<String> {
        let rows = || Vec::from_iter(self.constraints.iter().map(|row| format!("{row:x}")));
        lacks_a_square(&self.constraints).then(|| rows().join(" "))
    }

    /// The board with every square open.
    pub(crate) fn whole(n: usize) -> Problem {
        Problem::with_open(vec![u32::MAX; n])
    }

    /// Bit c of `open[r]` says that a queen may stand in row r, column c.
    pub(crate) fn with_open(mut open: Vec<u32>) -> Problem {
        assert!(open.len() <= MAX_SYMMETRIC_N);
        let all = low_bits(open.len().min(MAX_N));
        open.iter_mut().for_each(|row| *row &= all);
        let constraints = open.clone();
        Problem { constraints, row_set: None, open, rules: Rules::default(), turn: None, by: None }
    }

    /// The same squares under these rules, and with only the solutions that `turn` leaves unchanged.
    pub(crate) fn under(self, rules: Rules, turn: Option<Turn>) -> Problem {
        Problem { rules, turn, ..self }
    }

    /// Keeps the solutions whose queens on even squares stand in exactly the rows of `row_set`.
    pub(crate) fn within_row_set(mut self, row_set: u32) -> Problem {
        for (row, open) in self.open.iter_mut().enumerate().take(MAX_N) {
            let even_squares = 0x5555_5555 << (row % 2);
            *open &= if row_set >> row & 1 == 1 { even_squares } else { !even_squares };
        }
        Problem { row_set: Some(row_set), ..self }
    }

    /// The squares that its constraints alone leave open, under the rules of chess.
    pub(crate) fn without_row_set(&self) -> Problem {
        Problem::with_open(self.constraints.clone())
    }

    /// The same solutions, in a table or, for `None`, as one count.
    pub(crate) fn in_table(self, by: Option<By>) -> Problem {
        Problem { by, ..self }
    }

    /// Refuses a problem that is past the limits of the engines. Whatever a user or a file
    /// describes goes through here.
    pub(crate) fn checked(self) -> Result<Problem, Error> {
        let n = self.n();
        if n > MAX_N && self.turn.is_none() {
            return Err(Error::BoardTooLarge(n));
        }
        if n > MAX_N && !self.is_unconstrained() {
            return Err(Error::SymmetricBoardTooLarge(n));
        }
        if n > MAX_N && self.by.is_some() {
            return Err(Error::Incompatible(
                "a table stops at n = 32, even where a symmetric count goes further",
            ));
        }
        match self.row_set {
            Some(row_set) if row_set & !low_bits(n) != 0 => {
                Err(Error::RowSetOffBoard { row_set, n })
            }
            _ => Ok(self),
        }
    }

    /// How many numbers answer it. A table by square has them row by row, from the top.
    pub(crate) fn numbers_in_answer(&self) -> usize {
        match self.by {
            None => 1,
            Some(By::FirstRow) => self.n(),
            Some(By::Square) => self.n() * self.n(),
            Some(By::Depth) => self.n() + 1,
        }
    }

    /// How many numbers the result of one unit has.
    pub(crate) fn numbers_in_result(&self) -> usize {
        if self.by == Some(By::Depth) { self.n() + 1 } else { 1 }
    }

    /// The open columns of each row.
    pub(crate) fn open(&self) -> &[u32] {
        &self.open
    }

    pub(crate) fn has_closed_squares(&self) -> bool {
        lacks_a_square(&self.open)
    }

    /// Whether no queen is given, no square is blocked, and there is no row set.
    pub(crate) fn is_unconstrained(&self) -> bool {
        !self.has_closed_squares() && self.row_set.is_none()
    }

    /// As [`open`](Self::open), for a board of any width.
    pub(crate) fn wide_open(&self) -> Vec<u64> {
        let beyond = u64::from(low_bits(self.n().saturating_sub(MAX_N))) << MAX_N;
        self.open.iter().map(|&row| u64::from(row) | beyond).collect()
    }

    pub(crate) fn is_its_mirror_image(&self) -> bool {
        self.wide_open().iter().all(|&row| row.reverse_bits() >> (64 - self.n()) == row)
    }

    /// Whether it has a leaper, a torus or a turn.
    pub(crate) fn has_rules(&self) -> bool {
        !self.rules.is_ordinary() || self.turn.is_some()
    }

    /// A row and a column, and their images under the turn. The centre is its own, several times.
    pub(crate) fn orbit(
        &self,
        square: (usize, usize),
    ) -> impl Iterator<Item = (usize, usize)> + use<> {
        let last = self.n() - 1;
        let quarters = match self.turn {
            None => 4,
            Some(Turn::Half) => 2,
            Some(Turn::Quarter) => 1,
        };
        let turned = move |&(row, column): &(usize, usize)| Some((column, last - row));
        std::iter::successors(Some(square), turned).take(4).step_by(quarters)
    }

    /// Its rules and its table as a checkpoint spells them, such as ` with torus by square`.
    pub(crate) fn rules_in_words(&self) -> String {
        let leaper = self.rules.leaper.map(|leaper| format!(" with leaper {leaper}"));
        let torus = self.rules.torus.then(|| " with torus".into());
        let turn = self.turn.map(|turn| format!(" with symmetric {turn}"));
        let table = self.by.map(|by| format!(" by {by}"));
        [leaper, torus, turn, table].into_iter().flatten().collect()
    }
}

fn lacks_a_square(rows: &[u32]) -> bool {
    rows.iter().any(|&row| row != low_bits(rows.len().min(MAX_N)))
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "n = {}{}", self.n(), self.rules_in_words())?;
        if let Some(row_set) = self.row_set {
            write!(f, " in row set {row_set:#x}")?;
        }
        if let Some(open) = self.constraints_in_hex() {
            write!(f, " with constraints (open {open})")?;
        }
        Ok(())
    }
}
