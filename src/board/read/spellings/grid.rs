//! A grid or a matrix, with a line for each row. [`signs`](crate::board::read::signs) has the
//! forms of a row.
//!
//! ```text
//! grid = [ruler] row... [ruler]         with any borders between them
//! row  = [index] signs [index]          where the index counts by one, up or down
//!
//! .Q..        1 2 3 4       4 | . Q . . | 4        [[0, 1, 0, 0],       ,Q,,
//! ...Q        0 1 0 0       3 | . . . Q | 3         [0, 0, 0, 1],       ,,,Q
//! Q...        0 0 0 1       2 | Q . . . | 2         [1, 0, 0, 0],       ,,,
//! ..Q.        ...           ...                     [0, 0, 1, 0]]       ,,Q,
//! ```
//!
//! A line such as `----` or `,,,` is a row only in a grid whose free squares look the same.

use std::ops::Range;
use std::sync::Arc;

use super::attempt::{Above, Attempt, Context, Entry, Piece};
use super::drawing::Drawing;
use super::grid_row::GridRow;
use super::ruler;
use crate::board::Error;
use crate::board::read::layout::row::{Below, Row, Setting};
use crate::board::read::refusal::{Result, refusal};
use crate::board::read::signs::{EMPTY, cells};
use crate::board::read::words::label::Label;

const EMPTY_ROWS: &str =
    "cannot tell which empty rows are part of this grid; write . in free squares";

/// Reads a grid whose rows have no index.
pub fn parse(row: &Row, below: &mut dyn Below, context: &Context) -> Option<Attempt> {
    Reader::new(row, below, context, false).attempt()
}

/// Reads a grid whose rows have one. Both may be tried on `1 0 1 0 0`, but only an index reaches 2.
pub fn parse_indexed(row: &Row, below: &mut dyn Below, context: &Context) -> Option<Attempt> {
    Reader::new(row, below, context, true).attempt()
}

/// Walks down the rows of one grid.
struct Reader<'a> {
    first: &'a Row,
    below: &'a mut dyn Below,
    context: &'a Context,
    has_index: bool,
    /// The row to look at next, counted from the first.
    next: usize,
    /// How many rows are certain to be part of the grid.
    understood: usize,
    /// Whether the rules above the top row may be empty rows of the grid.
    has_empty_top: bool,
    /// The label of the top row, which the rows of one list share.
    label: Option<Arc<Label>>,
}

impl<'a> Reader<'a> {
    fn new(
        first: &'a Row,
        below: &'a mut dyn Below,
        context: &'a Context,
        has_index: bool,
    ) -> Self {
        Reader {
            first,
            below,
            context,
            has_index,
            next: 0,
            understood: 0,
            has_empty_top: false,
            label: None,
        }
    }

    fn row(&mut self, index: usize) -> Option<&Row> {
        index.checked_sub(1).map_or(Some(self.first), |index| self.below.get(index))
    }

    fn attempt(mut self) -> Option<Attempt> {
        let (top, rules_above) = self.find_top()?;
        let top_row = self.next;
        let is_after_words = self.first.has_worded_label() && self.first.setting == Setting::Line;
        let outcome = self.read(&top, rules_above).map(Piece::Boards);

        // Rules begin a grid only if they may be its top rows. And a single row that no other
        // follows may be something else: `Version: 1.1.1`, or the wrong board `0 0 0 0`.
        let is_single = outcome.is_err() && self.understood <= top_row + 1;
        if self.first.setting == Setting::Rule && !self.has_empty_top
            || is_single && (is_after_words || top.signs.iter().all(|&sign| sign == '0'))
        {
            return None;
        }
        let rows = if outcome.is_ok() { self.next } else { self.understood };
        Some(Attempt { rows, outcome, above: Above::Other })
    }

    /// Goes past any ruler and rules to the first row with something in it. Returns that row, and
    /// where the rules are.
    fn find_top(&mut self) -> Option<(GridRow, Range<usize>)> {
        let ruler = self.first.numbers.as_ref().and_then(|_| ruler::of(self.first));
        self.next = usize::from(ruler.is_some());
        let rules = self.skip_rules();

        let has_index = self.has_index;
        let row = self.row(self.next)?;
        let top = GridRow::of(row, has_index).filter(GridRow::may_be_the_top)?;
        // Above an empty line, `1 2 3 4` is a board, unless the rows have numbers too.
        let is_apart = row.gap > 0 && !has_index;
        self.label = row.label.clone();
        if ruler.is_some_and(|ruler| ruler.columns != top.signs.len() || is_apart) {
            return None;
        }
        // One sign is a board only if it is all that there is.
        let is_first = self.context.above == Above::Nothing && self.first.is_bare();
        (top.signs.len() > 1 || is_first && self.row(1).is_none()).then_some((top, rules))
    }

