//! Each row's column, one number a line.
//!
//! ```text
//! 2
//! 4
//! 1
//! 3
//! ```
//!
//! Nothing shows where such a board ends, or whether a lone number is only a caption. So this
//! parser reads a number, and [`gather`](crate::board::read::gather) makes the boards.

use super::attempt::{Above, Attempt, Context, Piece};
use crate::board::read::fields::unpadded;
use crate::board::read::input_format::InputFormat;
use crate::board::read::layout::row::{Below, Row};
use crate::board::read::list::{SMALLEST, is_like_a_packed_board};

/// A list with a column of three digits is far longer than this.
pub const LONG_LIST: usize = 32;

/// Reads a number that can be nothing but a column or a caption. `2413` and `0100` may be more,
/// unless they are in a long list.
pub fn parse(row: &Row, below: &mut dyn Below, context: &Context) -> Option<Attempt> {
    let &[number] = row.numbers.as_deref().filter(|_| row.label.is_none())? else { return None };
    let is_long = context.above == Above::LongList || context.format == Some(InputFormat::Lines);
    let above = if is_long || has_many_digits(row) && begins_a_long_list(below, context) {
        Above::LongList
    } else if has_many_digits(row) || may_begin_a_sparse_matrix(row, below) {
        return None;
    } else {
        Above::Other
    };
    Attempt::of_row(Ok(Piece::Numbers { numbers: vec![number], is_bare: row.is_bare() }), above)
}

/// Reads any lone number that no other parser wants, such as the `2680` above as many boards.
pub fn parse_leftover(row: &Row, _: &mut dyn Below, _: &Context) -> Option<Attempt> {
    let &[number] = row.bare_numbers()? else { return None };
    Attempt::read(Piece::Numbers { numbers: vec![number], is_bare: true })
}

/// Whether the numbers right below a small one go on its list. In `4` and `2413` they do not.
pub fn goes_on(below: &mut dyn Below, context: &Context) -> bool {
    context.above == Above::LongList
        || below.get(0).is_some_and(|next| !has_many_digits(next))
        || begins_a_long_list(below, context)
}

fn has_many_digits(row: &Row) -> bool {
    let text = unpadded(&row.text);
    text.len() > 2 && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `1,,,` is a number and its padding, or a queen and three empty squares.
fn may_begin_a_sparse_matrix(row: &Row, below: &mut dyn Below) -> bool {
    let is_padded_one = |row: &Row| unpadded(&row.text) == "1" && row.text.len() >= SMALLEST;
    is_padded_one(row) && below.get(0).is_some_and(is_padded_one)
}

/// Whether many lone numbers follow, most of which are neither boards nor the rows of a matrix.
fn begins_a_long_list(below: &mut dyn Below, context: &Context) -> bool {
    if matches!(context.above, Above::Digits(_)) {
        return false;
    }
    let mut packed = 0;
    (0..LONG_LIST).all(|index| {
        let Some(row) = below.get(index).filter(|row| matches!(row.bare_numbers(), Some([_])))
        else {
            return false;
        };
        let text = unpadded(&row.text);
        let is_matrix_row = text.len() >= SMALLEST && text.bytes().all(|digit| digit <= b'1');
        packed += usize::from(is_matrix_row || is_like_a_packed_board(text));
        4 * packed < 3 * LONG_LIST
    })
}
