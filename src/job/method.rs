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
}

impl Method {
    /// Every method.
    pub const ALL: &[Method] = &[Method::Search, Method::Plain];
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Method::Search => "search",
            Method::Plain => "plain",
        })
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(text: &str) -> Result<Method, Error> {
        find(text, "method", Method::ALL.iter().copied())
    }
}
