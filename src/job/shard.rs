//! The name of one part of a job. `run/deal.rs` says which units that part holds.

use std::fmt;
use std::str::FromStr;

use crate::error::Error;
use crate::limits::MAX_SHARDS;

/// Part I of K parts of about equal cost, written `I/K`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Shard {
    of: u32,
    index: u32,
}

impl Shard {
    /// Part `index`, from 1, of at most 100,000.
    pub fn new(index: u32, of: u32) -> Result<Shard, Error> {
        let exists = (1..=of).contains(&index) && of <= MAX_SHARDS;
        if exists { Ok(Shard { of, index }) } else { Err(Error::BadShard) }
    }

    /// I, from 1.
    pub fn index(self) -> u32 {
        self.index
    }

    /// K, the number of shards.
    pub fn of(self) -> u32 {
        self.of
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Shard, Error> {
        match text.split_once('/').map(|(index, of)| (index.parse(), of.parse())) {
            Some((Ok(index), Ok(of))) => Shard::new(index, of),
            _ => Err(Error::BadShard),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.of)
    }
}
