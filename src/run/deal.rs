//! Divides a plan's units among shards, with no coordinator. There are two ways to do that.
//!
//! The *fixed* deal is for shards that each have a checkpoint of their own. Nothing tells one of
//! them what the others hold, so machines that run different releases must agree on it for ever.
//!
//! A *campaign's* deal makes long runs of neighbouring units, which a kernel can count together.
//! It is free to change, because the directory says what is missing.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::planned::Planned;
use crate::checkpoint::{History, Request, Results};
use crate::engine::Plan;
use crate::job::Shard;

/// In the fixed deal, a run of several units costs at most one shard's share of what is left,
/// divided by this.
const RUNS_PER_SHARE: u64 = 32;

/// In a campaign, a shard is one run unless it has room for several of about this many units.
const UNITS_PER_LONG_RUN: usize = 512;

/// A few runs from all over the plan are enough to even out the errors of its cost model.
const MOST_LONG_RUNS_PER_SHARD: usize = 16;

/// The units that one run is asked for: all of a plan's, or a shard's.
#[derive(Clone, Debug, Default)]
pub(super) struct Share {
    pub shard: Option<Shard>,
    /// In ascending order.
    pub runs: Vec<Range<u32>>,
    pub len: usize,
    pub cost: u64,
}

impl Share {
    pub fn whole(planned: &Planned) -> Share {
        let (len, cost) = (planned.header.units, planned.header.cost);
        Share { shard: None, runs: vec![planned.units()], len, cost }
    }

    pub fn asked_by(request: &Request, planned: &Planned) -> Share {
        let Some(shard) = request.shard else { return Share::whole(planned) };
        Share::all(shard.of(), request.in_campaign, planned).swap_remove(shard.index() as usize - 1)
    }

    /// The share of each of so many shards, in order.
    pub fn all(shards: u32, in_campaign: bool, planned: &Planned) -> Vec<Share> {
        let empty = |index| Share { shard: Shard::new(index, shards).ok(), ..Share::default() };
        let mut shares = Vec::from_iter((1..=shards).map(empty));
        let mut add = |owner: Shard, unit: u32| {
            let share = &mut shares[owner.index() as usize - 1];
            share.len += 1;
            share.cost += planned.cost(unit);
            match share.runs.last_mut() {
                Some(run) if run.end == unit => run.end += 1,
                _ => share.runs.push(unit..unit + 1),
            }
        };
        if in_campaign {
            long_runs(planned.units(), planned, shards).for_each(|(owner, unit)| add(owner, unit));
        } else {
            for (owner, run) in fixed_deal(&*planned.plan, shards) {
                run.for_each(|unit| add(owner, unit));
            }
        }
        shares
    }

    pub fn units(&self) -> impl Iterator<Item = u32> {
        self.runs.iter().cloned().flatten()
    }

    pub fn contains(&self, unit: u32) -> bool {
        self.runs.iter().any(|run| run.contains(&unit))
    }

    pub fn lacks_a_unit(&self, results: &Results) -> bool {
        self.runs.iter().any(|run| results.within(run.clone()).count() < run.len())
    }
}

/// What the last run on a file was asked to do. Format 1 does not say: such a file is of the one
/// shard that it names, unless it has gone on to a unit of another.
pub(super) fn last_request(
    history: &History,
    asks_for: impl FnOnce(&Request, u32) -> bool,
) -> Request {
    history.request.unwrap_or_else(|| {
        let implied = history.request_by_shards();
        let has_gone_on = history.last_unit.is_some_and(|unit| !asks_for(&implied, unit));
        if has_gone_on { Request::default() } else { implied }
    })
}

/// The campaign's deal of some units: each of them, in order, with the shard that gets it.
///
/// The units are cut into runs of equal cost, and those go round the shards.
pub(super) fn long_runs(
    units: impl ExactSizeIterator<Item = u32> + Clone,
    planned: &Planned,
    shards: u32,
) -> impl Iterator<Item = (Shard, u32)> {
    let rounds = units.len() / (shards as usize * UNITS_PER_LONG_RUN);
    let runs = u128::from(shards) * rounds.clamp(1, MOST_LONG_RUNS_PER_SHARD) as u128;
    let (total, mut before) = (u128::from(planned.cost_of(units.clone())), 0);
    units.map(move |unit| {
        // A unit belongs to the run in which its middle lies.
        let cost = u128::from(planned.cost(unit));
        let run = (2 * before + cost) * runs / (2 * total);
        before += cost;
        let owner = Shard::new((run % u128::from(shards)) as u32 + 1, shards);
        (owner.expect("`shards` comes from a shard"), unit)
    })
}

/// The fixed deal: every run of units, in order, with the shard that gets it.
///
/// Each run goes to the shard that has least so far. Runs are small and shrink to single units, so
/// each shard gets some of every part of the order, and the shards end within one unit of each other.
pub(super) fn fixed_deal(
    plan: &dyn Plan,
    shards: u32,
) -> impl Iterator<Item = (Shard, Range<u32>)> {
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
