//! The rows of signs that a grid or a FEN has shown so far, and the boards that they make.
//!
//! A drawing has one sign for a queen. It has one for a free square, or one for each colour of a
//! chequered board. Any further sign stands for something, and nothing says for what.

use super::attempt::Entry;
use crate::board::read::refusal::{Result, cannot_read, refusal};
use crate::board::read::signs::{EMPTY, Meaning, meaning};
use crate::board::{Board, Error, MAX_GRID_SIZE, Square};

const SIGNS: &str = "write Q for a queen, X for a blocked square and . for a free one";

pub struct Drawing {
    pub width: usize,
    pub height: usize,
    /// The line on which each board starts. There are several if nothing parts them.
    starts: Vec<u64>,
    queens: Vec<Square>,
    blocked: Vec<Square>,
    /// Whether the queens are ones, rather than letters or figures.
    is_numeric: Option<bool>,
    /// The sign of the free squares of each colour.
    free: [Option<char>; 2],
}

impl Drawing {
    pub fn new(width: usize, line: u64) -> Result<Drawing> {
        if width > MAX_GRID_SIZE {
            let reason = format!("a grid goes up to n = {MAX_GRID_SIZE}; list the columns");
            return Err(refusal(line, reason));
        }
        let (queens, blocked) = (Vec::with_capacity(width), Vec::new());
        let (height, starts) = (0, Vec::new());
        Ok(Drawing { width, height, starts, queens, blocked, is_numeric: None, free: [None; 2] })
    }

    /// A grid that is all on one line.
    pub fn of_rows<R: AsRef<[char]>>(rows: &[R], line: u64) -> Result<Drawing> {
        let mut drawing = Drawing::new(rows.len(), line)?;
        rows.iter().try_for_each(|row| drawing.add_row(row.as_ref(), line))?;
        Ok(drawing)
    }

    /// Whether it holds one whole board or more.
    pub fn is_whole(&self) -> bool {
        self.height > 0 && self.height.is_multiple_of(self.width)
    }

    /// Whether these signs are a row of this drawing with nothing in it.
    pub fn is_empty_row(&self, signs: &[char]) -> bool {
        signs.len() == self.width && signs.iter().all(|&sign| self.free.contains(&Some(sign)))
    }

    pub fn add_empty_rows(&mut self, count: usize) {
        self.height += count;
    }

    pub fn add_row(&mut self, signs: &[char], line: u64) -> Result {
        if self.height.is_multiple_of(self.width) {
            self.starts.push(line);
        }
        if signs.len() != self.width {
            let (length, width, start) = (signs.len(), self.width, self.starts[0]);
            let reason =
                format!("this row has {length} squares, but the grid on line {start} has {width}");
            return Err(refusal(line, reason));
        }
        let row = self.height % self.width;
        for (column, &sign) in signs.iter().enumerate() {
            let square = Square::new(self.height, column);
            match meaning(sign) {
                Meaning::Queen if *self.is_numeric.get_or_insert(sign == '1') == (sign == '1') => {
                    self.queens.push(square);
                }
                Meaning::Queen => return Err(unclear('1', line)),
                Meaning::Blocked => self.blocked.push(square),
                Meaning::Unknown => return Err(unclear(sign, line)),
                Meaning::Free | Meaning::Unclear => {
                    self.add_free((row + column) % 2, sign, line)?
                }
            }
        }
        self.height += 1;
        Ok(())
    }

    #[inline]
    fn add_free(&mut self, colour: usize, sign: char, line: u64) -> Result {
        if self.free[colour] == Some(sign) {
            return Ok(());
        }
        let is_plain = |sign| meaning(sign) == Meaning::Free && sign != '0';
        let rival = match (self.free[colour], self.free[1 - colour]) {
            (Some(same_colour), _) => same_colour,
            (None, Some(other)) if other != sign && !(is_plain(sign) && is_plain(other)) => other,
            (None, _) => {
                self.free[colour] = Some(sign);
                return Ok(());
            }
        };
        let oddness = |sign| (meaning(sign) == Meaning::Unclear, sign == EMPTY);
        Err(unclear(if oddness(rival) > oddness(sign) { rival } else { sign }, line))
    }

    /// The boards, with so many empty rows put on top.
    pub fn finish(self, rows_above: usize, is_puzzle: bool) -> Result<Vec<Entry>> {
        let n = self.width;
        let is_numeric = self.is_numeric == Some(true);
        let mut entries: Vec<Entry> = (self.starts.iter())
            .map(|&line| {
                let board = Board { n, queens: Vec::with_capacity(n) };
                Entry { line, board, blocked: Vec::new(), is_numeric }
            })
            .collect();
        let place = |square: &Square| {
            let row = square.row() + rows_above;
            (row / n, Square::new(row % n, square.column()))
        };
        for (board, square) in self.queens.iter().map(place) {
            entries[board].board.queens.push(square);
        }
        for (board, square) in self.blocked.iter().map(place) {
            entries[board].blocked.push(square);
        }

        for Entry { line, board, blocked, .. } in &entries {
            let queens = board.queens.len();
            if !is_puzzle && queens == 0 && !blocked.is_empty() {
                return Err(refusal(
                    *line,
                    "X marks a blocked square; write Q if these are queens",
                ));
            } else if is_puzzle && queens < n && queens + blocked.len() == n * n {
                return Err(refusal(*line, "X marks a blocked square; write . if these are free"));
            }
        }
        Ok(entries)
    }
}

fn unclear(sign: char, line: u64) -> Error {
    match sign {
        EMPTY => cannot_read(line, ""),
        _ => refusal(
            line,
            format_args!("cannot tell what {} stands for; {SIGNS}", sign.escape_debug()),
        ),
    }
}
