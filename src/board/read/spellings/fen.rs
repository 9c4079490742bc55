//! A position in Forsyth-Edwards notation, on a board of any size.
//!
//! ```text
//! position = ["FEN"] rank "/" rank "/" ... [state of play]
//! rank     = numbers of free squares, "Q" for a queen and "X" for a blocked square
//!
//! 1Q2/3Q/Q3/2Q1      [FEN "1Q2/3Q/Q3/2Q1 w - - 0 1"]
//! ```

use super::attempt::{Above, Attempt, Context, Piece};
use super::drawing::Drawing;
use crate::board::MAX_GRID_SIZE;
use crate::board::read::fields::{digits, unpadded};
use crate::board::read::layout::row::{Below, Row};

pub fn parse(row: &Row, _: &mut dyn Below, context: &Context) -> Option<Attempt> {
    let text =
        Some(unpadded(&row.text)).filter(|text| row.numbers.is_none() && text.contains('/'))?;
    let text = text.strip_prefix("FEN").map_or(text, unpadded);
    let (position, state) = text.split_once(' ').unwrap_or((text, ""));
    let n = position.split('/').count();
    if !(3..=MAX_GRID_SIZE).contains(&n) || !is_state_of_play(state) {
        return None;
    }
    // Digits alone are a date or a list, unless each rank is empty.
    let is_empty = position.split('/').all(|rank| rank.parse() == Ok(n));
    if !is_empty && !position.contains(is_piece) {
        return None;
    }
    let ranks: Vec<_> = position.split('/').map(|rank| signs(rank, n)).collect::<Option<_>>()?;
    let boards = Drawing::of_rows(&ranks, row.line).and_then(|it| it.finish(0, context.is_puzzle));
    Attempt::of_row(boards.map(Piece::Boards), Above::Other)
}

fn is_piece(c: char) -> bool {
    matches!(c, 'Q' | 'q' | 'X' | 'x')
}

/// The side to move, castling, en passant and the clocks, or nothing.
fn is_state_of_play(text: &str) -> bool {
    let mut fields = text.split_whitespace();
    fields.next().is_none_or(|side| side == "w" || side == "b")
        && fields.all(|field| field == "-" || digits(field).is_some())
}

/// The squares of a rank. One that is too long is cut just past n.
fn signs(rank: &str, n: usize) -> Option<Vec<char>> {
    let mut signs = Vec::with_capacity(n);
    for run in rank.split_inclusive(is_piece) {
        let (free, piece) = run.split_at(run.find(is_piece).unwrap_or(run.len()));
        let free = if free.is_empty() { 0 } else { digits(free)? as usize };
        signs.resize(signs.len().saturating_add(free).min(n + 1), '.');
        signs.extend(piece.chars());
    }
    Some(signs)
}
