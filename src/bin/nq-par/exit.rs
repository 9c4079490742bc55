//! How a command ends. The exit statuses are a contract with people's scripts.

use std::fmt::Display;

/// The end of a command that ran as it should.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Done,
    /// The answer is no: a failed check, an invalid board, no solution.
    No,
    /// The time limit came, or units are missing.
    Unfinished,
    Signalled(u8),
}

/// The end of a command that could not go on.
#[derive(Debug)]
pub enum Failure {
    /// Whoever read the results has had enough, which is no fault.
    ClosedPipe,
    /// A signal or the time limit came before there was anything to report.
    Stopped(Status),
    /// Bad usage, bad input or an I/O error: the cause and the remedy, in one or two lines.
    Message(String),
}

pub type Exit = Result<Status, Failure>;

impl Failure {
    pub fn new(message: impl Display) -> Failure {
        Failure::Message(message.to_string())
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Failure {
        Failure::new(error)
    }
}
