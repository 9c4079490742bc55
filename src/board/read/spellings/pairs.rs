//! Squares as a row and a column.
//!
//! ```text
//! one pair      = number separator number | number (": " | "->") number
//! several pairs = number joint number, parted by another mark than the joint
//!
//! 1 2      (1, 2)      1: 2      Queen 1: (0, 1)
//! 1,2 2,4 3,1      {0: 1, 1: 3, 2: 0}      [1-2, 2-4, 3-1]
//! ```
//!
//! The pairs of `[(0, 1), (1, 3)]` come here one by one, since each innermost list is a row.

use super::attempt::{Above, Attempt, Context, Piece, Squares};
use crate::board::read::fields::{number, unpadded, unquoted};
use crate::board::read::input_format::InputFormat;
use crate::board::read::layout::row::{Below, Row, Setting};
use crate::board::read::named::Notation;

/// A way to write pairs on one line.
struct Form {
    joint: &'static str,
    between: &'static [char],
    /// With fewer pairs it may be something else: `1-2` is a range, and `12:30` a time.
    fewest: usize,
}

const FORMS: [Form; 9] = [
    Form { joint: ": ", between: &[',', ';'], fewest: 1 },
    Form { joint: "->", between: &[',', ';'], fewest: 1 },
    Form { joint: ":", between: &[',', ';'], fewest: 3 },
    Form { joint: "-", between: &[','], fewest: 3 },
    Form { joint: "/", between: &[','], fewest: 3 },
    Form { joint: ",", between: &[';'], fewest: 2 },
    Form { joint: ",", between: &[' ', '\t'], fewest: 2 },
    Form { joint: " ", between: &[';'], fewest: 2 },
    Form { joint: " ", between: &[','], fewest: 3 },
];

/// Two numbers right below a pair, or in a list after one, can only be another pair.
pub fn parse_next(row: &Row, below: &mut dyn Below, context: &Context) -> Option<Attempt> {
    let is_next = context.above == Above::Pairs
        && (row.setting == Setting::Nested || row.gap == 0 && row.label.is_none());
    (is_next && matches!(row.numbers.as_deref(), Some([_, _])))
        .then(|| parse(row, below, context))?
}

pub fn parse(row: &Row, _: &mut dyn Below, context: &Context) -> Option<Attempt> {
    let text = unpadded(&row.text);
    let pairs = match row.numbers.as_deref() {
        Some(&[first, second]) => vec![[first, second]],
        Some(flat) if context.format == Some(InputFormat::Pairs) => {
            let (pairs, []) = flat.as_chunks() else { return None };
            pairs.to_vec()
        }
        None if text.starts_with(|c: char| c.is_ascii_digit()) => {
            FORMS.iter().find_map(|form| form.read(text))?
        }
        None if text.is_empty() && row.setting == Setting::List && row.announces_squares() => {
            Vec::new()
        }
        _ => return None,
    };
    // The two numbers of `Score: 3, 4` are no square, unless the label says so.
    if pairs.len() == 1
        && row.has_worded_label()
        && row.setting != Setting::Nested
        && !row.announces_squares()
    {
        return None;
    }
    let is_bare = row.is_bare() && context.format != Some(InputFormat::Pairs);
    let squares = Squares { is_bare, ..Squares::new(Notation::RowAndColumn, pairs) };
    Attempt::of_row(Ok(Piece::Squares(squares)), Above::Pairs)
}

impl Form {
    fn read(&self, text: &str) -> Option<Vec<[u32; 2]>> {
        let pair = |part: &str| {
            let (row, column) = part.trim().split_once(self.joint)?;
            Some([number(unquoted(row))?, number(unquoted(column))?])
        };
        let is_spaced = self.between.contains(&' ');
        let parts = text.split(self.between).filter(|part| !(is_spaced && part.is_empty()));
        parts.map(pair).collect::<Option<Vec<_>>>().filter(|pairs| pairs.len() >= self.fewest)
    }
}
