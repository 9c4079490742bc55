//! The header of a table of boards or of a matrix, and the files below a grid.
//!
//! ```text
//! col1,col2,col3,col4        ,0,1,2,3          a b c d
//! 2,4,1,3                    0,1,3,0,2         . Q . .
//! ```
//!
//! `c1,c2,c3,c4` and `0,1,2,3` are also wrong boards, so they are headers only above a line that
//! has a field for each name.

use super::attempt::{Above, Attempt, Context, Piece};
use super::ruler::{self, Style};
use crate::board::read::fields::delimiter;
use crate::board::read::layout::row::{Below, Row, Setting};
use crate::board::read::list;
use crate::board::read::signs::cells;

/// Reads a line that can only be a header.
pub fn parse(row: &Row, below: &mut dyn Below, _: &Context) -> Option<Attempt> {
    let ruler = ruler::of(row)?;
    let n = ruler.columns;
    let is_header = match ruler.style {
        Style::Files => true,
        Style::Names => first_line(below).is_some_and(|next| has_a_value_for_each(next, n)),
        // The next line has an index before its n columns, and is no board of its own.
        Style::Numbers => first_line(below).and_then(Row::bare_numbers).is_some_and(|next| {
            let has_corner = !row.text.starts_with(|c: char| c.is_ascii_digit());
            next.len() == n + 1 && next[0] <= 1 && (has_corner || !list::is_permutation(next))
        }),
    };
    is_header.then(|| Attempt::of_row(Ok(Piece::Header), Above::Header(n)))?
}

/// pandas heads a table with `0,1,2,3`. That is a rival to reading the line as a board.
pub fn parse_as_rival(row: &Row, below: &mut dyn Below, context: &Context) -> Option<Attempt> {
    let numbers = row.bare_numbers().filter(|_| context.above == Above::Nothing)?;
    let n = ruler::of(row).filter(|_| numbers[0] == 0 && delimiter(&row.text).is_some())?.columns;
    let is_board = |next: &[u32]| next.len() == n && next[0] > 0 && list::is_permutation(next);
    let is_likely = below.get(0).and_then(Row::bare_numbers).is_some_and(is_board);
    is_likely.then(|| Attempt::of_row(Ok(Piece::Header), Above::Header(n)))?
}

/// The row below a header, past the rule that may underline it.
fn first_line(below: &mut dyn Below) -> Option<&Row> {
    let is_underlined = below.get(0)?.setting == Setting::Rule;
    below.get(usize::from(is_underlined))
}

/// Whether a row has n numbers or cells, perhaps after an index.
fn has_a_value_for_each(row: &Row, n: usize) -> bool {
    let after_index = row.text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '"');
    let counts = [
        row.numbers.as_ref().map(Vec::len),
        cells(&row.text).map(|cells| cells.len()),
        cells(after_index).map(|cells| cells.len()),
    ];
    counts.into_iter().flatten().any(|count| count == n || count == n + 1)
}
