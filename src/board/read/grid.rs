//! A grid while it is being read. Its first row says how many rows to expect.

use super::cells::{Cell, too_wide};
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
    pub leaves_cells_empty: bool,
    ends_in_possible_row: bool,
    /// Lines such as `----` or `,,,` above it. They are no rows, unless the grid proves to lack that many rows.
    pub possible_rows_above: usize,
}

impl Grid {
    pub fn new(width: usize, line: u64) -> Result<Grid, Error> {
        if width > MAX_GRID_SIZE {
            return Err(unreadable(line, too_wide()));
        }
        Ok(Grid {
            first_line: line,
            width,
            rows: 0,
            queens: Vec::new(),
            blocked: Vec::new(),
            has_free_mark: false,
            unclear_mark: None,
            leaves_cells_empty: false,
            ends_in_possible_row: false,
            possible_rows_above: 0,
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
                Cell::Empty => (self.has_free_mark, self.leaves_cells_empty) = (true, true),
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
        self.ends_in_possible_row = false;
        Ok(())
    }

    /// Takes a line such as `----` or `,,,` for a row.
    pub fn push_empty_row(&mut self) {
        self.rows += 1;
        self.ends_in_possible_row = true;
    }

    pub fn finish(mut self, purpose: Purpose) -> Result<Entry, Error> {
        let (line, mut n) = (self.first_line, self.width);
        let side = n.isqrt();
        if self.rows + self.possible_rows_above == n {
            for square in self.queens.iter_mut().chain(&mut self.blocked) {
                *square = Square::new(square.row() + self.possible_rows_above, square.column());
            }
        } else if self.rows == 1 && side * side == n && self.queens.len() == side {
            // A whole matrix on one line.
            n = side;
            for square in self.queens.iter_mut().chain(&mut self.blocked) {
                *square = Square::new(square.column() / n, square.column() % n);
            }
        } else if self.possible_rows_above > 0 && self.ends_in_possible_row {
            let reason =
                "cannot tell which empty rows are part of this grid; write . in free squares";
            return Err(unreadable(line, reason));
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
