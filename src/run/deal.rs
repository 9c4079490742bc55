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
use std::ops::Range;

use crate::engine::Plan;
use crate::job::Shard;

/// A run of several units costs at most one shard's share of what is left, divided by this.
const RUNS_PER_SHARE: u64 = 32;

/// A shard's units, in order.
pub(super) fn units_of(shard: Shard, plan: &dyn Plan) -> impl Iterator<Item = u32> {
    deal(plan, shard.of()).filter(move |&(owner, _)| owner == shard).flat_map(|(_, run)| run)
}

/// Every run of units, in order, with the shard that gets it.
pub(super) fn deal(plan: &dyn Plan, shards: u32) -> impl Iterator<Item = (Shard, Range<u32>)> {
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
        let shard = Shard::new(*index, shards).expect("`shards` comes from a shard");
        Some((shard, first as u32..next as u32))
    })
}
