//! What is asked: the problem and its rules, a shard of it, and the names of engines and plans.

mod method;
mod names;
mod problem;
mod rules;
mod shard;
mod table;

use std::fmt;

pub use method::Method;
pub(crate) use names::Named;
pub use names::{Engine, PlanName};
pub(crate) use problem::Problem;
pub(crate) use rules::Reach;
pub use rules::{Leaper, Rules, Turn};
pub use shard::Shard;
pub use table::By;

use crate::bits::low_bits;
use crate::error::Error;
use crate::known::{self, Published};
use crate::limits::MAX_N;

/// What the user asked to count. An engine sees only the closed squares that this comes down to;
/// a checkpoint keeps the row set apart, so that a person can recognise it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Job {
    /// The squares that given queens and blocked squares leave open, and the rules.
    pub board: Problem,
    pub row_set: Option<u32>,
}

impl Job {
    pub fn new(board: Problem, row_set: Option<u32>) -> Result<Job, Error> {
        if board.n() > MAX_N && (row_set.is_some() || board.has_closed_squares()) {
            return Err(Error::SymmetricBoardTooLarge(board.n()));
        }
        match row_set {
            Some(row_set) if row_set & !low_bits(board.n()) != 0 => {
                Err(Error::RowSetOffBoard { row_set, n: board.n() })
            }
            _ => Ok(Job { board, row_set }),
        }
    }

    pub fn n(&self) -> usize {
        self.board.n()
    }

    pub fn problem(&self) -> Problem {
        self.row_set.into_iter().fold(self.board.clone(), Problem::within_row_set)
    }

    /// Whether no queen is given, no square is blocked, and there is no row set.
    pub fn is_unconstrained(&self) -> bool {
        !self.board.has_closed_squares() && self.row_set.is_none()
    }

    /// The published value of its answer, where there is one.
    pub fn published(&self) -> Option<Published> {
        let rules = self.board.rules();
        // A leap along a line adds nothing to a queen.
        let leap = rules.leaper.map(Leaper::lengths).filter(|&[a, b]| a != 0 && a != b);
        let sequence = match (leap, rules.torus, self.board.turn()) {
            _ if !self.is_unconstrained() => return None,
            (None, false, None) => return known::solutions(self.n()),
            (None, true, None) => known::TORUS,
            (None, false, Some(Turn::Half)) => known::HALF_TURN,
            (None, false, Some(Turn::Quarter)) => known::QUARTER_TURN,
            (Some(leap), false, None) => known::LEAPERS.iter().find(|known| known.0 == leap)?.1,
            _ => return None,
        };
        known::term(sequence, self.n())
    }

    /// Refuses a job whose solutions cannot be counted up to rotation and reflection.
    pub fn allow_unique(&self) -> Result<(), Error> {
        if self.board.turn().is_some() {
            return Err(Error::Incompatible(
                "a unique count needs all solutions, and a symmetric count has only some",
            ));
        }
        if self.is_unconstrained() {
            return Ok(());
        }
        Err(Error::Incompatible(
            "a unique count needs the board's symmetry, which constraints and row sets break",
        ))
    }

    /// Each row's open columns, top row first.
    pub fn open_in_hex(&self) -> String {
        let rows: Vec<_> = self.board.open().iter().map(|row| format!("{row:x}")).collect();
        rows.join(" ")
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "n = {}{}", self.n(), self.board.rules_in_words())?;
        if let Some(row_set) = self.row_set {
            write!(f, " in row set {row_set:#x}")?;
        }
        if self.board.has_closed_squares() {
            write!(f, " with constraints (open {})", self.open_in_hex())?;
        }
        Ok(())
    }
}
