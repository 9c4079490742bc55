//! What `check` finds of one board, as text and as JSON.

use std::fmt;
use std::io::{self, Write};
use std::path::Path;

use nq_par::Rules;
use nq_par::board::{Board, Constraints, Square};
use serde_json::Value;

pub(super) struct Verdict<'a> {
    board: &'a Board,
    /// Why it is not a solution.
    reason: Option<String>,
}

impl<'a> Verdict<'a> {
    pub fn on(board: &'a Board, puzzle: Option<&Constraints>, rules: Rules) -> Verdict<'a> {
        let reason = match puzzle {
            Some(puzzle) if puzzle.n() != board.n() => {
                Some(format!("the board should have n = {}", puzzle.n()))
            }
            _ => board
                .fault_under(rules)
                .map(|fault| fault.to_string())
                .or_else(|| breach(board, puzzle?)),
        };
        Verdict { board, reason }
    }

    pub fn is_valid(&self) -> bool {
        self.reason.is_none()
    }

    /// Streams the columns, since a tree of JSON values would take gigabytes for a large board.
    pub fn write_json(&self, place: Option<(&Path, u64)>, out: &mut impl Write) -> io::Result<()> {
        write!(out, r#"{{"valid":{},"n":{},"columns":"#, self.is_valid(), self.board.n())?;
        let from_one = |mut columns: Vec<usize>| {
            columns.iter_mut().for_each(|column| *column += 1);
            columns
        };
        serde_json::to_writer(&mut *out, &self.board.columns().map(from_one))?;
        if let Some(reason) = &self.reason {
            write!(out, r#","reason":{}"#, Value::from(&**reason))?;
        }
        if let Some((file, line)) = place {
            write!(out, r#","file":{},"line":{line}"#, Value::from(file.to_string_lossy()))?;
        }
        writeln!(out, "}}")
    }
}

impl fmt::Display for Verdict<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let n = self.board.n();
        match &self.reason {
            None => write!(f, "valid: a solution for n = {n}"),
            Some(reason) => write!(f, "invalid: for n = {n}, {reason}"),
        }
    }
}

/// How a solution of the open board breaks the rules of a puzzle.
fn breach(solution: &Board, puzzle: &Constraints) -> Option<String> {
    let columns = (!puzzle.is_empty()).then(|| solution.columns())??;
    let has_queen = |square: &&Square| columns[square.row()] == square.column();
    if let Some(square) = puzzle.blocked().iter().find(has_queen) {
        return Some(format!("a queen stands on {}, which is blocked", square.name(puzzle.n())));
    }
    let missing = puzzle.queens().iter().find(|square| !has_queen(square))?;
    Some(format!("the given queen on {} is missing", missing.name(puzzle.n())))
}
