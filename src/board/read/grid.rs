//! A grid while it is being read. A first column of numbers may be squares or an index, so both
//! readings are followed until one fails. Only an index holds a 2, and it counts by one.

use super::cells::{Row, UNCLEAR};
use super::{Board, Entry, MAX_GRID_SIZE, Result, Square, refuse_if};

/// One reading of a grid.
#[derive(Default)]
pub(super) struct Grid {
    line: u64,
    pub width: usize,
    pub rows: usize,
    /// The number of the first row.
    index: Option<u32>,
    /// Lines such as `----` above it. They are no rows, unless the grid proves to lack that many.
    blanks_above: usize,
    ends_in_blank: bool,
    queens: Vec<Square>,
    blocked: Vec<Square>,
    /// The different cells among the rest.
    marks: Vec<char>,
}

impl Grid {
    pub fn new(line: u64, index: Option<u32>, width: usize, blanks: (usize, usize)) -> Grid {
        let blanks_above = if blanks.0 == width { blanks.1 } else { 0 };
        Grid { line, index, width, blanks_above, ..Grid::default() }
    }

    /// Takes a line such as `----` or `,,,` for a row, if it can be one.
    pub fn takes_blank(&mut self, width: usize, cell: char) -> bool {
        let is_row = self.width == width && (cell == '.' || self.marks.contains(&cell));
        self.rows += usize::from(is_row);
        self.ends_in_blank |= is_row;
        is_row
    }

    /// The reading of `row` that can come next.
    pub fn cells<'a>(&self, row: &'a Row) -> Option<&'a [char]> {
        let step = |first: u32| if first > 1 { -(self.rows as i32) } else { self.rows as i32 };
        let next = self.index.map(|first| first.wrapping_add_signed(step(first)));
        row.iter().find(|(own, _)| *own == next).map(|(_, cells)| &cells[..])
    }

    pub fn push(&mut self, row: &Row, at: u64) -> Result {
        let (width, cells) = (self.width, self.cells(row).unwrap_or_default());
        let (length, grid) = (cells.len(), format!("the grid on line {}", self.line));
        refuse_if(width > MAX_GRID_SIZE, at, "a grid goes up to n = 10000; list the columns")?;
        refuse_if(length == 0, at, format!("this is not the next row of {grid}"))?;
        refuse_if(length != width, at, format!("this row has {length} squares, unlike {grid}"))?;
        for (column, &cell) in cells.iter().enumerate() {
            match cell {
                'Q' => self.queens.push(Square::new(self.rows, column)),
                'X' => self.blocked.push(Square::new(self.rows, column)),
                _ => self.marks.extend((!self.marks.contains(&cell)).then_some(cell)),
            }
        }
        (self.rows, self.ends_in_blank) = (self.rows + 1, false);
        // Such a mark is a free square only where nothing else is one.
        let mark = self.marks.iter().find(|&&mark| UNCLEAR.contains(mark) && self.marks.len() > 1);
        let remedy = "write Q for a queen, X for a blocked square and . for a free one";
        let reason = |mark| format!("cannot tell what {mark} stands for; {remedy}");
        mark.map_or(Ok(()), |mark| refuse_if(true, at, reason(mark)))
    }

    /// Whether it is a whole matrix on one line.
    pub fn is_flat(&self) -> bool {
        self.rows == 1 && self.width > 4 && self.queens.len().pow(2) == self.width
    }

    pub fn finish(mut self) -> Result<Entry> {
        let Grid { line, width, rows, blanks_above: above, .. } = self;
        let shift = if rows + above == width { above } else { 0 };
        let n = if self.is_flat() && shift == 0 { width.isqrt() } else { width };
        let unclear = "cannot tell which empty rows are part of this grid; write . in free squares";
        refuse_if(above > shift && self.ends_in_blank, line, unclear)?;
        let shape =
            format!("the grid that starts here is {n} wide but {rows} high; make it square");
        refuse_if((rows + shift) * width != n * n, line, shape)?;
        for square in self.queens.iter_mut().chain(&mut self.blocked) {
            *square = Square::new(square.row() + shift + square.column() / n, square.column() % n);
        }
        Ok(Entry { line, board: Board::new(n, self.queens)?, blocked: self.blocked })
    }
}
