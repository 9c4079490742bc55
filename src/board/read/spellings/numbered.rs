//! Lists of columns after serial numbers that count by one, with no mark to set those apart.
//!
//! ```text
//! 1 2 4 6 1 3 5
//! 2 3 6 2 5 1 4
//! 3 4 1 5 2 6 3
//! ```
//!
//! Such a line may also be a wrong board that is one row larger. A header, the stated size or three
//! lines that count on settle it. Otherwise both readings stand, and the line is refused.

use super::attempt::{Above, Attempt, Context, Piece};
use crate::board::read::input_format::InputFormat;
use crate::board::read::layout::row::{Below, Row};
use crate::board::read::list::{self, Evidence, SMALLEST};
use crate::board::read::refusal::refusal;

/// So many lines that count by one are no accident.
const ENOUGH_LINES: usize = 3;

/// Reads a line whose first number can only be a serial.
pub fn parse(row: &Row, below: &mut dyn Below, context: &Context) -> Option<Attempt> {
    let (serial, list) = split(row)?;
    let n = list.len();
    let is_first =
        |below: &mut dyn Below| is_like_a_list(list) && is_first_of_several(row, below, context);
    match context.above {
        Above::Numbered { serial: last, n: size }
            if size == n && serial.checked_sub(1) == Some(last) =>
        {
            read(row, context)
        }
        // The numbers may start again, or jump, if the lines below go on from there.
        Above::Numbered { serial: last, n } if row.gap == 0 && !is_first(below) => {
            let next = last.saturating_add(1);
            let reason =
                format!("this should be the serial number {next} and {n} columns; mend it");
            Attempt::flawed(refusal(row.line, reason))
        }
        _ if context.format == Some(InputFormat::Numbered) || is_first(below) => read(row, context),
        _ => None,
    }
}

/// Reads a line whose first number may be a serial, as a rival to its reading as plain columns.
pub fn parse_as_rival(row: &Row, below: &mut dyn Below, context: &Context) -> Option<Attempt> {
    let (serial, list) = split(row).filter(|(_, list)| list.len() >= SMALLEST)?;
    let length = list.len() + 1;
    let is_plain = context.size == Some(length) || context.above == Above::List(length);
    if is_plain || context.is_puzzle || !list::fits(list) {
        return None;
    }
    let whole = row.numbers.as_deref()?;
    let next = below.get(0).filter(|next| next.numbers.as_ref().is_some_and(|n| n.len() == length));
    let is_likely = match next.and_then(split) {
        Some((next, rest)) if next.checked_sub(1) == Some(serial) && list::fits(rest) => {
            list::is_permutation(list) || list::is_permutation(rest)
        }
        // The next line is a plain board of this length, so this one has a slip.
        Some(_) if next.and_then(Row::bare_numbers).is_some_and(list::is_permutation) => false,
        _ => list::is_solution(list),
    };
    (is_likely && list::fits(whole) && !list::is_solution(whole)).then(|| read(row, context))?
}

/// The serial number of a line, and its columns.
fn split(row: &Row) -> Option<(u32, &[u32])> {
    let (&serial, list) = row.bare_numbers()?.split_first()?;
    (list.len() > 2).then_some((serial, list))
}

/// The row of a matrix with an index has the same shape, but mostly zeros.
fn is_like_a_list(list: &[u32]) -> bool {
    list.iter().any(|&number| number > 1) && list.iter().filter(|&&number| number == 0).count() <= 2
}

/// Whether numbered lines begin here, by a header, the stated size or the lines below.
fn is_first_of_several(row: &Row, below: &mut dyn Below, context: &Context) -> bool {
    let Some((serial, list)) = split(row) else { return false };
    let n = list.len();
    if context.above == Above::Header(n) {
        return true;
    } else if context.is_puzzle {
        // A puzzle has one board, so no other line can show that its first number is a serial.
        return context.size == Some(n) && serial == 1 && list::is_solution(list);
    } else if context.size == Some(n + 1) || !list::fits(list) {
        return false;
    }

    let (mut lines, mut permutations) = (1, usize::from(list::is_permutation(list)));
    while lines < ENOUGH_LINES
        && let Some((next, rest)) = below.get(lines - 1).and_then(split)
        && next.checked_sub(lines as u32) == Some(serial)
        && rest.len() == n
        && list::fits(rest)
    {
        lines += 1;
        permutations += usize::from(list::is_permutation(rest));
    }
    if context.size != Some(n) {
        return lines == ENOUGH_LINES && permutations > 1;
    }
    // Among plain lists of the stated size, a lone longer one has gained a number by a slip.
    let is_plain = |next: &Row| next.numbers.as_ref().is_some_and(|next| next.len() == n);
    let is_third = |(third, rest): (u32, &[u32])| third == 3 && rest.len() == n;
    let is_among_plain = context.above == Above::List(n) || below.get(0).is_some_and(is_plain);
    lines > 1
        || serial == 1 && (!is_among_plain || below.get(1).and_then(split).is_some_and(is_third))
}

fn read(row: &Row, context: &Context) -> Option<Attempt> {
    let (serial, list) = split(row)?;
    let evidence =
        Evidence { is_declared: !context.is_puzzle, size: None, ..context.evidence(list.len()) };
    let outcome = list::board(list, row.line, evidence).map(|board| Piece::listed(board, row.line));
    Attempt::of_row(outcome, Above::Numbered { serial, n: list.len() })
}
