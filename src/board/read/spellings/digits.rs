//! Each row's column as one digit, with no separators.
//!
//! ```text
//! 2413      15863724      Solution 2: 5147365
//! ```
//!
//! Digits that have each column once are a board. Others may be a wrong board or just a number, and
//! are a board if their neighbours, their label or the stated size say so.

use super::attempt::{Above, Attempt, Context, Piece};
use crate::board::read::fields::unpadded;
use crate::board::read::input_format::InputFormat;
use crate::board::read::layout::row::{Below, Row};
use crate::board::read::list::{self, Evidence, SMALLEST};

/// How far to look for the next board, past titles.
const ROWS_AHEAD: usize = 3;

/// As many digits as the board above has can only be another board.
pub fn parse_next(row: &Row, below: &mut dyn Below, context: &Context) -> Option<Attempt> {
    let is_next = context.above == Above::Digits(row.text.len()) && row.is_bare();
    is_next.then(|| parse(row, below, context))?
}

pub fn parse(row: &Row, below: &mut dyn Below, context: &Context) -> Option<Attempt> {
    let list = digits(row)?;
    let n = list.len();
    let is_meant = match &row.label {
        // `Nodes: 1432` is a title with a doubt.
        Some(label) if !label.is_numbered => {
            list::is_solution(&list) && n >= SMALLEST || context.above == Above::Digits(n)
        }
        Some(_) if n >= SMALLEST && list::fits(&list) => true,
        _ => is_meant_as_a_board(row, &list, below, context),
    };
    if !is_meant {
        return None;
    }
    let evidence = Evidence { is_like_the_last: true, ..context.evidence(n) };
    let outcome =
        list::board(&list, row.line, evidence).map(|board| Piece::listed(board, row.line));
    Attempt::of_row(outcome, Above::Digits(n))
}

/// The digits of a row that is one number. Those of a matrix are only 0 and 1.
fn digits(row: &Row) -> Option<Vec<u32>> {
    let is_one_number = row.numbers.as_ref().is_some_and(|numbers| numbers.len() == 1);
    let list = is_one_number.then(|| list::packed(unpadded(&row.text)))??;
    let is_matrix_row = list.contains(&0) && list.iter().all(|&digit| digit <= 1);
    (list.len() >= SMALLEST - 1 && !is_matrix_row).then_some(list)
}

fn is_meant_as_a_board(row: &Row, list: &[u32], below: &mut dyn Below, context: &Context) -> bool {
    let (n, text) = (list.len(), unpadded(&row.text));
    // A slip may also drop a digit or add one.
    let is_near = |length: usize| length.abs_diff(n) <= 1;
    let is_below_digits = matches!(context.above, Above::Digits(length) if is_near(length));
    if is_below_digits || n >= SMALLEST && list::is_permutation(list) {
        return true;
    } else if list::is_year(text) {
        return false;
    }
    let next = (0..ROWS_AHEAD).find_map(|index| below.get(index).and_then(digits));
    if next.is_some_and(|next| is_near(next.len()) && next.len() >= SMALLEST && list::fits(&next)) {
        return true;
    }
    // `14200` above the boards of n = 12 is their number.
    let is_other_size = |next: &Row| next.numbers.as_ref().is_some_and(|next| next.len() != n);
    let is_stated = context.size == Some(n) || context.format == Some(InputFormat::Columns);
    n >= SMALLEST && is_stated && list::fits(list)
        || list::is_like_a_packed_board(text) && !below.get(0).is_some_and(is_other_size)
}
