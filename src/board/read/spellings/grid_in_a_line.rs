//! A whole grid or matrix on one line.
//!
//! ```text
//! line = n rows of n signs, parted by "/" or by one kind of separator
//!      | n times n signs, of which n are queens
//!
//! .Q../...Q/Q.../..Q.      [".Q..", "...Q", "Q...", "..Q."]      0100000110000010
//! ```

use super::attempt::{Above, Attempt, Context, Piece};
use super::drawing::Drawing;
use crate::board::read::fields::{fields, unpadded};
use crate::board::read::layout::row::{Below, Row};
use crate::board::read::signs::{Meaning, cells, meaning};

pub fn parse(row: &Row, _: &mut dyn Below, context: &Context) -> Option<Attempt> {
    let text = unpadded(&row.text);
    let rows = parted(text.split('/')).or_else(|| parted(fields(text))).or_else(|| flat(row))?;
    let boards = Drawing::of_rows(&rows, row.line).and_then(|it| it.finish(0, context.is_puzzle));
    Attempt::of_row(boards.map(Piece::Boards), Above::Other)
}

fn parted<'a>(parts: impl Iterator<Item = &'a str> + Clone) -> Option<Vec<Vec<char>>> {
    parts.clone().nth(2)?;
    let is_known = |&sign: &char| meaning(sign) != Meaning::Unknown;
    let row = |part: &str| (part.len() > 2).then(|| cells(part))?.filter(|signs| signs.len() > 2);
    let rows: Vec<Vec<char>> = parts.map(row).collect::<Option<_>>()?;
    rows.iter().any(|row| row.iter().all(is_known)).then_some(rows)
}

fn flat(row: &Row) -> Option<Vec<Vec<char>>> {
    let is_list =
        row.numbers.as_ref().is_some_and(|all| all.len() > 1 && all.iter().any(|&n| n > 1));
    let signs = (!is_list && row.text.len() >= 16).then(|| cells(&row.text))??;
    let n = signs.iter().filter(|&&sign| meaning(sign) == Meaning::Queen).count();
    (n > 3 && n * n == signs.len()).then(|| signs.chunks(n).map(Vec::from).collect())
}
