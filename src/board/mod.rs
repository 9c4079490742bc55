//! Boards: list, find, complete, check and draw them.
//!
//! | to | use |
//! |---|---|
//! | state a puzzle: a size, given queens, blocked squares | [`Constraints`] |
//! | find one solution, or all | [`Solve`], [`Solutions`] |
//! | read boards and check them | [`Boards`], [`InputFormat`], [`Board::fault`] |
//! | write or draw them | [`Format`], [`Picture`] |
//!
//! Rows and columns count from 0 in this API, and from 1 in all text that it writes.
//!
//! ```
//! use nq_par::board::{Boards, Constraints, Format, Solutions};
//!
//! let mut text = Vec::new();
//! for solution in Solutions::new(&Constraints::new(4)?)? {
//!     Format::Columns.write(&solution, &mut text)?;
//! }
//! assert_eq!(text, b"2 4 1 3\n3 1 4 2\n");
//!
//! for board in Boards::new(text.as_slice()) {
//!     assert_eq!(board?.fault(), None);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bit_set;
mod check;
mod constraints;
mod error;
mod list;
mod position;
mod read;
mod solution;
mod solve;
mod square;
mod svg;
mod text;

pub use check::{Attack, Fault};
pub use constraints::Constraints;
pub use error::Error;
pub use list::Solutions;
pub use position::Board;
pub use read::{Boards, InputFormat};
pub use solution::Solution;
pub use solve::{Method, Solve, SolveProgress};
pub use square::Square;
pub use svg::Picture;
pub use text::Format;

pub(crate) use bit_set::{BitSet, ones};
pub(crate) use constraints::MAX_BITMASK_SIZE;
pub(crate) use error::within_limit;
pub(crate) use svg::write_heat_map;

/// The largest board that can be solved, read or checked.
pub const MAX_SIZE: usize = 100_000_000;

/// The largest board that is read or written as a grid, which then fills 100 MB.
const MAX_GRID_SIZE: usize = 10_000;
