//! Which units an audit checks, in which order, and what a clean sample rules out.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::ops::RangeInclusive;
use std::time::Duration;

use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

use crate::checkpoint::{DrawSize, Ledger};
use crate::error::Error;
use crate::job::Shard;
use crate::run::deal::long_runs;
use crate::run::planned::Planned;

/// The chance that a sample misses a fault which it is said to rule out.
const RISK: f64 = 0.05;

/// Which units to verify. Random ones are drawn by their cost, and none twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sample {
    /// Random units until this time is up, and at least one.
    Timed(Duration),
    /// This many random units, or all if there are fewer.
    Random(usize),
    /// Every recorded unit.
    All,
    /// The unit with this number.
    Unit(usize),
}

#[derive(Clone, Debug)]
pub(in crate::run) enum Which {
    All,
    Random(usize),
    Timed(Duration),
    Listed(Vec<RangeInclusive<usize>>),
    CountedOn(String),
}

impl From<Sample> for Which {
    fn from(sample: Sample) -> Which {
        match sample {
            Sample::Timed(time) => Which::Timed(time),
            Sample::Random(units) => Which::Random(units),
            Sample::All => Which::All,
            Sample::Unit(unit) => Which::Listed(vec![unit..=unit]),
        }
    }
}

impl Which {
    /// What an audit's file records of it.
    pub fn size(&self) -> DrawSize {
        match *self {
            Which::All => DrawSize::All,
            Which::Random(units) => DrawSize::Sample(units),
            Which::Timed(_) => DrawSize::Timed,
            Which::Listed(_) | Which::CountedOn(_) => DrawSize::Listed,
        }
    }
}

pub(in crate::run) struct Chosen {
    /// The units to check, in order.
    pub units: Vec<u32>,
    /// Those of the random draw, in its order. Empty for a list or a shard, which prove nothing of
    /// other units.
    pub drawn: Vec<u32>,
    /// Whether it takes every recorded unit.
    is_of_all: bool,
}

impl Chosen {
    pub fn new(
        which: &Which,
        seed: u64,
        counts: &Ledger,
        planned: &Planned,
    ) -> Result<Chosen, Error> {
        let most = match which {
            Which::All | Which::Timed(_) => usize::MAX,
            Which::Random(most) => *most,
            Which::Listed(ranges) => return Ok(Chosen::list(listed(ranges, counts)?)),
            Which::CountedOn(host) => return Ok(Chosen::list(counted_on(host, counts))),
        };
        let drawn = draw(most, seed, counts, planned);
        // A unit with two counts is known to need a check, so it comes first.
        let disputed = BTreeSet::from_iter(counts.main().disputed());
        let others = drawn.iter().filter(|unit| !disputed.contains(unit));
        let units = disputed.iter().chain(others).copied().collect();
        Ok(Chosen { units, drawn, is_of_all: most == usize::MAX })
    }

    fn list(units: Vec<u32>) -> Chosen {
        Chosen { units, drawn: Vec::new(), is_of_all: false }
    }

    /// Keeps only a shard's units, by the deal of a campaign if `in_long_runs`.
    pub fn keep_shard(&mut self, shard: Shard, in_long_runs: bool, planned: &Planned) {
        let owners = match in_long_runs {
            true => self.owners_in_long_runs(shard.of(), planned),
            false => costliest_first(&self.units, shard.of(), planned),
        };
        let own = owners.into_iter().filter(|&(owner, _)| owner == shard).map(|(_, unit)| unit);
        let own = BTreeSet::from_iter(own);
        self.units.retain(|unit| own.contains(unit));
        if shard.of() > 1 {
            self.drawn.clear();
        }
    }

    /// The shard that gets each unit in a campaign. An audit of all units deals the plan's, and not
    /// only the recorded ones, so that its shards agree even while the count goes on.
    pub fn owners_in_long_runs(&self, shards: u32, planned: &Planned) -> Vec<(Shard, u32)> {
        if self.is_of_all {
            return long_runs(planned.units(), planned, shards).collect();
        }
        let mut units = self.units.clone();
        units.sort_unstable();
        long_runs(units.into_iter(), planned, shards).collect()
    }
}

/// Up to so many recorded units, in the order in which a seed draws them.
pub(in crate::run) fn draw(most: usize, seed: u64, counts: &Ledger, planned: &Planned) -> Vec<u32> {
    let mut drawn = Vec::from_iter(counts.main().records().map(|record| record.unit));
    drawn.sort_by_cached_key(|&unit| turn(seed, unit, planned.cost(unit)));
    drawn.truncate(most);
    drawn
}

