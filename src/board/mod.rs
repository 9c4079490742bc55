//! Boards: list, find, complete, check and draw them.

mod bit_set;
mod check;
mod constraints;
mod error;
mod position;
mod square;

pub use check::{Attack, Fault};
pub use constraints::Constraints;
pub use error::Error;
pub use position::Board;
pub use square::Square;

pub(crate) use bit_set::{BitSet, ones};
pub(crate) use error::within_limit;

/// The largest board that can be solved, read or checked.
pub const MAX_SIZE: usize = 100_000_000;
