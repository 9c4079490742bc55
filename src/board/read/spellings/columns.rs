//! Each row's column, as one list.
//!
//! ```text
//! list = number, three or more times, with one kind of separator
//!      | number, four or more times, joined by "-", "/" or "->"
//!
//! 2 4 1 3      2;4;1;3      [1, 3, 0, 2]      2-4-1-3      Solution 1: 2 4 1 3
//! ```
//!
//! A list that is too short for its own numbers may be wrapped over the lines below.

use std::borrow::Cow;
use std::collections::HashSet;

use super::attempt::{Above, Attempt, Context, Piece};
use crate::board::read::fields::{delimiter, digits, unpadded};
use crate::board::read::layout::row::{Below, Row, Setting};
use crate::board::read::list::{self, Evidence, SMALLEST};
use crate::board::read::refusal::{cannot_read, refusal};

const WRAPPED: &str = "this may be a board, or the start of a list that goes on in the next line; \
    put brackets round each board";
const BROKEN: &str = "this list is too short for its numbers, and the lines below do not complete \
    it; put each board on one line, or in brackets";

/// JSON says what its list is, whatever its length or its numbers.
pub fn parse_declared(row: &Row, _: &mut dyn Below, context: &Context) -> Option<Attempt> {
    let is_declared = row.size.is_some() && row.label.as_ref().is_some_and(|it| it.names_columns);
    let list = row.numbers.as_deref().filter(|_| is_declared && row.setting == Setting::List)?;
    if row.text.trim_start().starts_with(',') {
        return Attempt::flawed(cannot_read(row.line, ""));
    }
    let evidence = Evidence { is_declared, size: None, ..context.evidence(list.len()) };
    let board = list::board(list, row.line, evidence);
    Attempt::of_row(board.map(|board| Piece::listed(board, row.line)), Above::List(list.len()))
}

pub fn parse(row: &Row, below: &mut dyn Below, context: &Context) -> Option<Attempt> {
    let list = match &row.numbers {
        Some(numbers) => Cow::Borrowed(&numbers[..]),
        None => Cow::Owned(joined(unpadded(&row.text))?),
    };
    // Two numbers are a pair, and `Nodes: 14,772,512` is a title.
    let shortest =
        if row.has_worded_label() && row.setting == Setting::Line { SMALLEST } else { 3 };
    if list.len() < shortest {
        return None;
    }
    let evidence = context.evidence(list.len());

    if has_a_gap_at_an_end(row, list.len(), below, context) {
        return Attempt::flawed(cannot_read(row.line, ""));
    } else if !list::fits(&list) {
        if let Some((whole, rows)) = unwrapped(row, &list, below, context.size) {
            let outcome = list::board(&whole, row.line, evidence);
            let outcome = outcome.map(|board| Piece::listed(board, row.line));
            return Some(Attempt { rows, outcome, above: Above::Other });
        } else if is_followed_by_a_part(row, list.len(), below, context) {
            return Attempt::flawed(refusal(row.line, BROKEN));
        }
    } else if may_go_on(row, &list, below) && context.size != Some(list.len()) {
        return Attempt::flawed(refusal(row.line, WRAPPED));
    }
    let board = list::board(&list, row.line, evidence);
    Attempt::of_row(board.map(|board| Piece::listed(board, row.line)), Above::List(list.len()))
}

fn joined(text: &str) -> Option<Vec<u32>> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit()).trim_start();
    let joint = ["->", "-", "/"].into_iter().find(|joint| rest.starts_with(joint))?;
    // The minus of `3 -1` joins nothing.
    let has_minus = text.matches(" -").count() > text.matches("- ").count() && joint == "-";
    let list: Vec<u32> =
        text.split(joint).map(|part| digits(part.trim())).collect::<Option<_>>()?;
    // `1/2/3` is a date, and `4/4/4/4` is FEN.
    let is_fen = joint == "/" && list.iter().all(|&number| number as usize == list.len());
    (list.len() >= SMALLEST && !has_minus && !is_fen).then_some(list)
}

/// One empty field at an end is a spreadsheet's padding, unless the list is one short of what is
/// expected. Brackets leave no room for padding before the list.
fn has_a_gap_at_an_end(row: &Row, length: usize, below: &mut dyn Below, context: &Context) -> bool {
    let tab = || row.text.starts_with('\t') || row.text.ends_with('\t');
    let Some(mark) = delimiter(&row.text).or_else(|| tab().then_some(b'\t')) else { return false };
    let (text, mark) = (row.text.trim_matches(' '), char::from(mark));
    if row.setting != Setting::Line {
        return mark != '\t' && text.starts_with(mark);
    }
    // A spreadsheet's empty first column is empty in the next line too.
    let starts_at_once =
        |next: &Row| next.gap == 0 && next.numbers.is_some() && !next.text.starts_with(mark);
    if mark != '\t' && text.starts_with(mark) && below.get(0).is_some_and(starts_at_once) {
        return true;
    }
    let padding = text.len() - text.trim_matches(mark).len();
    if padding != 1 || context.size == Some(length) {
        return false;
    }
    let is_full = |next: &Row| {
        let is_longer = next.bare_numbers().is_some_and(|next| next.len() == length + 1);
        is_longer && unpadded(&next.text).len() == next.text.trim_matches([' ', '"']).len()
    };
    context.size == Some(length + 1)
        || context.above == Above::List(length + 1)
        || below.get(0).is_some_and(is_full)
}

/// The numbers of a line that may continue a list. R numbers such lines: `[20] 7 2 4`.
fn continuation(row: &Row) -> Option<&[u32]> {
    let is_plain = row.gap == 0 && row.setting == Setting::Line && !row.has_worded_label();
    row.numbers.as_deref().filter(|_| is_plain)
}

/// The whole of a wrapped list, and how many rows it takes. It goes on over the lines that are too
/// short to be boards of the stated size. Without a size it goes on until a number repeats, and it
/// must then have each column once.
fn unwrapped(
    row: &Row,
    start: &[u32],
    below: &mut dyn Below,
    size: Option<usize>,
) -> Option<(Vec<u32>, usize)> {
    if row.setting != Setting::Line {
        return None;
    }
    let (mut whole, mut rows) = (start.to_vec(), 1);
    let mut seen: HashSet<u32> = start.iter().copied().collect();
    while let Some(more) = below.get(rows - 1).and_then(continuation) {
        let goes_on = match size {
            Some(n) => whole.len() < n && more.len() < n,
            None => more.iter().all(|&number| seen.insert(number)),
        };
        if !goes_on {
            break;
        }
        whole.extend(more);
        rows += 1;
    }
    let is_whole = size.map_or_else(|| list::is_permutation(&whole), |n| whole.len() == n);
    is_whole.then_some((whole, rows))
}

/// Whether the next line has only columns beyond this board, as the rest of a longer list would.
fn may_go_on(row: &Row, list: &[u32], below: &mut dyn Below) -> bool {
    let largest = list.len() - usize::from(list.contains(&0));
    let is_beyond = |more: &[u32]| more.len() > 1 && more.iter().all(|&n| n as usize > largest);
    row.setting == Setting::Line && below.get(0).and_then(continuation).is_some_and(is_beyond)
}

/// Whether this line and the next are both too short for their own numbers, or for the stated size.
fn is_followed_by_a_part(
    row: &Row,
    length: usize,
    below: &mut dyn Below,
    context: &Context,
) -> bool {
    let is_part = |more: &[u32]| match context.size {
        Some(n) => length < n && more.len() < n,
        None => !list::fits(more),
    };
    row.setting == Setting::Line && below.get(0).and_then(continuation).is_some_and(is_part)
}
