//! Divides a plan's units among shards, with no coordinator.
//!
//! Units are dealt in order, in runs, and each run goes to the shard that has least so far. A run
//! keeps together the neighbours that share lists. Runs are small and shrink to single units, so
//! each shard gets some of every part of the order, which evens out the errors of the cost model,
//! and the shards end up within one unit of each other.
//!
//! Machines that run different releases must agree on this, so it is part of every plan's version.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use crate::engine::Plan;
use crate::error::Error;

pub(crate) const MAX_SHARDS: u32 = 100_000;

/// A run of several units costs at most one shard's share of what is left, divided by this.
const RUNS_PER_SHARE: u64 = 32;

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

    /// Its units, in order.
    pub(crate) fn units(self, plan: &dyn Plan) -> impl Iterator<Item = u32> {
        deal(plan, self.of).filter(move |&(shard, _)| shard == self).flat_map(|(_, run)| run)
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

/// Every run of units, in order, with the shard that gets it.
pub(crate) fn deal(plan: &dyn Plan, shards: u32) -> impl Iterator<Item = (Shard, Range<u32>)> {
    let mut cost_left: u64 = (0..plan.units()).map(|unit| plan.cost(unit)).sum();
    let mut loads: BinaryHeap<_> = (1..=shards).map(|index| Reverse((0, index))).collect();
    let mut next = 0;
    std::iter::from_fn(move || {
        let first = Some(next).filter(|&unit| unit < plan.units())?;
        let limit = cost_left / (RUNS_PER_SHARE * u64::from(shards));
        let mut cost = plan.cost(first);
        next += 1;
        while next < plan.units() && cost + plan.cost(next) <= limit {
            cost += plan.cost(next);
            next += 1;
        }
        cost_left -= cost;

        let mut lightest = loads.peek_mut()?;
        let Reverse((load, index)) = &mut *lightest;
        *load += cost;
        Some((Shard { of: shards, index: *index }, first as u32..next as u32))
    })
}
