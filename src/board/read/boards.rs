//! The boards of a text, one after another.

use std::io::Read;

use super::assemble::Assembler;
use super::choose::Chooser;
use super::headings::Headings;
use super::input_format::InputFormat;
use super::refusal::{Result, refusal};
use super::spellings::attempt::Piece;
use super::words::label::Role;
use crate::board::{Board, Error};

const BLOCKED: &str = "blocked squares belong to a puzzle; give it in a file of its own";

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
    chooser: Chooser<R>,
    headings: Headings,
    assembler: Assembler,
    line: u64,
    /// How the input ended, once it has. An error waits here for the boards before it.
    end: Option<Result>,
}

impl<R: Read> Boards<R> {
    /// Reads from `input`, which needs no buffer of its own.
    pub fn new(input: R) -> Boards<R> {
        let (headings, assembler) = Default::default();
        Boards { chooser: Chooser::new(input), headings, assembler, line: 0, end: None }
    }

    /// States the size of boards that do not show it. One that shows another size keeps that.
    pub fn size(mut self, n: usize) -> Boards<R> {
        self.chooser.context.size = Some(n);
        self
    }

    /// States how the boards are spelt, so that no choice is made. Any other spelling is an error.
    pub fn format(mut self, format: InputFormat) -> Boards<R> {
        self.chooser.context.format = Some(format);
        self
    }

    /// The line, from 1, on which the last board that was returned starts.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// Hands the next item to the assembler. Returns whether there was one.
    fn read(&mut self) -> Result<bool> {
        let context = self.chooser.context;
        let item = match self.chooser.next() {
            Ok(Some(item)) => item,
            Ok(None) => return self.assembler.finish(&context).map(|()| false),
            Err(error) => return Err(self.assembler.give_up(error, &context)),
        };
        let is_called_blocked = self.headings.govern(&item).role == Role::Blocked;
        let is_blocked = match &item.piece {
            Piece::Squares(squares) => {
                is_called_blocked && !squares.named.is_empty() || !squares.blocked.is_empty()
            }
            Piece::Boards(boards) => is_called_blocked && boards[0].is_numeric,
            _ => false,
        };
        if is_blocked {
            return Err(self.assembler.give_up(refusal(item.line, BLOCKED), &context));
        }
        self.assembler.push(item, &context).map(|()| true)
    }
}

impl<R: Read> Iterator for Boards<R> {
    type Item = Result<Board, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.assembler.ready.is_empty() && self.end.is_none() {
            self.end = match self.read() {
                Ok(true) => None,
                Ok(false) if self.line == 0 && self.assembler.ready.is_empty() => {
                    Some(Err(Error::NoBoard))
                }
                end => Some(end.map(drop)),
            };
        }
        let Some(entry) = self.assembler.ready.pop_front() else {
            return self.end.replace(Ok(()))?.err().map(Err);
        };
        self.line = entry.line;
        Some(Ok(entry.board))
    }
}
