//! Pieces into boards. This is where a piece that could be several things is judged by its
//! neighbours: `1 2 3 4` above a grid only numbers its columns.

use std::{collections::VecDeque, mem::take};

use super::cells::{Row, matrix_row};
use super::line::{Line, Piece, is_bare, unread_square};
use super::run::{Notation, Run};
use super::{Entry, Error, Result, SMALLEST, grid::Grid, prose::Sense, refuse_if, words::words};

const LONE: &str = "a lone number is no board; if it is a total, put # before it";
const HEADER: &str = "this may be a header or a board; put # before it, or brackets round it";
const ZERO: &str = "0 may be the first column or an empty row; name the squares, such as b4";
const CROSSES: &str = "X marks a blocked square; write Q if these are queens";
const BLOCKED: &str = "blocked squares belong to a puzzle; give it in a file of its own";

#[derive(Default)]
pub(super) struct Assembler {
    pub is_puzzle: bool,
    /// The size that the caller states, and the one that the text does.
    pub size: Option<usize>,
    stated: Option<usize>,
    pub ready: VecDeque<Entry>,
    has_board: bool,
    run: Option<Run>,
    /// The readings of one grid that have not failed yet.
    grids: Vec<Grid>,
    /// Boards, unless they prove to number the columns of a grid or to be its first row.
    /// Each has its line, and whether that is [bare](is_bare).
    lists: Vec<(Vec<u32>, u64, bool)>,
    /// Boards, unless they prove to be the first columns of a large one.
    digits: Vec<(String, u64)>,
    /// The size of the last board, if it was a grid.
    last_grid: Option<usize>,
    /// The length of the last list, and the next serial if first numbers have counted up so far.
    last_list: (usize, Option<u32>),
    /// The width and the number of the lines just read that may be the empty top rows of a grid.
    blanks: (usize, usize),
    /// The least [`Piece::Doubt`] near this board, and the last one's first word with its count.
    doubt: Option<(usize, u64, String)>,
    alike: (String, usize),
    blocks: bool,
}

impl Assembler {
    pub fn push(&mut self, piece: Piece, line: Line) -> Result {
        match piece {
            Piece::Gap => self.gap()?,
            Piece::Refusal(reason) => refuse_if(true, line.number, reason)?,
            Piece::Doubt(reach) => self.note_doubt(reach as usize, line)?,
            Piece::Heading(Sense::Nothing) | Piece::Label(Sense::Nothing) => {}
            Piece::Heading(sense) | Piece::Label(sense) => self.blocks = sense == Sense::Blocked,
            Piece::Size(n) if self.run.as_ref().is_some_and(Run::is_short) => self.stated = Some(n),
            Piece::Size(n) => self.close().map(|()| self.stated = Some(n))?,
            Piece::Blank(width, cell) => self.blank(width, cell)?,
            Piece::Squares(..) if self.blocks => refuse_if(true, line.number, BLOCKED)?,
            Piece::Squares(notation, queens) => self.queens(notation, &queens, line)?,
            Piece::Number(column) => self.column(column, line)?,
            Piece::Digits(digits) => self.packed(digits, line)?,
            Piece::Numbers(all) => self.unpack().and_then(|()| self.numbers(all, line))?,
            Piece::Row(row) => self.unpack().and_then(|()| self.row(&row, line.number))?,
        }
        Ok(())
    }

    pub fn finish(&mut self) -> Result {
        self.close()?;
        if self.has_board { Ok(()) } else { self.refuse_doubt(usize::MAX).and(Err(Error::NoBoard)) }
    }

    /// Makes boards of whatever is open.
    pub fn close(&mut self) -> Result {
        self.unpack().and_then(|()| self.gap())?;
        if let Some(run) = self.run.take() {
            let is_lone = run.notation == Notation::Column && run.queens.len() == 1;
            refuse_if(is_lone && (self.has_board || run.is_short()), run.whole.lines[0], LONE)?;
            self.emit_run(run)?;
        }
        match take(&mut self.grids).into_iter().next() {
            Some(grid) if grid.is_flat() || self.lists.is_empty() => self.emit(grid.finish()?)?,
            _ => take(&mut self.lists).into_iter().try_for_each(|list| self.list(list))?,
        }
        (self.last_grid, self.lists) = (None, Vec::new());
        Ok(())
    }

