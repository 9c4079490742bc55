//! A puzzle: at most one drawn or listed board, a stated size, and named squares.
//!
//! It may have any number of queens, so nothing would show that one was missed or mistaken. Each
//! square must therefore be plain about what it is and where it counts from.

use std::io::Read;

use super::assemble::Assembler;
use super::choose::{Chooser, Item};
use super::doubts::Neighbour;
use super::givens::Givens;
use super::headings::{Headings, Said};
use super::input_format::InputFormat;

use super::refusal::{Result, other_format, refusal};
use super::spellings::attempt::{Context, Entry, Piece, Squares};
use super::words::label::{Label, Role};
use crate::board::{Constraints, Error};

const SECOND: &str = "a second board starts here; keep only one";
const NO_SIZE: &str = "these squares do not show the size of the board; give it, or draw a grid";

impl Constraints {
    /// Reads one board, in any spelling that [`Boards`](crate::board::Boards) reads. In a grid, `X`
    /// is a blocked square, as is one named after `blocked`. Named squares need `size`, or `n = 8`.
    ///
    /// # Errors
    /// If the input is not exactly one board, or the board is not of that size.
    pub fn read(input: impl Read, size: Option<usize>) -> Result<Constraints, Error> {
        read(input, Context { size, is_puzzle: true, ..Context::default() })
    }

    /// The same for a board in a stated format, so that no choice is made. Lines such as `n = 8`
    /// and `blocked: c4` may go with any format.
    ///
    /// ```
    /// use nq_par::board::{Constraints, InputFormat};
    ///
    /// let flat = Constraints::read_as("1 3 8 4".as_bytes(), Some(8), InputFormat::Pairs)?;
    /// assert_eq!(flat, Constraints::read("queens: c8, d1".as_bytes(), Some(8))?);
    /// # Ok::<(), nq_par::board::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`read`](Self::read), and if the board has another spelling.
    pub fn read_as(
        input: impl Read,
        size: Option<usize>,
        format: InputFormat,
    ) -> Result<Constraints, Error> {
        read(input, Context { size, format: Some(format), is_puzzle: true, ..Context::default() })
    }
}

fn read(input: impl Read, context: Context) -> Result<Constraints> {
    let mut chooser = Chooser::new(input);
    chooser.context = context;
    let mut puzzle = Puzzle { context, ..Puzzle::default() };
    while let Some(item) = chooser.next()? {
        puzzle.push(item)?;
        puzzle.refuse_a_second_board()?;
    }
    puzzle.finish()
}

#[derive(Default)]
struct Puzzle {
    /// Its size is the caller's, or else the first that the text states.
    context: Context,
    /// The line that first states it.
    size_line: Option<u64>,
    headings: Headings,
    assembler: Assembler,
    /// What is said of the drawn or listed board.
    said_of_board: Said,
    named: Givens,
    /// Whether squares are named or announced, if only by an empty list.
    is_announced: bool,
}

impl Puzzle {
    fn push(&mut self, item: Item) -> Result {
        let said = self.headings.govern(&item);
        item.size.map_or(Ok(()), |n| self.state_size(n, item.line))?;
        match item.piece {
            Piece::Size(n) => return self.state_size(n, item.line),
            Piece::Squares(squares) => {
                if let Some(label) = &item.label {
                    self.assembler.doubts.add(item.line, &label.text, label.contents)?;
                }
                if self.named.first_line().is_none() {
                    let is_unlabelled = item.label.is_none()
                        && squares.role == Role::Unstated
                        && squares.blocked.is_empty();
                    self.assembler.close_for_squares(is_unlabelled, item.gap, &self.context)?;
                }
                return self.name(squares, said, item.line);
            }
            Piece::Boards(_) | Piece::Numbers { .. } => self.said_of_board = said,
            Piece::Title => {
                let announces = |label: &Label| {
                    matches!(label.role, Role::Queens | Role::Blocked) && label.points_ahead()
                };
                self.is_announced |= item.label.as_deref().is_some_and(announces);
            }
            Piece::Header => {}
        }
        self.assembler.push(item, &self.context)
    }

    fn state_size(&mut self, n: usize, line: u64) -> Result {
        self.size_line.get_or_insert(line);
        match *self.context.size.get_or_insert(n) {
            size if size == n => Ok(()),
            size => Err(refusal(
                line,
                format_args!("this board has n = {n}, not {size}; leave out the size"),
            )),
        }
    }

    fn name(&mut self, squares: Squares, said: Said, line: u64) -> Result {
        squares.size.map_or(Ok(()), |n| self.state_size(n, line))?;
        self.is_announced = true;

        let format = squares.notation.format();
        let is_other_format = |wanted: &InputFormat| ![format, InputFormat::Json].contains(wanted);
        if let Some(wanted) = self.context.format.filter(is_other_format)
            && said.role == Role::Unstated
            && !squares.named.is_empty()
        {
            return Err(other_format(line, wanted));
        }

        self.named.add(squares, said, line);
        Ok(())
    }

    fn refuse_a_second_board(&self) -> Result {
        self.assembler.ready.get(1).map_or(Ok(()), |second| Err(refusal(second.line, SECOND)))
    }

    fn finish(mut self) -> Result<Constraints> {
        self.assembler.finish(&self.context)?;
        self.refuse_a_second_board()?;
        let drawn = self.assembler.ready.pop_front();
        if let Some(drawn) = &drawn {
            self.check_beside(drawn)?;
        }
        let size = self.context.size.or_else(|| self.named.size_of_a_full_board());
        self.assembler.doubts.test(Neighbour::puzzle(size.unwrap_or(usize::MAX)))?;
        let n = match (size, self.named.first_line()) {
            (None, Some(line)) => return Err(refusal(line, NO_SIZE)),
            (Some(n), _) if drawn.is_some() || self.is_announced => n,
            _ => return Err(Error::NoBoard),
        };
        self.named.refuse_loose_numbers(n, self.size_line)?;
        let puzzle = self.named.into_puzzle(n)?;
        match drawn {
            Some(drawn) => puzzle.place(drawn.board.queens)?.block(drawn.blocked),
            None => Ok(puzzle),
        }
    }

    /// Holds the size, the words and the named squares to a drawn or listed board.
    fn check_beside(&mut self, drawn: &Entry) -> Result {
        let n = drawn.board.n();
        self.state_size(n, drawn.line)?;
        let is_unclear = match self.said_of_board.role {
            Role::Blocked => true,
            Role::Doubtful | Role::Unknown => drawn.board.fault().is_some(),
            Role::Unstated | Role::Queens => false,
        };
        if drawn.is_numeric && is_unclear {
            return Err(self.said_of_board.unclear(drawn.line));
        }
        self.named.check_beside(n, drawn.line)
    }
}
