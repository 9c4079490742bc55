//! A table of squares, under a header that names the row and the column.
//!
//! ```text
//! row,column,note        | col | row |         x y          row  col
//! 1,2,seen               |-----|-----|         2 1       0    1    2
//! 2,4,                   |  2  |  1  |         4 2       1    2    4
//! ```
//!
//! The lines may begin with an index that has no header, if it counts by one. A field such as
//! `kind` may say `queen` or `blocked`. Notes and names are passed over, unless they speak of
//! blocking.

use super::attempt::{Above, Attempt, Context, Piece, Squares, Table};
use crate::board::read::fields::{field_number, unpadded, unquoted};
use crate::board::read::layout::row::{Below, Row, Setting};
use crate::board::read::named::Notation;
use crate::board::read::refusal::{cannot_read, refusal};
use crate::board::read::words::label::{Role, role_of};

const ROWS: [&str; 4] = ["row", "rows", "r", "y"];
const COLUMNS: [&str; 6] = ["column", "columns", "col", "cols", "c", "x"];
/// The fields that say nothing of what stands on the square.
const REMARKS: [&str; 14] = [
    "", "#", "no", "nr", "id", "index", "name", "queen", "note", "notes", "comment", "comments",
    "remark", "remarks",
];
const MAX_LINE_BYTES: usize = 4096;

pub fn parse_header(row: &Row, below: &mut dyn Below, _: &Context) -> Option<Attempt> {
    let may_be_header = row.numbers.is_none()
        && row.label.is_none()
        && row.text.len() < MAX_LINE_BYTES
        && row.text.contains(['r', 'R', 'y', 'Y']);
    let text = may_be_header.then(|| row.text.to_lowercase())?;
    let names = split(&text);
    let place = |known: &[&str]| names.iter().position(|name| known.contains(name));
    let (row_at, column_at) = (place(&ROWS)?, place(&COLUMNS)?);
    // The files of a large board have the same names, and spaces also part the words of a title.
    if names.contains(&"b") || names.len() > 3 && separator(&text).is_none() {
        return None;
    }

    // `| |R|X| |` is the row of a grid, unless numbers follow.
    let has_a_digit = |row: &Row| row.text.contains(|c: char| c.is_ascii_digit());
    if !(0..2).any(|index| below.get(index).is_some_and(has_a_digit)) {
        return None;
    }

    let mut index_at = |index| {
        let fields = split(&below.get(index)?.text);
        field_number(fields.first().filter(|_| fields.len() == names.len() + 1)?)
    };
    let first = index_at(0);
    let has_index = first.is_some_and(|first| first <= 1 && index_at(1) == Some(first + 1));
    let shift = usize::from(has_index);
    let is_kind =
        |name: &&str| ![&ROWS[..], &COLUMNS, &REMARKS].iter().any(|all| all.contains(name));
    let table = Table {
        width: names.len() + shift,
        row: row_at + shift,
        column: column_at + shift,
        has_kinds: names.iter().any(is_kind),
    };
    Attempt::of_row(Ok(Piece::Header), Above::Table(table))
}

pub fn parse_line(row: &Row, _: &mut dyn Below, context: &Context) -> Option<Attempt> {
    let Above::Table(table) = context.above else { return None };
    // What looks like a label may be the start of a line whose note has a colon.
    let reads_label = row.has_worded_label() && row.setting == Setting::Line;
    let text = if reads_label { row.whole() } else { row.text.as_str().into() };
    let mut fields = split(&text);
    if fields.first()?.to_lowercase().starts_with("total") {
        return Attempt::of_row(Ok(Piece::Header), Above::Other);
    }
    let width = fields.len();
    fields.resize(width.max(table.width), "");
    let pair = [fields[table.row], fields[table.column]];
    let at = match pair.map(field_number) {
        [Some(row), Some(column)] if width <= table.width => [row, column],
        [None, None] => return None,
        // After a gap, this is something else than the table. So is `Puzzle 2`.
        _ if row.gap > 0 || separator(&text).is_none() && row.numbers.is_none() => return None,
        [Some(_), None] => return Attempt::flawed(cannot_read(row.line, pair[1])),
        [None, Some(_)] => return Attempt::flawed(cannot_read(row.line, pair[0])),
        _ => {
            return Attempt::flawed(refusal(row.line, "this line has more fields than its header"));
        }
    };

    let role = match role_of(&text) {
        Role::Unknown | Role::Unstated if table.has_kinds => Role::Unknown,
        Role::Unknown => Role::Unstated,
        role => role,
    };
    let squares = Squares::new(Notation::RowAndColumn, vec![at]);
    Attempt::of_row(Ok(Piece::Squares(Squares { role, reads_label, ..squares })), context.above)
}

fn separator(text: &str) -> Option<char> {
    let outside_quotes = text.split('"').step_by(2);
    ['\t', ';', '|', ',']
        .into_iter()
        .find(|&mark| outside_quotes.clone().any(|part| part.contains(mark)))
}

/// The fields, without the empty ones at the end. Unlike a list, a table keeps those at the start,
/// and its notes may have separators within quotes.
fn split(text: &str) -> Vec<&str> {
    // A spreadsheet may have the whole line in its first cell.
    let inner = unpadded(text);
    let is_one_cell = inner.contains(' ') && !inner.contains(['\t', ';', '|', ',']);
    let Some(mark) = separator(text).filter(|_| !is_one_cell) else {
        return inner.split_whitespace().map(unquoted).collect();
    };
    let mut is_quoted = false;
    let is_separator = |c| {
        is_quoted ^= c == '"';
        c == mark && !is_quoted
    };
    let mut fields: Vec<&str> = text.split(is_separator).map(unquoted).collect();
    while fields.pop_if(|field| field.is_empty()).is_some() {}
    fields
}
