//! Counts are right, on every back end.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::bits::low_bits;
use crate::engine::reference;
use crate::engine::split::plan::sets::{halves, subsets};
use crate::engine::split::plan::sizes::Sizes;
use crate::engine::split::plan::split_1::Level;
use crate::job::Method;
use crate::simd::Simd;

fn assert_matches_reference(problem: &Problem) {
    assert_every_backend_counts(problem, reference::count(problem));
}

#[test]
fn whole_boards_match_the_reference() {
    (0..=11).for_each(|n| assert_matches_reference(&Problem::whole(n)));
}

#[test]
fn larger_boards_match_the_oeis() {
    for (n, published) in
        [(12, 14_200), (13, 73_712), (14, 365_596), (15, 2_279_184), (16, 14_772_512)]
    {
        assert_every_backend_counts(&Problem::whole(n), published);
    }
}

#[test]
fn every_row_set_of_a_small_board_matches_the_reference() {
    for n in 1..=9 {
        for rows in 0..=low_bits(n) {
            assert_matches_reference(&Problem::whole(n).within_row_set(rows));
        }
    }
}

#[test]
fn the_quick_row_sets_match_their_table() {
    let lines = include_str!("../../../../data/row-sets.tsv").lines().skip(1);
    let mut checked = 0;
    for fields in lines.map(|line| line.split('\t').collect::<Vec<_>>()) {
        let (n, rows) = (fields[0].parse().unwrap(), u32::from_str_radix(&fields[1][2..], 16));
        if n <= 24 {
            let problem = Problem::whole(n).within_row_set(rows.unwrap());
            assert_every_backend_counts(&problem, fields[2].parse().unwrap());
            checked += 1;
        }
    }
    assert_eq!(checked, 34);
}

/// Only boards this large divide their patterns into groups, and their queries into chunks.
#[test]
fn units_of_large_boards_match_their_audit_in_the_same_steps() {
    for (n, units) in [(19, &[150, 700, 2500][..]), (20, &[30, 500, 1800]), (22, &[900])] {
        let plan = Split1Plan::new(&Problem::whole(n));
        let auditor = plan.auditor(Method::Search, Simd::best());
        for &unit in units {
            let (audited, mut steps) = (auditor.recount(unit).total(), None);
            assert!(audited > 0, "unit {unit} of n = {n} shows nothing");
            for backend in AnyBackend::testable() {
                let counter = plan.join.counter(backend, 1, u64::MAX);
                assert_eq!(
                    counter.count(unit, &(&Stop::new()).into()).unwrap(),
                    audited,
                    "{backend:?} {n}"
                );
                assert_eq!(*steps.get_or_insert(counter.work().steps), counter.work().steps);
            }
        }
    }
}

/// With every cell taken as 1, the weights must count each pair of a row set and a column set once.
/// This reaches the boards that are too large to count here.
#[test]
fn weights_cover_every_cell_of_a_large_board_once() {
    for n in [23, 24, 25, 26, 28] {
        let plan = Split1Plan::new(&Problem::whole(n));
        let levels = plan.join.units.levels();
        let weights_below = |level: &Level| -> Vec<u64> {
            let sum_below = |x| level.x_weights[..x].iter().map(|&weight| u64::from(weight)).sum();
            (0..=level.x_weights.len()).map(sum_below).collect()
        };
        let below: Vec<_> = levels.iter().map(weights_below).collect();
        let mut covered = 0;
        for (level, terms) in (0..plan.units()).map(|unit| plan.join.units.terms(unit)) {
            let cells = |[xs, ys]: [usize; 2]| below[level][xs] * ys as u64;
            for term in terms {
                let cells = cells([term.xs.end, term.ys]) + cells(term.doubled_below);
                covered += cells * u64::from(term.weight);
            }
        }
        let [p, q] = halves(n);
        let sets = |sizes: Sizes| subsets(p, sizes.even).count() * subsets(q, sizes.odd).count();
        let all: u64 = Sizes::all(n).into_iter().map(|sizes| (sets(sizes) as u64).pow(2)).sum();
        assert_eq!(covered, all, "n = {n}");
    }
}

/// Most row sets have no solution, so these take as many even rows as odd ones, or one more.
fn board_and_likely_row_set() -> impl Strategy<Value = (usize, u32)> {
    (10..=15usize, any::<u32>()).prop_map(|(n, rows)| (n, rows & low_bits(n))).prop_filter(
        "the halves of the row set do not fit",
        |&(n, rows)| {
            (rows & 0x5555_5555).count_ones() == (rows & 0xaaaa_aaaa).count_ones() + n as u32 % 2
        },
    )
}

fn board_with_closed_squares() -> impl Strategy<Value = Problem> {
    let board = |n: usize| {
        vec((0..n, 0..n), 0..=n * n / 2).prop_map(move |closed| {
            let mut open = vec![u32::MAX; n];
            closed.iter().for_each(|&(row, column)| open[row] &= !(1 << column));
            Problem::with_open(open)
        })
    };
    (1..=11usize).prop_flat_map(board)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn random_row_sets_match_the_reference((n, rows) in board_and_likely_row_set()) {
        assert_matches_reference(&Problem::whole(n).within_row_set(rows));
    }

    #[test]
    fn random_closed_squares_match_the_reference(problem in board_with_closed_squares()) {
        assert_matches_reference(&problem);
    }
}
