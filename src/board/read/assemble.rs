//! Pieces into boards. This is where a piece that could be several things is judged by its
//! neighbours: `1 2 3 4` above a grid only numbers its columns.

use std::collections::VecDeque;

use super::cells::Cell;
use super::grid::Grid;
use super::piece::Piece;
use super::run::{Notation, Run};
use super::{Entry, Purpose};
use crate::board::Error;

/// So many packed lines in a row are not the columns of one large board.
const DIGITS_LOOKAHEAD: usize = 16;

/// What has been read but is not yet a board.
#[derive(Default)]
enum Open {
    #[default]
    Nothing,
    Grid(Grid),
    Run(Run),
    /// A list that may yet prove to number the columns of a grid, or to be its first row.
    List(Vec<u32>, u64),
    /// Lines of [`Piece::Digits`].
    Digits(Vec<(String, u64)>),
}

pub(super) struct Assembler {
    purpose: Purpose,
    open: Open,
    /// The size of the last board, if it was a grid.
    last_grid: Option<usize>,
    /// The width and the number of the lines just read that may be the empty top rows of a grid.
    possible_rows: (usize, usize),
    pub ready: VecDeque<Entry>,
}

impl Assembler {
    pub fn new(purpose: Purpose) -> Assembler {
        let ready = VecDeque::new();
        Assembler { purpose, open: Open::Nothing, last_grid: None, possible_rows: (0, 0), ready }
    }

    pub fn push(&mut self, piece: Piece, line: u64) -> Result<(), Error> {
        let (width_above, lines_above) = std::mem::take(&mut self.possible_rows);
        match piece {
            Piece::Rule(width) | Piece::EmptyFields(width) => {
                if let Open::Grid(grid) = &mut self.open
                    && grid.width() == width
                    && (grid.leaves_cells_empty || matches!(piece, Piece::Rule(_)))
                {
                    grid.push_empty_row();
                    return if grid.is_full() { self.close() } else { Ok(()) };
                }
                self.possible_rows =
                    (width, if width == width_above { lines_above + 1 } else { 1 });
                self.gap()
            }
            Piece::Gap => {
                self.possible_rows = (width_above, lines_above);
                self.gap()
            }
            Piece::Digits(digits) => self.digits(digits, line),
            Piece::Number(column) => self.column(column, line),
            Piece::Numbers(numbers) => self.numbers(numbers, line),
            Piece::Pairs(pairs) => self.queens(Notation::RowAndColumn, pairs, line),
            Piece::Squares(squares) => self.queens(Notation::RankAndFile, squares, line),
            Piece::Row(cells) => {
                self.row(&cells, line)?;
                if let Open::Grid(grid) = &mut self.open
                    && grid.width() == width_above
                {
                    grid.possible_rows_above = lines_above;
                }
                Ok(())
            }
        }
    }

    /// Makes boards of whatever is open.
    pub fn close(&mut self) -> Result<(), Error> {
        self.unpack_digits()?;
        self.gap()?;
        match std::mem::take(&mut self.open) {
            Open::Nothing | Open::Digits(_) => {}
            Open::Grid(grid) => self.ready.push_back(grid.finish(self.purpose)?),
            Open::List(columns, line) => self.list(columns, line)?,
            Open::Run(run) => self.ready.push_back(run.finish(self.purpose)?),
        }
        self.last_grid = None;
        Ok(())
    }

    fn gap(&mut self) -> Result<(), Error> {
        if let Open::Run(run) = &mut self.open {
            self.ready.extend(run.gap(self.purpose)?);
        }
        Ok(())
    }

    fn queens(
        &mut self,
        notation: Notation,
        queens: impl IntoIterator<Item = [u32; 2]>,
        line: u64,
    ) -> Result<(), Error> {
        if !self.is_in_run(notation) {
            self.drop_caption(|_| true);
            self.close()?;
            self.open = Open::Run(Run::new(notation));
        }
        let Open::Run(run) = &mut self.open else { return Ok(()) };
        queens.into_iter().try_for_each(|queen| run.push(queen, line))
    }

    fn is_in_run(&self, notation: Notation) -> bool {
        matches!(&self.open, Open::Run(run) if run.notation() == notation)
    }

    fn column(&mut self, column: u32, line: u64) -> Result<(), Error> {
        if let Open::Digits(held) = &mut self.open {
            // They were the first columns of a large board.
            let held = std::mem::take(held);
            self.open = Open::Nothing;
            for (digits, line) in held {
                self.column(digits.parse().unwrap_or(u32::MAX), line)?;
            }
        }
        self.queens(Notation::Column, [[column; 2]], line)
    }

