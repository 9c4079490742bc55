//! Reads boards as people and programs write them, with no word on which format it is.
//!
//! The rule: what could be part of a board is either read or named in an error, never passed over
//! or guessed. So a line is read only if a notation accounts for all of it, and any other line is
//! a title only if it cannot name a square of the board, whatever its language. Where two readings
//! fit, as when a first number may be a serial or a column, neither is taken.
//!
//! [`parser`] and [`line`] turn lines into pieces. [`assemble`] makes boards of those, one at a
//! time, and [`puzzle`] makes given queens and blocked squares.

mod assemble;
mod cells;
mod grid;
mod line;
mod parser;
mod prose;
mod puzzle;
mod run;
mod tokens;
mod words;

use std::{fmt::Display, io::Read};

use self::{assemble::Assembler, parser::Parser};
use super::{Board, Constraints, Error, MAX_GRID_SIZE, MAX_SIZE, Square};

type Result<T = (), E = Error> = std::result::Result<T, E>;

/// The smallest board that is worth a label, and that a stray number or two cannot be taken for.
const SMALLEST: usize = 4;

/// One board of the input.
struct Entry {
    line: u64,
    board: Board,
    blocked: Vec<Square>,
}

fn refuse_if(is_unclear: bool, line: u64, reason: impl Display) -> Result {
    if is_unclear { Err(Error::Unreadable { line, reason: reason.to_string() }) } else { Ok(()) }
}

/// The boards in a text, one after another. It ends after its first error.
///
/// It reads columns, pairs, facts, grids, matrices, chess notation, FEN and JSON, in UTF-8 or
/// UTF-16, and passes over titles and comments. Text without any board is an error.
///
/// ```
/// for board in nq_par::board::Boards::new("Mine\n[1, 3, 0, 2]\nb4 d3 a2 c1\n".as_bytes()) {
///     assert_eq!(board.unwrap().columns(), Some(vec![1, 3, 0, 2]));
/// }
/// ```
pub struct Boards<R> {
    parser: Parser<R>,
    assembler: Assembler,
    line: u64,
    /// How the input ended, once it has. An error waits here for the boards before it.
    end: Option<Result>,
}

impl<R: Read> Boards<R> {
    /// Reads from `input`, which needs no buffer of its own.
    pub fn new(input: R) -> Boards<R> {
        Boards { parser: Parser::new(input), assembler: Assembler::default(), line: 0, end: None }
    }

    /// States the size of boards that do not show it. One that shows another size keeps that.
    pub fn size(mut self, n: usize) -> Boards<R> {
        self.assembler.size = Some(n);
        self
    }

    /// The line, from 1, on which the last board that was returned starts.
    pub fn line(&self) -> u64 {
        self.line
    }
}

impl<R: Read> Iterator for Boards<R> {
    type Item = Result<Board, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.assembler.ready.is_empty() && self.end.is_none() {
            self.end = match self.parser.read(&mut |piece, line| self.assembler.push(piece, line)) {
                Ok(true) => None,
                read => Some(read.and_then(|_| self.assembler.finish())),
            };
        }
        let entry = self.assembler.ready.pop_front().inspect(|entry| self.line = entry.line);
        entry.map(|entry| Ok(entry.board)).or_else(|| self.end.replace(Ok(()))?.err().map(Err))
    }
}