/// How many draws in a row were checked, from the first on. Only those count as a sample, since the
/// ones that end before their turn are the light ones.
pub(in crate::run) fn unbroken(drawn: &[u32], is_checked: impl Fn(u32) -> bool) -> &[u32] {
    &drawn[..drawn.iter().take_while(|&&unit| is_checked(unit)).count()]
}

/// The share of the recorded cost from which on a fault would have been met by so many draws, but
/// for [`RISK`]. Each draw misses a share f with a chance of at most 1 - f.
pub(in crate::run) fn ruled_out_by(draws: usize) -> Option<f64> {
    (draws > 0).then(|| 1.0 - RISK.powf(1.0 / draws as f64))
}

/// Whether `mend` has replaced the count of one of these units. A sample that was drawn before that
/// has then met a fault, and rules nothing out.
pub(in crate::run) fn has_mended(units: &[u32], counts: &Ledger) -> bool {
    let run = |&unit: &u32| counts.run_of(counts.main().get(unit)?);
    units.iter().filter_map(run).any(|run| run.mending > 0)
}

fn listed(ranges: &[RangeInclusive<usize>], counts: &Ledger) -> Result<Vec<u32>, Error> {
    let recorded = |unit: usize| {
        let known = u32::try_from(unit).ok().filter(|&unit| counts.main().has(unit));
        known.ok_or(Error::UnitNotRecorded(unit))
    };
    let units: Result<BTreeSet<_>, _> = ranges.iter().cloned().flatten().map(recorded).collect();
    Ok(units?.into_iter().collect())
}

pub(super) fn counted_on(host: &str, counts: &Ledger) -> Vec<u32> {
    let is_its = |&unit: &u32| {
        counts.main().all_of(unit).any(|it| counts.run_of(it).is_some_and(|run| run.host() == host))
    };
    counts.main().records().map(|record| record.unit).filter(is_its).collect()
}

/// When a unit is drawn. Each waits an exponential time with its cost as the rate, so whichever
/// comes next does so in proportion to its cost. A unit's turn does not depend on the others, so a
/// sample changes little while its files grow.
fn turn(seed: u64, unit: u32, cost: u64) -> u64 {
    let stream = SplitMix64::seed_from_u64(seed).random::<u64>() ^ u64::from(unit);
    let uniform = 1.0 - SplitMix64::seed_from_u64(stream).random::<f64>();
    // Floats that are not negative are in the order of their bits.
    (uniform.ln().abs() / cost as f64).to_bits()
}

/// The deal of an audit whose shards have files of their own: the costliest unit first, each to the
/// shard that has least so far. Shards of different releases fit together only if it stays so.
fn costliest_first(units: &[u32], shards: u32, planned: &Planned) -> Vec<(Shard, u32)> {
    let mut units = Vec::from_iter(units.iter().map(|&unit| (Reverse(planned.cost(unit)), unit)));
    units.sort_unstable();
    let mut loads: BinaryHeap<_> = (1..=shards).map(|index| Reverse((0, index))).collect();
    let deal = |(Reverse(cost), unit)| {
        let mut lightest = loads.peek_mut()?;
        let Reverse((load, index)) = &mut *lightest;
        *load += cost;
        Some((Shard::new(*index, shards).ok()?, unit))
    };
    units.into_iter().filter_map(deal).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_unit_is_drawn_in_proportion_to_its_cost() {
        let (costs, mut firsts) = ([1, 9, 30, 60], [0u64; 4]);
        for seed in 0..10_000 {
            let first = (0..4).min_by_key(|&unit| turn(seed, unit as u32, costs[unit])).unwrap();
            firsts[first] += 1;
        }
        for (cost, drawn) in costs.into_iter().zip(firsts) {
            let spread = (100.0 * cost as f64).sqrt();
            assert!((drawn.abs_diff(100 * cost) as f64) < 4.0 * spread, "{firsts:?}");
        }
    }

    #[test]
    fn three_hundred_draws_in_a_row_rule_out_one_percent() {
        let drawn = Vec::from_iter(0..1000);
        let ruled_out = |gap| ruled_out_by(unbroken(&drawn, |unit| unit != gap).len());
        assert!(ruled_out(299).unwrap() < 0.01 && ruled_out(298).unwrap() > 0.01);
        assert_eq!(ruled_out(0), None);
    }
}
