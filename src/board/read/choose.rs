//! The one place that chooses among the parsers.
//!
//! For each row:
//!
//! 1. Some readings leave no room for another, such as a line below the header of a table. The
//!    first parser in [`SURE`] that takes the row has it.
//! 2. Otherwise all of [`RIVALS`] try. The attempt that accounts for the most rows wins, so
//!    `1 2 3 4` above a grid numbers its columns. If two readings are equally long, the error names
//!    both. A flaw wins only if it lies beyond the end of every reading.
//! 3. A row that no parser takes is a title, or else an error.

use std::cmp::Ordering;
use std::io::Read;
use std::sync::Arc;

use super::leftover;

use super::input_format::InputFormat::{
    self, Algebraic, Columns, Fen, Grid, Json, Lines, Numbered, Pairs,
};
use super::layout::row::{Row, Setting};
use super::layout::rows::{IDLE, MAX_IDLE_LINES, Rows};
use super::refusal::{Result, refusal};
use super::spellings::attempt::{Above, Attempt, Context, Parser, Piece};
use super::spellings::{
    chess, columns, digits, facts, fen, grid, grid_in_a_line, header, lines, numbered, pairs,
    sentences, table,
};
use super::words::label::Label;
use super::words::title::Contents;
use crate::board::Error;

/// A parser, and the format that it reads. One without a format goes with all.
type Spelling = (Parser, Option<InputFormat>);

/// Each `parse_next` reads a row that is like the last, and so spares it the other parsers.
const SURE: [Spelling; 11] = [
    (columns::parse_declared, Some(Columns)),
    (pairs::parse_next, Some(Pairs)),
    (digits::parse_next, Some(Columns)),
    (table::parse_line, Some(Pairs)),
    (lines::parse, Some(Lines)),
    (table::parse_header, Some(Pairs)),
    (header::parse, None),
    (chess::parse_next, Some(Algebraic)),
    (numbered::parse, Some(Numbered)),
    (facts::parse, None),
    (sentences::parse, None),
];

const GRID: Spelling = (grid::parse, Some(Grid));

const RIVALS: [Spelling; 10] = [
    GRID,
    (grid::parse_indexed, Some(Grid)),
    (grid_in_a_line::parse, Some(Grid)),
    (columns::parse, Some(Columns)),
    (digits::parse, Some(Columns)),
    (numbered::parse_as_rival, Some(Numbered)),
    (header::parse_as_rival, Some(Numbered)),
    (pairs::parse, Some(Pairs)),
    (chess::parse, Some(Algebraic)),
    (fen::parse, Some(Fen)),
];

/// What was read of one row or more.
pub struct Item {
    pub piece: Piece,
    pub line: u64,
    /// How many empty lines, comments and rules lie above it.
    pub gap: usize,
    /// The size that it states for itself.
    pub size: Option<usize>,
    /// Its label, or the whole of a title, unless a parser has read those words.
    pub label: Option<Arc<Label>>,
    pub comment: Option<Arc<Label>>,
}

pub struct Chooser<R> {
    rows: Rows<R>,
    /// Its size is the caller's.
    pub context: Context,
    /// The last size that a line of the text stated.
    stated: Option<usize>,
    last_data: u64,
}

impl<R: Read> Chooser<R> {
    pub fn new(input: R) -> Chooser<R> {
        Chooser { rows: Rows::new(input), context: Context::default(), stated: None, last_data: 0 }
    }

    pub fn next(&mut self) -> Result<Option<Item>> {
        let (mut gap, mut comment, mut is_among_rules) = (0, None, false);
        while let Some(mut row) = self.rows.next()? {
            gap += row.gap;
            comment = row.comment.take().or(comment);
            let size = self.context.size.or(row.size).or(self.stated);
            let context = Context { size, ..self.context };

            let attempt = match row.setting {
                // Only a grid can begin with rules, and it has looked past all of them.
                Setting::Rule if is_among_rules => None,
                Setting::Rule => self.best(&[GRID], &row, &context)?,
                _ => self.attempt(&row, &context)?,
            };
            let (piece, label) = match attempt {
                Some(attempt) => self.accept(attempt, &row)?,
                None if row.setting == Setting::Rule => {
                    (gap, is_among_rules) = (gap + 1, true);
                    continue;
                }
                None if row.line - self.last_data > MAX_IDLE_LINES => {
                    return Err(refusal(row.line, IDLE));
                }
                None => {
                    (Piece::Title, Some(Arc::new(leftover::title(&row, &mut self.rows, &context)?)))
                }
            };
            // The n in a title such as `n = 8: done` may be of any board.
            let is_prose = matches!(piece, Piece::Title) && row.setting == Setting::Line;
            let size = row.size.filter(|_| !is_prose);
            return Ok(Some(Item { piece, line: row.line, gap, size, label, comment }));
        }
        Ok(None)
    }