    fn emit_run(&mut self, run: Run) -> Result {
        let has_zero = run.whole.has_zero;
        let entry = run.finish(self.size.or(self.stated))?;
        refuse_if(self.is_puzzle && has_zero && entry.board.fault().is_some(), entry.line, ZERO)?;
        self.emit(entry)
    }

    /// A doubtful line is a title beside a board that has all its queens.
    fn emit(&mut self, entry: Entry) -> Result {
        let (n, queens) = (entry.board.n(), entry.board.queens().len());
        refuse_if(!self.is_puzzle && (queens, entry.blocked.len()) == (0, n), entry.line, CROSSES)?;
        (queens < n).then(|| self.refuse_doubt(n)).transpose()?;
        self.doubt.take_if(|_| !self.is_puzzle && self.run.is_none());
        (self.has_board, self.alike.1, self.blanks) = (true, 0, (0, 0));
        self.ready.push_back(entry);
        Ok(())
    }

    pub fn refuse_doubt(&self, n: usize) -> Result {
        self.doubt.iter().try_for_each(|(reach, line, why)| refuse_if(*reach <= n, *line, why))
    }

    /// A line below named queens may be one more, and several lines alike may be a whole board.
    fn note_doubt(&mut self, reach: usize, line: Line) -> Result {
        let (word, reason) = (words(line.text).next().unwrap_or(""), unread_square(line.text));
        self.alike = (word.into(), if self.alike.0 == word { self.alike.1 + 1 } else { 1 });
        let extends = |run: &Run| run.queens.len() > 1 && run.whole.side() + 1 == reach;
        let is_more = self.run.as_ref().map_or(self.alike.1 == SMALLEST, extends);
        refuse_if(is_more && self.grids.is_empty(), line.number, &reason)?;
        self.doubt = self.doubt.take().into_iter().chain([(reach, line.number, reason)]).min();
        Ok(())
    }

    fn gap(&mut self) -> Result {
        self.run.as_mut().and_then(Run::gap).map_or(Ok(()), |ended| self.emit_run(ended))
    }

    /// Forgets what seemed a lone queen, but only heads the next board: `8`, `8 8` or `Q1`.
    pub fn drop_caption(&mut self) {
        self.run.take_if(|run| run.queens.len() == 1);
    }

    fn queens(&mut self, notation: Notation, queens: &[[u32; 2]], line: Line) -> Result {
        if self.run.as_ref().is_none_or(|run| run.notation != notation) {
            self.drop_caption();
            // A board that lacks queens may go on in this line.
            if self.run.as_ref().is_some_and(|run| run.is_short() && run.tail.queens > 0) {
                self.note_doubt(0, line)?;
            }
            self.close()?;
        }
        let new = || Run { notation, is_bare: is_bare(line), ..Run::default() };
        let run = self.run.get_or_insert_with(new);
        queens.iter().try_for_each(|&queen| run.push(queen, line.number))
    }

    fn column(&mut self, column: u32, line: Line) -> Result {
        if let Some(run) = self.run.as_mut().filter(|run| run.notation == Notation::Column) {
            return run.push([column; 2], line.number);
        }
        for (text, number) in take(&mut self.digits) {
            self.column(text.parse().unwrap_or(u32::MAX), Line { number, text: &text })?;
        }
        self.queens(Notation::Column, &[[column; 2]], line)
    }

    /// Sixteen packed lines in a row are not the columns of one large board.
    fn packed(&mut self, digits: String, line: Line) -> Result {
        self.run.take_if(|run| run.queens == [[digits.len() as u32; 2]]);
        if self.run.as_ref().is_some_and(|run| run.notation == Notation::Column) {
            return self.column(digits.parse().unwrap_or(u32::MAX), line);
        }
        self.digits.push((digits, line.number));
        self.alike.1 = 0;
        let is_open = self.run.is_some() || self.grids.len() + self.lists.len() > 0;
        if is_open || self.digits.len() > 16 { self.unpack() } else { Ok(()) }
    }