    /// The next row, if it can be the one that lies so far below the top.
    fn next_row(&mut self, top: &GridRow, depth: usize) -> Option<GridRow> {
        let (has_index, label) = (self.has_index, self.label.as_ref().map(Arc::as_ptr));
        let row = self.row(self.next)?;
        let has_own_label = row.label.as_ref().is_some_and(|own| Some(Arc::as_ptr(own)) != label);
        if has_own_label && !has_index {
            return None;
        }
        GridRow::of(row, has_index).filter(|row| row.index == top.index_below(depth))
    }

    /// Adds the rows below the top one. Returns the rules below the last, and whether the rows are
    /// evenly spaced.
    fn add_rows(&mut self, top: &GridRow, drawing: &mut Drawing) -> Result<(Range<usize>, bool)> {
        let (mut least_spacing, mut is_even) = (None, true);
        loop {
            self.next += 1;
            self.understood = self.next;
            let rules = self.skip_rules();
            let empty_rows = self.empty_rows(rules.clone(), drawing);
            let gaps: usize =
                (rules.start..=rules.end).filter_map(|at| Some(self.row(at)?.gap)).sum();
            let spacing = (gaps + rules.len() - empty_rows) / (empty_rows + 1);

            // A grid ends where its rows lie further apart than before, but for a stray line in one
            // that lacks rows. Grids with no such place between them are read together, so that a
            // lost row shows.
            let is_full = drawing.height >= drawing.width;
            let is_wider =
                least_spacing.is_some_and(|least| spacing > least && (least > 0 || is_full));
            if is_wider || is_full && empty_rows > 0 {
                return Ok((rules, is_even));
            }
            let row = self.next_row(top, drawing.height + empty_rows);
            let belongs = |row: &GridRow| !drawing.is_whole() || row.signs.len() == drawing.width;
            let Some(row) = row.filter(belongs) else { return Ok((rules, is_even)) };
            drawing.add_empty_rows(empty_rows);
            drawing.add_row(&row.signs, row.line)?;

            let least = least_spacing.unwrap_or(spacing);
            is_even &= spacing == least && empty_rows == 0;
            least_spacing = Some(least.min(spacing));
        }
    }

    fn read(&mut self, top: &GridRow, rules_above: Range<usize>) -> Result<Vec<Entry>> {
        let mut drawing = Drawing::new(top.signs.len(), top.line)?;
        drawing.add_row(&top.signs, top.line)?;
        let (rules_below, is_even) = self.add_rows(top, &mut drawing)?;

        let (width, height) = (drawing.width, drawing.height);
        if drawing.is_whole() && (height == width || is_even) {
            if !self.skip_ruler(width) {
                self.next = rules_below.start;
            }
            return drawing.finish(0, self.context.is_puzzle);
        }

        // The rows that it lacks may be among the rules above and below it.
        let above = self.empty_rows(rules_above, &drawing);
        let below = self.empty_rows(rules_below, &drawing);
        self.has_empty_top = above > 0 && height < width;
        if height > width || height + above + below < width {
            return Err(self.not_square(top, &drawing));
        }
        // A spreadsheet may have an empty row below a title, and may not save its last empty rows.
        let has_title = self.first.line > self.first.gap as u64 + 1;
        let may_be_cut = below == 0 && has_title && drawing.is_empty_row(&vec![EMPTY; width]);
        if above > 0 && (height + above + below != width || may_be_cut) {
            return Err(refusal(top.line, EMPTY_ROWS));
        }
        self.skip_ruler(width);
        drawing.finish(above, self.context.is_puzzle)
    }

    /// Goes past the rules at the next row, and returns where they are.
    fn skip_rules(&mut self) -> Range<usize> {
        let start = self.next;
        while self.row(self.next).is_some_and(|row| row.setting == Setting::Rule) {
            self.next += 1;
        }
        start..self.next
    }

    /// How many of some rules look like a row of the drawing.
    fn empty_rows(&mut self, rules: Range<usize>, drawing: &Drawing) -> usize {
        let signs = rules.filter_map(|index| cells(&self.row(index)?.text));
        signs.filter(|signs| drawing.is_empty_row(signs)).count()
    }

    /// Goes past the numbers of the columns, if they are below the grid.
    fn skip_ruler(&mut self, width: usize) -> bool {
        let has_index = self.has_index;
        let row =
            self.row(self.next).filter(|row| row.numbers.is_some() && (row.gap == 0 || has_index));
        let is_ruler = row.and_then(ruler::of).is_some_and(|ruler| ruler.columns == width);
        self.next += usize::from(is_ruler);
        is_ruler
    }

    /// Blames the line that cuts the grid short, if there is one.
    fn not_square(&mut self, top: &GridRow, drawing: &Drawing) -> Error {
        let (start, width, height) = (top.line, drawing.width, drawing.height);
        let shape = format!("is {width} wide but {height} high");
        match self.row(self.understood).filter(|row| row.gap == 0 && row.setting != Setting::Rule) {
            Some(row) if height < width => {
                let reason =
                    format!("this is not the next row of the grid on line {start}, which {shape}");
                refusal(row.line, reason)
            }
            _ => refusal(start, format_args!("the grid that starts here {shape}; make it square")),
        }
    }
}
