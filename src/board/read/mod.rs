//! Reads boards as people and programs write them, with no word on which format it is.
//!
//! ```text
//! bytes --lines--> lines --parser, piece--> numbers, rows, squares, gaps --assemble--> boards
//! ```
//!
//! Only one board is held at a time, so a list of any length can stream through.

mod assemble;
mod cells;
mod grid;
mod lines;
mod parser;
mod phrase;
mod piece;
mod run;
mod table;
mod words;

use std::io::Read;

use lines::Lines;
use parser::Parser;

use super::{Board, Constraints, Error, Square};

/// Why boards are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Purpose {
    /// Each is meant to be whole, so its queens show its size.
    Check,
    /// It may have only a few queens.
    Puzzle { size: Option<usize> },
}

/// One board of the input.
struct Entry {
    line: u64,
    board: Board,
    blocked: Vec<Square>,
}

fn unreadable(line: u64, reason: impl Into<String>) -> Error {
    Error::Unreadable { line, reason: reason.into() }
}

/// The boards in a text, one after another. It ends after its first error.
///
/// It reads columns from 0 or from 1, row and column pairs, grids, chess notation, FEN and JSON,
/// in UTF-8 or UTF-16, and passes over titles and comments. Text without any board is an error.
///
/// ```
/// use nq_par::board::Boards;
///
/// let text = "Two spellings of one board\n[1, 3, 0, 2]\nb4 d3 a2 c1\n";
/// for board in Boards::new(text.as_bytes()) {
///     assert_eq!(board?.columns(), Some(vec![1, 3, 0, 2]));
/// }
/// # Ok::<(), nq_par::board::Error>(())
/// ```
pub struct Boards<R> {
    lines: Lines<R>,
    parser: Parser,
    has_found_board: bool,
    /// How the input ended, once it has. An error waits here for the boards before it.
    end: Option<Result<(), Error>>,
}

impl<R: Read> Boards<R> {
    /// Reads from `input`, which needs no buffer of its own.
    pub fn new(input: R) -> Boards<R> {
        Boards::with_purpose(input, Purpose::Check)
    }

    fn with_purpose(input: R, purpose: Purpose) -> Boards<R> {
        Boards {
            lines: Lines::new(input),
            parser: Parser::new(purpose),
            has_found_board: false,
            end: None,
        }
    }

    fn next_entry(&mut self) -> Result<Option<Entry>, Error> {
        while self.parser.ready().is_empty() && self.end.is_none() {
            self.end = match self.read_line() {
                Ok(true) => None,
                Ok(false) => Some(self.finish()),
                Err(error) => Some(Err(error)),
            };
        }
        match self.parser.ready().pop_front() {
            Some(entry) => {
                self.has_found_board = true;
                Ok(Some(entry))
            }
            None => self.end.replace(Ok(())).unwrap_or(Ok(())).map(|()| None),
        }
    }

    /// Returns whether there was a line.
    fn read_line(&mut self) -> Result<bool, Error> {
        let Some((line, bytes)) = self.lines.next()? else { return Ok(false) };
        // Bytes that are not UTF-8 can only be in a title, where they do no harm.
        self.parser.line(&String::from_utf8_lossy(bytes), line)?;
        Ok(true)
    }

    fn finish(&mut self) -> Result<(), Error> {
        self.parser.finish()?;
        let has_board = self.has_found_board || !self.parser.ready().is_empty();
        if has_board { Ok(()) } else { Err(Error::NoBoard) }
    }
}

impl<R: Read> Iterator for Boards<R> {
    type Item = Result<Board, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_entry().map(|entry| entry.map(|entry| entry.board)).transpose()
    }
}

impl Constraints {
    /// Reads one board, in any spelling that [`Boards`] reads. In a grid, `X` is a blocked square.
    ///
    /// A grid gives its own size. A few squares by name do not, and need `size`.
    ///
    /// ```
    /// use nq_par::board::Constraints;
    ///
    /// let puzzle = Constraints::read(".Q..\n....\n..X.\n....\n".as_bytes(), None)?;
    /// assert_eq!((puzzle.n(), puzzle.queens().len(), puzzle.blocked().len()), (4, 1, 1));
    /// # Ok::<(), nq_par::board::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the input is not exactly one board, or the board is not of that size.
    pub fn read(input: impl Read, size: Option<usize>) -> Result<Constraints, Error> {
        let mut boards = Boards::with_purpose(input, Purpose::Puzzle { size });
        let Entry { line, board, blocked } = boards.next_entry()?.ok_or(Error::NoBoard)?;
        if let Some(second) = boards.next_entry()? {
            return Err(unreadable(second.line, "a second board starts here; keep only one"));
        }
        let n = board.n();
        if let Some(size) = size.filter(|&size| size != n) {
            let reason = format!("this board has n = {n}, not {size}; leave out the size");
            return Err(unreadable(line, reason));
        }
        Constraints::new(n)?.place(board.queens().iter().copied())?.block(blocked)
    }
}