    fn unpack(&mut self) -> Result {
        take(&mut self.digits).into_iter().try_for_each(|(all, number)| {
            let each = all.bytes().map(|digit| (digit - b'0').into());
            self.numbers(each.collect(), Line { number, text: &all })
        })
    }

    /// A row of a matrix, the numbers of its columns, or a board.
    fn numbers(&mut self, all: Vec<u32>, line: Line) -> Result {
        let (row, length, is_first) = (matrix_row(&all), all.len(), !self.has_board);
        let is_ruler = all[0] <= 1 && all.windows(2).all(|two| two[1] == two[0] + 1);
        if self.grids.iter().any(|grid| grid.rows > 1 || grid.cells(&row).is_some()) {
            return self.row(&row, line.number);
        } else if length > 2 && !row.is_empty() && (all[0] <= 1 || all[0] as usize + 1 == length) {
            (!self.grids.is_empty()).then(|| self.close()).transpose()?;
            let fits = |list: &&(Vec<_>, _, _)| all[0] <= 1 && list.0.len() == length;
            let ruler = self.lists.first().filter(fits).cloned();
            self.row(&row, line.number)?;
            self.lists.extend(ruler.into_iter().chain([(all, line.number, false)]));
            return Ok(());
        } else if is_ruler && self.last_grid.take() == Some(length) {
            return Ok(());
        } else if let [(ruler, above, true)] = &self.lists[..] {
            // pandas heads a table with 0,1,2,3, and may begin each line with an index.
            let is_table = length == ruler.len() + 1 || line.text.contains(',') && all[0] > 0;
            refuse_if(is_first && is_table && ruler[0] == 0, *above, HEADER)?;
        }
        self.drop_caption();
        self.close()?;
        self.lists.push((all, line.number, is_bare(line)));
        if is_ruler { Ok(()) } else { self.close() }
    }

    /// Serial numbers count up, from the first list of their length on.
    fn list(&mut self, (all, line, is_bare): (Vec<u32>, u64, bool)) -> Result {
        let (length, serial) = self.last_list;
        let may_count = length != all.len() || serial == Some(all[0]);
        self.last_list = (all.len(), all[0].checked_add(1).filter(|_| may_count));
        let mut run = Run { is_bare: is_bare && may_count, ..Run::default() };
        all.into_iter().try_for_each(|column| run.push([column; 2], line))?;
        self.emit_run(run)
    }

    fn row(&mut self, row: &Row, line: u64) -> Result {
        if self.grids.is_empty() {
            let fits = |width: &usize| row.iter().any(|way| way.1.len() == *width);
            let ruler = self.lists.pop_if(|list| fits(&list.0.len())).map(|list| list.0.len());
            let blanks = take(&mut self.blanks);
            self.drop_caption();
            self.close()?;
            let ways = row.iter().filter(|way| ruler.is_none_or(|n| n == way.1.len()));
            self.grids.extend(ways.map(|way| Grid::new(line, way.0, way.1.len(), blanks)));
        }
        let mut errors = Vec::new();
        self.grids.retain_mut(|grid| grid.push(row, line).map_err(|why| errors.push(why)).is_ok());
        if self.grids.is_empty() { Err(errors.remove(0)) } else { self.after_row() }
    }

    fn blank(&mut self, width: usize, cell: char) -> Result {
        if self.grids.first_mut().is_some_and(|grid| grid.takes_blank(width, cell)) {
            return self.after_row();
        }
        self.blanks = (width, if width == self.blanks.0 { self.blanks.1 + 1 } else { 1 });
        self.gap()
    }

    fn after_row(&mut self) -> Result {
        self.lists.clear();
        let Grid { rows, width, .. } = self.grids[0];
        if rows == width { self.close().map(|()| self.last_grid = Some(width)) } else { Ok(()) }
    }
}
