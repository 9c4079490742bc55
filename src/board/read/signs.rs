//! The signs that people draw grids with, and the cells of one row.
//!
//! ```text
//! packed   .Q..
//! spaced   . Q . .      0,1,0,0      0. 1. 0. 0.      False True False False
//! sparse   ,Q,,         | |Q| | |    [ ][Q][ ][ ]
//! ```

use super::fields::{delimiter, field_number, fields, number, unpadded, unquoted};
use crate::board::MAX_GRID_SIZE;

/// The sign of a cell that was left empty.
pub const EMPTY: char = ' ';

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Queen,
    Blocked,
    Free,
    /// Some people draw free squares so, others queens or blocked squares.
    Unclear,
    Unknown,
}

pub fn meaning(sign: char) -> Meaning {
    match sign {
        'Q' | 'q' | '1' | '♛' | '♕' | '👑' => Meaning::Queen,
        'X' | 'x' | '×' => Meaning::Blocked,
        EMPTY | '.' | '-' | '_' | '0' | '·' | '–' | '□' | '■' | '⬜' | '⬛' => {
            Meaning::Free
        }
        '*' | '#' | '+' | 'o' | 'O' | '•' => Meaning::Unclear,
        _ => Meaning::Unknown,
    }
}

/// The sign in each cell, if the text is a row of a grid. A row may have one kind of unknown sign,
/// so that the error can name it.
pub fn cells(text: &str) -> Option<Vec<char>> {
    if let Some(boxes) = text.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        return row(boxes.split(']').map(|cell| sign(cell.trim_start().trim_start_matches('['))));
    }
    sparse(text).or_else(|| spaced(text)).or_else(|| packed(unpadded(text)))
}

/// Where free squares are left empty, the empty fields at the ends are squares too.
fn sparse(text: &str) -> Option<Vec<char>> {
    let delimiter = delimiter(text).or_else(|| text.contains('\t').then_some(b'\t'))?;
    let boxed = text.trim().strip_prefix('|').and_then(|rest| rest.strip_suffix('|'));
    let signs = boxed.unwrap_or(text).split(char::from(delimiter)).map(sign);
    let is_drawn_free = |&sign: &char| sign != EMPTY && meaning(sign) == Meaning::Free;
    row(signs.map(|sign| sign.filter(|sign| !is_drawn_free(sign)))).filter(|row| row.len() > 2)
}

fn spaced(text: &str) -> Option<Vec<char>> {
    row(fields(text).map(sign)).filter(|row| !row.is_empty())
}

fn packed(text: &str) -> Option<Vec<char>> {
    // `10`, `0.001`, `-1` and `2001-01-01` are numbers. `0100` and `1...` are rows.
    let is_matrix_row = text.len() > 3 && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_measure =
        text.contains('0') && text.bytes().all(|byte| b"0123456789.:/-".contains(&byte));
    let is_number = is_measure || number(text.strip_prefix('-').unwrap_or(text)).is_some();
    if text.is_empty() || is_number && !is_matrix_row {
        return None;
    }
    row(text.chars().map(|sign| Some(sign).filter(|sign| !sign.is_whitespace())))
}

/// The sign in a field. A matrix may have floats or booleans for 0 and 1.
fn sign(field: &str) -> Option<char> {
    let field = unquoted(field);
    let mut signs = field.chars();
    match (signs.next(), signs.next()) {
        (None, _) => Some(EMPTY),
        (sign, None) => sign,
        _ if field.eq_ignore_ascii_case("true") => Some('1'),
        _ if field.eq_ignore_ascii_case("false") => Some('0'),
        // `0001` is a packed row, and no way to write 1.
        _ if !field.contains(['.', ',', '+']) => None,
        _ => char::from_digit(field_number(field)?, 2),
    }
}

/// Collects signs, and gives up early on what is no row. One that is too wide for a grid is cut
/// just past the limit.
fn row(signs: impl Iterator<Item = Option<char>>) -> Option<Vec<char>> {
    let (mut row, mut unknown) = (Vec::new(), None);
    for sign in signs.take(MAX_GRID_SIZE + 1) {
        let sign = sign?;
        if meaning(sign) == Meaning::Unknown && *unknown.get_or_insert(sign) != sign {
            return None;
        }
        if row.is_empty() {
            row.reserve(16);
        }
        row.push(sign);
    }
    Some(row)
}
