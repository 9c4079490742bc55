//! The kinds of table that can be asked for in place of a count.

use std::fmt;
use std::str::FromStr;

use super::names::find;
use crate::error::Error;

/// What a table of counts is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum By {
    /// The solutions for each column of the top row's queen.
    FirstRow,
    /// The solutions with a queen on each square.
    Square,
    /// The ways to fill the first k rows, for k from 0 to n.
    Depth,
}

impl By {
    /// Every kind of table.
    pub const ALL: &[By] = &[By::FirstRow, By::Square, By::Depth];
}

impl fmt::Display for By {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            By::FirstRow => "first-row",
            By::Square => "square",
            By::Depth => "depth",
        })
    }
}

impl FromStr for By {
    type Err = Error;

    fn from_str(text: &str) -> Result<By, Error> {
        find(text, "table", By::ALL.iter().copied())
    }
}
