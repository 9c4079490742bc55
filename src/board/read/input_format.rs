//! The names of the spellings, for a caller who wants no choice made.

use std::fmt;

/// The spelling of the boards in a text. Titles, comments and labels may go with any of them.
///
/// ```
/// use nq_par::board::{Boards, InputFormat};
///
/// // Five columns, or a serial number and four?
/// let text = "1 2 4 1 3".as_bytes();
/// assert!(Boards::new(text).next().unwrap().is_err());
///
/// let size = |format| Boards::new(text).format(format).next().unwrap().unwrap().n();
/// assert_eq!((size(InputFormat::Columns), size(InputFormat::Numbered)), (5, 4));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputFormat {
    /// Each row's column, one board to a line or a list: `2 4 1 3`, `[1, 3, 0, 2]`, `2413`.
    Columns,
    /// The same after a serial number: `1 2 4 1 3`.
    Numbered,
    /// Each row's column, one number a line.
    Lines,
    /// Rows and columns as pairs, facts, sentences or a table. Only when this format is named may
    /// the pairs form one flat list: `1 2 2 4 3 1 4 3`.
    Pairs,
    /// A grid or a matrix.
    Grid,
    /// Chess notation: `b4 d3 a2 c1`.
    Algebraic,
    /// Forsyth-Edwards notation: `1Q2/3Q/Q3/2Q1`.
    Fen,
    /// JSON objects or arrays, such as `{"n":4,"columns":[2,4,1,3]}`.
    Json,
}

/// The name that `nq-par --input-format` has for it.
impl fmt::Display for InputFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            InputFormat::Columns => "columns",
            InputFormat::Numbered => "numbered",
            InputFormat::Lines => "lines",
            InputFormat::Pairs => "pairs",
            InputFormat::Grid => "grid",
            InputFormat::Algebraic => "algebraic",
            InputFormat::Fen => "fen",
            InputFormat::Json => "json",
        })
    }
}
