//! What can go wrong with a board.

use std::io;

use super::Fault;

/// Why a board could not be built, read, found or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is not the name of a square.
    #[error("{0:?} is not a square; give a file and a rank, such as b4")]
    NotASquare(String),

    /// The square is not on the board.
    #[error("{square} is off the {n} x {n} board")]
    OffBoard {
        /// The square as it was given.
        square: String,
        /// The size of the board.
        n: usize,
    },

    /// The board is larger than what was asked of it allows.
    #[error("{what} goes up to n = {limit}, and this board has n = {n}")]
    TooLarge {
        /// What sets the limit.
        what: &'static str,
        /// The size of the board.
        n: usize,
        /// The largest size allowed.
        limit: usize,
    },

    /// Two things were asked for that do not go together.
    #[error("{0}")]
    Incompatible(&'static str),

    /// A line of the input is ambiguous, or is not part of any board.
    #[error("line {line}: {reason}")]
    Unreadable {
        /// The line at fault, from 1.
        line: u64,
        /// The cause and its remedy.
        reason: String,
    },

    /// The input ended without a board.
    #[error("no board found; write each row's column, such as 2 4 1 3, or a grid of Q and .")]
    NoBoard,

    /// A search gave a board that is no solution. That is a bug, or a fault of the machine.
    #[error("the board that was found fails its check: {0}")]
    FailedCheck(Fault),

    /// A [`Stop`](crate::Stop) ended the search before it had an answer.
    #[error("the search was stopped before it had an answer")]
    Stopped,

    /// The input could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Refuses a board that is too large for `what`.
pub(crate) fn within_limit(what: &'static str, n: usize, limit: usize) -> Result<(), Error> {
    if n <= limit { Ok(()) } else { Err(Error::TooLarge { what, n, limit }) }
}
