//! Squares in chess notation.
//!
//! ```text
//! squares = square, once or more, and then perhaps a full stop
//! square  = ["Q" | "♛"] file rank
//!
//! b4 d3 a2 c1      Qb4, Qd3, Qa2, Qc1.      ["b4", "d5"]      blocked: c4
//! ```

use super::attempt::{Above, Attempt, Context, Piece, Squares};
use crate::board::read::fields::{fields, square, unpadded};
use crate::board::read::layout::row::{Below, Row};
use crate::board::read::named::Notation;

use crate::board::read::words::tokens::ALPHABET;

/// Names right below others can only be more squares.
pub fn parse_next(row: &Row, below: &mut dyn Below, context: &Context) -> Option<Attempt> {
    (context.above == Above::Names && row.is_bare()).then(|| parse(row, below, context))?
}

pub fn parse(row: &Row, _: &mut dyn Below, _: &Context) -> Option<Attempt> {
    if row.numbers.is_some() {
        return None;
    }
    let text = unpadded(&row.text);
    let text = text.strip_suffix('.').unwrap_or(text);
    let mut squares = Vec::new();
    for field in fields(text) {
        match square(field) {
            Some(square) => squares.push(square),
            // Typed lists mix spaces with their commas.
            None => squares.extend(field.split(' ').map(square).collect::<Option<Vec<_>>>()?),
        }
    }

    match squares[..] {
        [] => return None,
        // `CS101` and `Room: B12` are titles.
        [[_, file]] if file > ALPHABET && !text.contains(char::is_lowercase) => return None,
        [_] if row.has_worded_label() && !row.announces_squares() => {
            return None;
        }
        _ => {}
    }
    Attempt::of_row(Ok(Piece::Squares(Squares::new(Notation::RankAndFile, squares))), Above::Names)
}
