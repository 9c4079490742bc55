//! Queens that are written one by one, as columns, as pairs or by name.
//!
//! Nothing says how many to expect, and a blank line may either part two boards or be a stray one.
//! So what follows a gap is a new board only if it cannot belong to the one before: together they
//! would have more queens than rows.

use super::piece::SMALLEST_PUZZLE;
use super::{Entry, Purpose, unreadable};
use crate::board::{Board, Error, MAX_SIZE, Square};

/// What the two numbers of each queen mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Notation {
    /// Both are the column. The row is the queen's place in the list.
    Column,
    RowAndColumn,
    RankAndFile,
}

/// What some queens show of their board's size.
#[derive(Clone, Copy, Default)]
struct Span {
    first_line: u64,
    queens: usize,
    largest: usize,
    line_of_largest: u64,
    has_zero: bool,
}

impl Span {
    fn add(&mut self, queen: [u32; 2], line: u64) {
        if self.queens == 0 {
            self.first_line = line;
        }
        self.queens += 1;
        self.has_zero |= queen.contains(&0);
        let larger = queen[0].max(queen[1]) as usize;
        if larger >= self.largest {
            (self.largest, self.line_of_largest) = (larger, line);
        }
    }

    /// The smallest board that holds them.
    fn side(self) -> usize {
        self.largest + usize::from(self.has_zero)
    }
}

pub(super) struct Run {
    notation: Notation,
    queens: Vec<[u32; 2]>,
    /// The queens that are known to be of one board, those that follow, and both together.
    head: Span,
    tail: Span,
    whole: Span,
}

impl Run {
    pub fn new(notation: Notation) -> Run {
        let none = Span::default();
        Run { notation, queens: Vec::new(), head: none, tail: none, whole: none }
    }

    pub fn notation(&self) -> Notation {
        self.notation
    }

    /// The one queen, if there is just one.
    pub fn only_queen(&self) -> Option<[u32; 2]> {
        if let [queen] = self.queens[..] { Some(queen) } else { None }
    }

    pub fn push(&mut self, queen: [u32; 2], line: u64) -> Result<(), Error> {
        self.queens.push(queen);
        self.tail.add(queen, line);
        self.whole.add(queen, line);
        if self.tail.side() > MAX_SIZE || self.tail.queens > MAX_SIZE {
            return Err(unreadable(line, format!("a board goes up to n = {MAX_SIZE}")));
        }
        Ok(())
    }

    /// At a gap: the board before the last gap, if it now proves to have ended there.
    pub fn gap(&mut self, purpose: Purpose) -> Result<Option<Entry>, Error> {
        let mut ended = None;
        if self.head.queens > 0 && self.whole.queens > self.whole.side() {
            if self.tail.queens < self.tail.side().clamp(1, SMALLEST_PUZZLE) {
                return Ok(None);
            }
            let tail = self.queens.split_off(self.head.queens);
            let head = std::mem::replace(&mut self.queens, tail);
            ended = Some(board(self.notation, head, self.head, purpose)?);
            self.whole = self.tail;
        }
        (self.head, self.tail) = (self.whole, Span::default());
        Ok(ended)
    }

    /// The last board. Call [`gap`](Self::gap) first.
    pub fn finish(self, purpose: Purpose) -> Result<Entry, Error> {
        board(self.notation, self.queens, self.whole, purpose)
    }
}

fn board(
    notation: Notation,
    queens: Vec<[u32; 2]>,
    span: Span,
    purpose: Purpose,
) -> Result<Entry, Error> {
    let line = span.first_line;
    let n = match purpose {
        _ if notation == Notation::Column => span.queens,
        Purpose::Puzzle { size: Some(n) } => n,
        Purpose::Puzzle { size: None } if span.queens != span.side() => {
            let reason = "these queens do not show the size of the board; give it, or draw a grid";
            return Err(unreadable(line, reason));
        }
        _ => span.side(),
    };
    if span.side() > n {
        return Err(unreadable(span.line_of_largest, off_board(notation, span, n)));
    }
    if notation == Notation::RowAndColumn
        && let Some(reason) = unclear_origin(&queens, span, n, purpose)
    {
        return Err(unreadable(line, reason));
    }
    let origin = usize::from(!span.has_zero);
    let squares = queens.into_iter().enumerate().map(|(place, [first, second])| {
        let row = match notation {
            Notation::Column => place,
            Notation::RowAndColumn => first as usize - origin,
            Notation::RankAndFile => n - first as usize,
        };
        Square::new(row, second as usize - origin)
    });
    Ok(Entry { line, board: Board::new(n, squares)?, blocked: Vec::new() })
}

fn off_board(notation: Notation, span: Span, n: usize) -> String {
    let largest = span.largest;
    if largest == n {
        format!("both 0 and {n} appear; count from 0 to {} or from 1 to {n}", n.saturating_sub(1))
    } else if notation == Notation::Column {
        format!("column {largest} is off the board, as the list has {n}; give one for each row")
    } else {
        format!("a queen is off the {n} x {n} board")
    }
}

/// Why one cannot tell whether pairs count from 0 or from 1, where that changes the answer.
fn unclear_origin(
    pairs: &[[u32; 2]],
    span: Span,
    n: usize,
    purpose: Purpose,
) -> Option<&'static str> {
    let range = |axis: usize| {
        let values = pairs.iter().map(|pair| pair[axis] as usize);
        values.clone().min().zip(values.max())
    };
    let (from_zero, from_one) = (Some((0, span.queens - 1)), Some((1, span.queens)));
    let ranges = [range(0), range(1)];
    if ranges.contains(&from_zero) && ranges.contains(&from_one) {
        return Some("one of row and column counts from 0 and the other from 1; make them alike");
    }
    let is_unclear = purpose != Purpose::Check && !span.has_zero && span.largest < n;
    is_unclear.then_some("these pairs may count from 0 or from 1; name the squares, such as b4")
}
