//! Tables of queens, whose header says which field is the row and which the column.

use super::piece::cannot_read;
use super::words::{self, is_bracket, words};

const ROW_NAMES: [&str; 4] = ["row", "rows", "r", "y"];
const COLUMN_NAMES: [&str; 6] = ["column", "columns", "col", "cols", "c", "x"];

/// Where only spaces part the fields, a line with more than this is a sentence or a list.
const MAX_SPACED_FIELDS: usize = 3;

/// Spares a line of millions of columns from being split twice.
const MAX_LINE_BYTES: usize = 4096;

pub(super) struct Table {
    width: usize,
    row: usize,
    column: usize,
}

impl Table {
    /// The table below `row,column`, `x y` or `queen;col;row;note`.
    pub fn under(header: &str) -> Option<Table> {
        let (fields, _) = fields(header)?;
        let place = |names: &[&str]| {
            fields
                .iter()
                .position(|field| names.iter().any(|name| field.eq_ignore_ascii_case(name)))
        };
        let (row, column) = (place(&ROW_NAMES)?, place(&COLUMN_NAMES)?);
        // The files of a large board have the same names.
        let has_files = fields.windows(3).any(|three| three.concat().eq_ignore_ascii_case("abc"));
        (!has_files).then_some(Table { width: fields.len(), row, column })
    }

    /// The row and the column on a line, if it is a line of this table.
    pub fn queen(&self, line: &str) -> Option<Result<[u32; 2], String>> {
        let (mut fields, is_delimited) = fields(line)?;
        while fields.len() > self.width && fields.last() == Some(&"") {
            fields.pop();
        }
        // R and pandas number the lines, in a first field that has no header.
        let skipped = fields.len().saturating_sub(self.width);
        let pair = [*fields.get(self.row + skipped)?, *fields.get(self.column + skipped)?];
        let is_sum = fields[0].to_lowercase().starts_with("total");
        match pair.map(words::number) {
            _ if skipped > 1 || is_sum => None,
            [Some(row), Some(column)] => Some(Ok([row, column])),
            [None, Some(_)] if is_delimited => Some(Err(cannot_read(pair[0]))),
            [Some(_), None] if is_delimited => Some(Err(cannot_read(pair[1]))),
            _ => None,
        }
    }
}

/// The fields of a line, and whether a delimiter parts them rather than spaces.
fn fields(line: &str) -> Option<(Vec<&str>, bool)> {
    if line.len() > MAX_LINE_BYTES {
        return None;
    }
    // Inside quotes a delimiter is only text.
    let split = |delimiter: char| {
        let mut is_quoted = false;
        let parts = line.split(|c| {
            is_quoted ^= c == '"';
            c == delimiter && !is_quoted
        });
        let is_padding = |c| words::is_separator(c) || is_bracket(c);
        parts.map(|field| field.trim_matches(is_padding)).collect::<Vec<_>>()
    };
    let delimited = ['\t', ';', '|', ','].into_iter().map(split).find(|fields| fields.len() > 1);
    delimited.map(|fields| (fields, true)).or_else(|| {
        let spaced: Vec<&str> = line.split(is_bracket).flat_map(words).collect();
        (spaced.len() <= MAX_SPACED_FIELDS).then_some((spaced, false))
    })
}
