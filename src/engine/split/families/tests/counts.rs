//! Whole boards, whole units and samples.

use std::time::Duration;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::super::{FamilyCounter, Way, grouping, plain};
use super::{WAYS, count_together};
use crate::engine::split::plan::split_2::Units;
use crate::engine::{Counter, Halt, Sampler};
use crate::known;
use crate::simd::{AnyBackend, Simd};
use crate::stop::Stop;

fn fastest(units: &Units, threads: usize) -> FamilyCounter<'_> {
    FamilyCounter::new(units, AnyBackend::new(Simd::best()), threads, Way::Usual)
}

fn total(counter: &FamilyCounter, units: &Units) -> u128 {
    (0..units.len()).map(|unit| counter.count(unit, &(&Stop::new()).into()).unwrap()).sum()
}

#[test]
fn whole_boards_match_the_oeis_in_the_same_steps_on_every_back_end() {
    for n in 0..=15 {
        let units = Units::new(n);
        for way in WAYS {
            let run = |backend| {
                let counter = FamilyCounter::new(&units, backend, 1, way);
                let published = known::solutions(n).unwrap().value;
                assert_eq!(total(&counter, &units), published, "{backend:?}, {way:?}");
                counter.work().steps
            };
            let steps: Vec<u64> = AnyBackend::testable().map(run).collect();
            assert!(steps.iter().all(|&own| own == steps[0]), "n = {n}: {steps:?}");
        }
    }
}

#[test]
fn each_unit_matches_the_plain_version_and_that_the_oeis() {
    for n in 0..=14 {
        let (units, mut sum) = (Units::new(n), 0);
        for unit in (0..units.len()).map(|unit| units.unit(unit)) {
            let expected = plain::count(&unit);
            assert_eq!(
                count_together(&[unit], AnyBackend::new(Simd::best()), Way::Usual),
                [expected]
            );
            sum += expected;
        }
        assert_eq!(sum, known::solutions(n).unwrap().value);
    }
}

#[test]
fn a_block_gives_each_of_its_units_its_own_count() {
    let (units, stop) = (Units::new(23), Stop::new());
    let counter = fastest(&units, 1);
    let neighbours =
        (0..units.len()).map(|unit| units.neighbours(unit).units).rfind(|all| all.len() > 2);
    // A unit in the middle is already counted, and the last pending one is of another lead.
    let mut pending = Vec::from_iter(neighbours.unwrap().map(|unit| unit as u32));
    pending.remove(1);
    pending.push(units.len() as u32 - 1);
    let together = &pending[..counter.block_len(&pending, Duration::from_secs(60))];
    assert_eq!(together.len(), pending.len() - 1);

    let (block, mut counts) = (counter.open(together, &stop).unwrap(), vec![0; together.len()]);
    assert!(block.parts() > 1);
    for part in 0..block.parts() {
        let added = block.count(part, &(&stop).into()).unwrap();
        counts.iter_mut().zip(added).for_each(|(count, more)| *count += more);
    }
    let alone = |&unit: &u32| counter.count(unit as usize, &(&stop).into()).unwrap();
    assert_eq!(counts, Vec::from_iter(together.iter().map(alone)));
    assert_ne!(counts[0], counts[1]);
}

/// Real plans cut the long list only from n = 29, so this cuts small boards more finely.
#[test]
fn blocks_of_any_size_have_each_pending_unit_once_with_its_own_count() {
    let (mut random, backend) =
        (Xoshiro256PlusPlus::seed_from_u64(1), AnyBackend::new(Simd::best()));
    for n in [13, 14, 15] {
        let units = Units::cut(n, 300, 4);
        let alone = Vec::from_iter((0..units.len()).map(|unit| plain::count(&units.unit(unit))));
        assert_eq!(alone.iter().sum::<u128>(), known::solutions(n).unwrap().value);

        let mut has_met_a_rectangle = false;
        for (most, share_pending) in [(0, 0.3), (2, 1.0), (7, 1.0), (7, 0.8), (100, 0.9)] {
            let all = 0..units.len() as u32;
            let mut pending = Vec::from_iter(all.filter(|_| random.random_bool(share_pending)));
            grouping::arrange(&units, &mut pending);
            while !pending.is_empty() {
                let len = grouping::first_block_len(&units, &pending, most);
                assert!((1..=most.max(1)).contains(&len));
                let numbers = Vec::from_iter(pending.drain(..len).map(|unit| unit as usize));
                let block = Vec::from_iter(numbers.iter().map(|&unit| units.unit(unit)));
                let expected = Vec::from_iter(numbers.iter().map(|&unit| alone[unit]));
                assert_eq!(count_together(&block, backend, Way::Usual), expected);
                let [first, last] = [&block[0], &block[len - 1]].map(|unit| unit.parts);
                has_met_a_rectangle |= first[0] != last[0] && first[1] != last[1];
            }
        }
        assert!(has_met_a_rectangle, "n = {n}");
    }
}

#[test]
fn blocks_grow_with_the_threads_and_the_time() {
    let units = Units::new(30);
    let mut pending: Vec<u32> = (0..2000).collect();
    fastest(&units, 1).arrange(&mut pending);
    let len = |threads, seconds| {
        fastest(&units, threads).block_len(&pending, Duration::from_secs(seconds))
    };
    assert_eq!([len(1, 60), len(192, 0)], [1, 1]);
    assert!(1 < len(16, 60) && len(16, 60) < len(64, 60));
    assert_eq!(len(64, 60), len(32, 120));
    assert_eq!(len(1000, 600), units.neighbours(0).units.len());
}

#[test]
fn a_stopped_unit_leaves_nothing_behind_for_the_next() {
    let units = Units::new(21);
    let counter = fastest(&units, 1);
    let short = units.len() - 100;
    let expected = counter.count(short, &(&Stop::new()).into());
    let limit = Duration::from_millis(5);
    let stopped = Stop::new()
        .within(limit, |stop| (0..50).try_for_each(|_| counter.count(0, &stop.into()).map(drop)));
    assert_eq!(stopped.unwrap(), Err(Halt::Stopped));
    assert_eq!(counter.count(short, &(&Stop::new()).into()), expected);
}

#[test]
fn probes_average_to_the_count_and_the_steps() {
    const PROBES: u32 = 600;
    for n in [14, 15] {
        let (units, stop) = (Units::new(n), Stop::new());
        let counter = fastest(&units, 1);
        let count = total(&counter, &units);
        let (mut counts, mut steps) = (0.0, 0.0);
        for i in 0..PROBES {
            let probe = counter.probe(f64::from(i) / f64::from(PROBES), i.into(), &stop).unwrap();
            (counts, steps) = (counts + probe.count, steps + probe.steps);
        }
        let ratios = [counts / count as f64, steps / counter.work().steps as f64];
        assert!(
            ratios.iter().all(|ratio| (ratio / f64::from(PROBES) - 1.0).abs() < 0.1),
            "{ratios:?}"
        );
    }
}
