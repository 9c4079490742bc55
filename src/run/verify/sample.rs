//! Which units an audit checks, in which order, and what a clean sample rules out.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::ops::RangeInclusive;
use std::time::Duration;

use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

use crate::checkpoint::Ledger;
use crate::engine::Plan;
use crate::error::Error;
use crate::job::Shard;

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
pub(super) enum Which {
    Listed(Vec<RangeInclusive<usize>>),
    /// Up to so many, and for up to so long.
    Drawn(usize, Option<Duration>),
}

impl From<Sample> for Which {
    fn from(sample: Sample) -> Which {
        match sample {
            Sample::Timed(time) => Which::Drawn(usize::MAX, Some(time)),
            Sample::Random(units) => Which::Drawn(units, None),
            Sample::All => Which::Drawn(usize::MAX, None),
            Sample::Unit(unit) => Which::Listed(vec![unit..=unit]),
        }
    }
}

pub(super) struct Chosen {
    /// The units to check, in order.
    pub units: Vec<u32>,
    /// Those of the random draw, in its order. Empty for a list or a shard, which prove nothing of
    /// other units.
    drawn: Vec<u32>,
}

impl Chosen {
    pub fn new(
        which: &Which,
        shard: Option<Shard>,
        seed: u64,
        ledger: &Ledger,
        plan: &dyn Plan,
    ) -> Result<Chosen, Error> {
        let (mut units, mut drawn) = match which {
            Which::Listed(ranges) => (listed(ranges, ledger)?, Vec::new()),
            Which::Drawn(most, _) => {
                let mut drawn = Vec::from_iter(ledger.records().map(|record| record.unit));
                drawn.sort_by_cached_key(|&unit| turn(seed, unit, plan.cost(unit as usize)));
                drawn.truncate(*most);
                // A unit with two counts is known to need a check, so it comes first.
                let disputed = BTreeSet::from_iter(ledger.disputed_units());
                let others = drawn.iter().filter(|unit| !disputed.contains(unit));
                (disputed.iter().chain(others).copied().collect(), drawn)
            }
        };
        if let Some(shard) = shard.filter(|shard| shard.of() > 1) {
            let own = share_of(shard, &units, plan);
            units.retain(|unit| own.contains(unit));
            drawn.clear();
        }
        Ok(Chosen { units, drawn })
    }

    /// The share of the recorded cost from which on a fault would have been drawn, but for
    /// [`RISK`]. Each draw misses a share f with a chance of at most 1 - f.
    ///
    /// Only an unbroken run of draws counts, since those that end before their turn are the light
    /// ones.
    pub fn rules_out(&self, is_checked: impl Fn(u32) -> bool) -> Option<f64> {
        let draws = self.drawn.iter().take_while(|&&unit| is_checked(unit)).count();
        (draws > 0).then(|| 1.0 - RISK.powf(1.0 / draws as f64))
    }
}

fn listed(ranges: &[RangeInclusive<usize>], ledger: &Ledger) -> Result<Vec<u32>, Error> {
    let recorded = |unit: usize| {
        let record = u32::try_from(unit).ok().and_then(|unit| ledger.get(unit));
        record.map(|record| record.unit).ok_or(Error::UnitNotRecorded(unit))
    };
    let units: Result<BTreeSet<_>, _> = ranges.iter().cloned().flatten().map(recorded).collect();
    Ok(units?.into_iter().collect())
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

/// Deals units, the costliest first, each to the shard that has least so far.
fn share_of(shard: Shard, units: &[u32], plan: &dyn Plan) -> BTreeSet<u32> {
    let mut units =
        Vec::from_iter(units.iter().map(|&unit| (Reverse(plan.cost(unit as usize)), unit)));
    units.sort_unstable();
    let mut loads: BinaryHeap<_> = (1..=shard.of()).map(|index| Reverse((0, index))).collect();
    let own = |(Reverse(cost), unit)| {
        let mut lightest = loads.peek_mut()?;
        let Reverse((load, index)) = &mut *lightest;
        *load += cost;
        (*index == shard.index()).then_some(unit)
    };
    units.into_iter().filter_map(own).collect()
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
        let chosen = Chosen { units: Vec::new(), drawn: (0..1000).collect() };
        let ruled_out = |gap| chosen.rules_out(|unit| unit != gap);
        assert!(ruled_out(299).unwrap() < 0.01 && ruled_out(298).unwrap() > 0.01);
        assert_eq!(ruled_out(0), None);
    }
}
