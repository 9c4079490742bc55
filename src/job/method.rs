//! The ways in which an audit can count a unit again.

use std::fmt;
use std::str::FromStr;

use super::names::find;
use crate::error::Error;

/// How an audit counts a unit again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// A vector search over the open squares of rows. Only the plans of the split engine have one.
    #[default]
    Search,
    /// One queen after the other: slow, and plainly right.
    Plain,
    /// The kernel that made the count, along another way. It costs about one count, and guards
    /// against faults of the hardware, but not against those of the method.
    Rerun,
}

impl Method {
    /// Every method.
    pub const ALL: &[Method] = &[Method::Search, Method::Plain, Method::Rerun];
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Method::Search => "search",
            Method::Plain => "plain",
            Method::Rerun => "rerun",
        })
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(text: &str) -> Result<Method, Error> {
        find(text, "method", Method::ALL.iter().copied())
    }
}