    fn digits(&mut self, digits: String, line: u64) -> Result<(), Error> {
        let is_size = |[number, _]: [u32; 2]| number as usize == digits.len();
        if self.is_in_run(Notation::Column) && !self.drop_caption(is_size) {
            return self.column(digits.parse().unwrap_or(u32::MAX), line);
        }
        match &mut self.open {
            Open::Digits(held) if held.len() < DIGITS_LOOKAHEAD => held.push((digits, line)),
            Open::Nothing => self.open = Open::Digits(vec![(digits, line)]),
            Open::Digits(_) => {
                self.unpack_digits()?;
                self.numbers(each_digit(&digits), line)?;
            }
            _ => self.numbers(each_digit(&digits), line)?,
        }
        Ok(())
    }

    fn unpack_digits(&mut self) -> Result<(), Error> {
        let Open::Digits(held) = &mut self.open else { return Ok(()) };
        let held = std::mem::take(held);
        self.open = Open::Nothing;
        held.into_iter().try_for_each(|(digits, line)| self.numbers(each_digit(&digits), line))
    }

    fn numbers(&mut self, numbers: Vec<u32>, line: u64) -> Result<(), Error> {
        self.unpack_digits()?;
        if let [row, column] = numbers[..] {
            return self.queens(Notation::RowAndColumn, [[row, column]], line);
        }
        let is_in_grid = match &self.open {
            Open::Grid(_) => true,
            Open::List(first, _) => is_binary(first) && first.len() == numbers.len(),
            _ => false,
        };
        // One list of zeros and ones may be columns, unless it holds a whole matrix.
        let is_matrix = numbers.iter().filter(|&&mark| mark == 1).count().pow(2) == numbers.len();
        if is_binary(&numbers) && (is_in_grid || is_matrix && numbers.len() > 4) {
            return self.row(&cells(&numbers), line);
        }
        if is_ruler(&numbers) && self.last_grid.take() == Some(numbers.len()) {
            return Ok(());
        }
        self.drop_caption(|_| true);
        self.drop_ruler_above(&numbers);
        self.close()?;
        if is_binary(&numbers) || is_ruler(&numbers) {
            self.open = Open::List(numbers, line);
            return Ok(());
        }
        self.list(numbers, line)
    }

    fn list(&mut self, columns: Vec<u32>, line: u64) -> Result<(), Error> {
        let mut run = Run::new(Notation::Column);
        columns.into_iter().try_for_each(|column| run.push([column; 2], line))?;
        // An empty list has no queen to give it a line.
        self.ready.push_back(Entry { line, ..run.finish(self.purpose)? });
        Ok(())
    }

    fn row(&mut self, row: &[Cell], line: u64) -> Result<(), Error> {
        self.unpack_digits()?;
        self.drop_caption(|_| true);
        let mut grid = match std::mem::take(&mut self.open) {
            Open::Grid(grid) => grid,
            Open::List(first, first_line) if first.len() == row.len() && is_binary(&first) => {
                let mut grid = Grid::new(row.len(), first_line)?;
                grid.push(&cells(&first), first_line)?;
                grid
            }
            Open::List(ruler, _) if ruler.len() == row.len() => Grid::new(row.len(), line)?,
            other => {
                self.open = other;
                self.close()?;
                Grid::new(row.len(), line)?
            }
        };
        grid.push(row, line)?;
        if grid.is_full() {
            self.last_grid = Some(grid.width());
            self.ready.push_back(grid.finish(self.purpose)?);
        } else {
            self.open = Open::Grid(grid);
        }
        Ok(())
    }

    /// Forgets what seemed a lone queen, but only heads the next board: `8`, `8 8` or `Q1`.
    fn drop_caption(&mut self, fits: impl Fn([u32; 2]) -> bool) -> bool {
        let is_caption = matches!(&self.open, Open::Run(run) if run.only_queen().is_some_and(fits));
        if is_caption {
            self.open = Open::Nothing;
        }
        is_caption
    }

    /// Forgets the column numbers above what may be the first row of a matrix.
    fn drop_ruler_above(&mut self, row: &[u32]) {
        let fits = |ruler: &[u32]| is_ruler(ruler) && ruler.len() == row.len() && is_binary(row);
        if matches!(&self.open, Open::List(ruler, _) if fits(ruler) && row.contains(&0)) {
            self.open = Open::Nothing;
        }
    }
}

fn is_binary(numbers: &[u32]) -> bool {
    numbers.iter().all(|&number| number <= 1)
}

/// `0 1 2 3` or `1 2 3 4`.
fn is_ruler(numbers: &[u32]) -> bool {
    [0, 1].iter().any(|&first| numbers.iter().zip(first..).all(|(&number, next)| number == next))
}

fn cells(marks: &[u32]) -> Vec<Cell> {
    marks.iter().map(|&mark| if mark == 1 { Cell::Queen } else { Cell::Free }).collect()
}

fn each_digit(digits: &str) -> Vec<u32> {
    digits.chars().filter_map(|digit| digit.to_digit(10)).collect()
}