    fn attempt(&mut self, row: &Row, context: &Context) -> Result<Option<Attempt>> {
        let mut sure = SURE.iter().filter(|spelling| allows(context, spelling.1, row));
        if let Some(attempt) = sure.find_map(|(parse, _)| parse(row, &mut self.rows, context)) {
            return Ok(Some(attempt));
        }
        let best = self.best(&RIVALS, row, context)?;
        Ok(best.or_else(|| lines::parse_leftover(row, &mut self.rows, context)))
    }

    fn best(
        &mut self,
        rivals: &[Spelling],
        row: &Row,
        context: &Context,
    ) -> Result<Option<Attempt>> {
        let rank = |attempt: &Attempt| (attempt.rows, attempt.outcome.is_ok());
        let (mut best, mut equal): (Option<(Attempt, _)>, _) = (None, None);
        for &(parse, format) in rivals.iter().filter(|spelling| allows(context, spelling.1, row)) {
            let Some(attempt) = parse(row, &mut self.rows, context) else { continue };
            match best.as_ref().map(|(best, _)| rank(&attempt).cmp(&rank(best))) {
                None | Some(Ordering::Greater) => (best, equal) = (Some((attempt, format)), None),
                Some(Ordering::Equal) if attempt.outcome.is_ok() => equal = Some((attempt, format)),
                Some(_) => {}
            }
        }
        match (best, equal) {
            (Some(best), Some(equal)) => Err(two_readings(row.line, best, equal, context)),
            (best, _) => Ok(best.map(|(attempt, _)| attempt)),
        }
    }

    /// Takes the rows of an attempt. Returns its piece, and any label that is still to be heeded.
    fn accept(&mut self, attempt: Attempt, row: &Row) -> Result<(Piece, Option<Arc<Label>>)> {
        let rows_below = attempt.rows.saturating_sub(1);
        // A board that a damaged line cuts short is not to blame.
        let cause =
            |flaw| self.rows.error_after(rows_below).filter(|_| attempt.rows > 0).unwrap_or(flaw);
        let mut piece = attempt.outcome.map_err(cause)?;
        self.rows.skip(rows_below);
        self.last_data = row.line;

        let mut label = row.label.clone();
        match &mut piece {
            Piece::Size(n) => {
                self.stated = Some(*n);
                return Ok((piece, None));
            }
            Piece::Squares(squares) if squares.reads_label => label = None,
            Piece::Header => label = None,
            _ => {}
        }
        self.context.above = attempt.above;
        if let Piece::Numbers { numbers, is_bare: true } = &mut piece
            && lines::goes_on(&mut self.rows, &self.context)
        {
            numbers.extend(std::iter::from_fn(|| self.rows.next_if_number()));
            if numbers.len() >= lines::LONG_LIST {
                self.context.above = Above::LongList;
            }
        }
        if label.as_ref().is_some_and(|label| label.contents == Contents::Data) {
            return Err(leftover::unreadable(row, self.context.format));
        }
        Ok((piece, label))
    }
}

/// Whether the caller's format lets a parser try. A puzzle may name squares beside any board.
fn allows(context: &Context, format: Option<InputFormat>, row: &Row) -> bool {
    match (context.format, format) {
        (None, _) | (_, None) => true,
        (Some(Json), _) => row.may_be_json,
        (Some(wanted), Some(format)) => {
            wanted == format || context.is_puzzle && matches!(format, Pairs | Algebraic)
        }
    }
}

type Reading = (Attempt, Option<InputFormat>);

fn two_readings(line: u64, first: Reading, second: Reading, context: &Context) -> Error {
    let (first, for_first) = describe(first, context);
    let (second, for_second) = describe(second, context);
    let remedy = format!("for the first {for_first}, and for the second {for_second}");
    refusal(line, format_args!("this may be {first}, or {second}; {remedy}"))
}

/// What a reading makes of the row, and how to ask for it.
fn describe((attempt, format): Reading, context: &Context) -> (String, String) {
    let format = format.map_or(String::new(), |format| format.to_string());
    let (what, n) = match (attempt.outcome, attempt.above) {
        (Ok(Piece::Header), _) => return ("a header".into(), "put # before it".into()),
        (_, Above::Numbered { n, .. }) => ("a serial number and a board", n),
        (Ok(Piece::Boards(boards)), _) => ("a board", boards[0].board.n()),
        _ => return (format.clone(), format!("give --input-format {format}")),
    };
    let size = if context.size.is_none() { format!("--n {n} or ") } else { String::new() };
    (format!("{what} of n = {n}"), format!("give {size}--input-format {format}"))
}
