//! The bounds on which the join relies, its memory budget, and stopping.

use super::*;
use crate::bits::low_bits;
use crate::engine::split::join::counter::JoinCounter;
use crate::engine::split::join::list::List;
use crate::engine::split::join::memory::MARGIN;
use crate::engine::split::join::placement::{MAX_QUEENS, Placement};
use crate::engine::split::join::probe::{LONGEST_LISTS, Prober};
use crate::engine::split::join::shape::Shape;
use crate::engine::split::plan::sets::{halves, interleave, subsets};
use crate::engine::split::plan::sizes::Sizes;
use crate::engine::{Counter, Probe};
use crate::limits::MAX_N;
use crate::simd::Simd;

fn unit_counts(plan: &Prepared, backend: AnyBackend) -> Vec<u128> {
    let counter = JoinCounter::new(plan, backend, u64::MAX);
    (0..plan.units.len()).map(|unit| counter.count(unit, &(&Stop::new()).into()).unwrap()).collect()
}

#[test]
fn no_sub_board_has_more_queens_than_a_placement_holds() {
    for sizes in (0..=MAX_N).flat_map(Sizes::all) {
        let queens = [sizes.queens(0), sizes.queens(1)];
        assert!(queens.as_flattened().iter().all(|&queens| queens <= MAX_QUEENS), "{sizes:?}");
    }
}

#[test]
fn long_lists_stay_within_their_margin() {
    for (n, queens) in [(18, 5), (20, 6), (22, 6), (22, 8), (24, 7)] {
        let [width, _] = halves(n);
        let open = vec![low_bits(width) as u16; n];
        for rows in subsets(width, queens).step_by(41) {
            let (shape, _) = Shape::of(interleave(rows, 0), &open);
            let list = List::new(&shape, &vec![0; 1 << width], &Stop::new()).unwrap();
            let placements = (list.bytes() / size_of::<Placement>()) as f64;
            assert!(placements <= MARGIN * shape.expected_placements(width), "{shape:?}");
        }
    }
}

#[test]
fn threads_that_fight_over_no_memory_count_the_same() {
    for n in [13, 14] {
        let plan = whole(n);
        let backend = AnyBackend::new(Simd::best());
        let (expected, counter) =
            (unit_counts(&plan, backend), JoinCounter::new(&plan, backend, 0));
        std::thread::scope(|scope| {
            for thread in 0..3 {
                let (expected, counter) = (&expected, &counter);
                scope.spawn(move || {
                    for unit in (thread..expected.len()).step_by(3) {
                        assert_eq!(
                            counter.count(unit, &(&Stop::new()).into()).unwrap(),
                            expected[unit]
                        );
                    }
                });
            }
        });
    }
}

#[test]
fn a_stopped_unit_gives_no_count_and_spoils_no_later_one() {
    let plan = whole(14);
    let backend = AnyBackend::new(Simd::best());
    let (expected, counter) =
        (unit_counts(&plan, backend), JoinCounter::new(&plan, backend, u64::MAX));
    let stopped = Stop::new();
    stopped.request();
    for (unit, &expected) in expected.iter().enumerate().filter(|(_, count)| **count > 0) {
        assert!(counter.count(unit, &(&stopped).into()).is_err());
        assert_eq!(counter.count(unit, &(&Stop::new()).into()).unwrap(), expected);
    }
}

#[test]
fn probes_add_up_to_the_whole_count_and_its_steps() {
    const PROBES: u32 = 20_000;
    // The short lists stand for those of a huge board. They take other steps than whole ones.
    for (n, longest) in [(11, LONGEST_LISTS), (12, LONGEST_LISTS), (13, [1000, 30]), (14, [60, 60])]
    {
        let (plan, stop) = (whole(n), Stop::new());
        let counter = JoinCounter::new(&plan, AnyBackend::new(Simd::best()), u64::MAX);
        let count: u128 =
            (0..plan.units.len()).map(|unit| counter.count(unit, &(&stop).into()).unwrap()).sum();
        let (steps, prober) = (counter.work().steps, Prober::new(longest));
        let position = |i| (f64::from(i) + 0.5) / f64::from(PROBES);
        let probe = |i: u32| prober.probe(&counter, position(i), i.into(), &stop).unwrap();
        let probes: Vec<Probe> = (0..PROBES).map(probe).collect();
        let assert_mean = |field: fn(&Probe) -> f64, whole: f64| {
            let mean = probes.iter().map(field).sum::<f64>() / f64::from(PROBES);
            assert!((mean / whole - 1.0).abs() < 0.1, "n = {n}: {mean} for {whole}");
        };
        assert_mean(|probe| probe.count, count as f64);
        if longest == LONGEST_LISTS {
            assert_mean(|probe| probe.steps, steps as f64);
        }
    }
}
