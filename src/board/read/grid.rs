//! A grid while it is being read. Its first row says how many rows to expect.

use super::cells::Cell;
use super::{Entry, Purpose, unreadable};
use crate::board::{Board, Error, MAX_GRID_SIZE, Square};

pub(super) struct Grid {
    first_line: u64,
    width: usize,
    rows: usize,
    queens: Vec<Square>,
    blocked: Vec<Square>,
    has_free_mark: bool,
    unclear_mark: Option<char>,
}

impl Grid {
    pub fn new(width: usize, line: u64) -> Result<Grid, Error> {
        if width > MAX_GRID_SIZE {
            let reason = format!("a grid goes up to n = {MAX_GRID_SIZE}; list the columns");
            return Err(unreadable(line, reason));
        }
        Ok(Grid {
            first_line: line,
            width,
            rows: 0,
            queens: Vec::new(),
            blocked: Vec::new(),
            has_free_mark: false,
            unclear_mark: None,
        })
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn is_full(&self) -> bool {
        self.rows == self.width
    }

    pub fn push(&mut self, cells: &[Cell], line: u64) -> Result<(), Error> {
        if cells.len() != self.width {
            let Grid { width, first_line, .. } = self;
            let squares = cells.len();
            let reason = format!(
                "this row has {squares} squares, but the one on line {first_line} has {width}"
            );
            return Err(unreadable(line, reason));
        }
        for (column, cell) in cells.iter().enumerate() {
            let mut is_second_mark = false;
            match *cell {
                Cell::Queen => self.queens.push(Square::new(self.rows, column)),
                Cell::Blocked => self.blocked.push(Square::new(self.rows, column)),
                Cell::Free => self.has_free_mark = true,
                Cell::Unclear(mark) => {
                    is_second_mark = *self.unclear_mark.get_or_insert(mark) != mark
                }
            }
            // Such a mark is a free square only where nothing else is one.
            if let Some(mark) = self.unclear_mark.filter(|_| self.has_free_mark || is_second_mark) {
                let reason = format!(
                    "cannot tell what {mark} stands for; write Q for a queen, X for a blocked \
                     square and . for a free one"
                );
                return Err(unreadable(line, reason));
            }
        }
        self.rows += 1;
        Ok(())
    }

    pub fn finish(mut self, purpose: Purpose) -> Result<Entry, Error> {
        let (line, mut n) = (self.first_line, self.width);
        let side = n.isqrt();
        if self.rows == 1 && side * side == n && self.queens.len() == side {
            // A whole matrix on one line.
            n = side;
            for square in self.queens.iter_mut().chain(&mut self.blocked) {
                *square = Square::new(square.column() / n, square.column() % n);
            }
        } else if !self.is_full() {
            let rows = self.rows;
            let reason =
                format!("the grid that starts here is {n} wide but {rows} high; it must be square");
            return Err(unreadable(line, reason));
        }
        if purpose == Purpose::Check && self.queens.is_empty() && self.blocked.len() == n {
            return Err(unreadable(line, "X marks a blocked square; write Q if these are queens"));
        }
        Ok(Entry { line, board: Board::new(n, self.queens)?, blocked: self.blocked })
    }
}
