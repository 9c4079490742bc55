//! The audit against the counters, and the search against the plain method.

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::engine::Halt;
use crate::engine::split::plan::split_2::Units;
use crate::job::PlanName;
use crate::simd::Simd;
use crate::stop::Stop;

/// The plain method, and the search on every back end.
fn every_way() -> impl Iterator<Item = (Method, Simd)> {
    let searches = Simd::testable().into_iter().map(|simd| (Method::Search, simd));
    searches.chain([(Method::Plain, Simd::Portable)])
}

#[track_caller]
fn assert_every_unit_passes(plan: &str, problem: &Problem) {
    let plan = plan.parse::<PlanName>().unwrap().build(problem).unwrap();
    let (counter, stop) = (plan.counter(Simd::best(), 1, u64::MAX), Stop::new());
    let count = |unit| counter.count(unit, &(&stop).into()).unwrap();
    let counts = Vec::from_iter((0..plan.units()).map(count));
    for (method, simd) in every_way() {
        let auditor = plan.auditor(method, simd);
        let recounts =
            Vec::from_iter((0..auditor.units()).map(|unit| auditor.recount(unit).total()));
        assert_eq!(recounts, counts, "{} by {method} with {simd} on {problem:x?}", plan.name());
    }
}

#[test]
fn every_unit_of_a_small_board_passes() {
    for plan in ["split-1", "split-2"] {
        (0..=13).for_each(|n| assert_every_unit_passes(plan, &Problem::whole(n)));
    }
}

#[test]
fn the_search_gives_the_quick_row_sets_on_every_back_end() {
    let mut checked = 0;
    for line in include_str!("../../../../data/row-sets.tsv").lines().skip(1) {
        let fields = Vec::from_iter(line.split('\t'));
        let (n, rows) = (fields[0].parse().unwrap(), u32::from_str_radix(&fields[1][2..], 16));
        let problem = Problem::whole(n).within_row_set(rows.unwrap());
        for backend in AnyBackend::testable().filter(|_| n <= 22) {
            let audit = Audit::of_split_1(&problem, Method::Search, backend);
            let count: u128 = (0..audit.units()).map(|unit| audit.recount(unit).total()).sum();
            assert_eq!(count.to_string(), fields[2], "{line} with {backend:?}");
        }
        checked += usize::from(n <= 22);
    }
    assert_eq!(checked, 30);
}

/// A count of these boards takes too long, but their numbers of units depend on every rule.
#[test]
fn the_readings_of_large_boards_have_the_units_of_the_plans() {
    for (plan, sizes) in [("split-1", 14..=28), ("split-2", 14..=32)] {
        for n in sizes {
            let plan = plan.parse::<PlanName>().unwrap().build(&Problem::whole(n)).unwrap();
            let auditor = plan.auditor(Method::Plain, Simd::Portable);
            assert_eq!(auditor.units(), plan.units(), "{} of n = {n}", plan.name());
        }
    }
}

#[test]
fn the_reading_of_large_boards_cuts_the_lists_as_split_2_does() {
    for n in 23..=32 {
        let (leads, units) = (Leads::new(n), Units::new(n));
        for unit in (0..11).map(|i| units.len() * i / 11) {
            let terms = &leads.terms(unit)[0];
            let read = [&terms.a_sets, &terms.b_sets]
                .map(|sets| BTreeSet::from_iter(sets.iter().map(|&set| u32::from(set))));
            let planned = units.unit(unit).rows.map(|all| all.iter().map(|own| own.set).collect());
            assert!(read == planned, "unit {unit} of n = {n}");
        }
    }
}

#[test]
fn both_methods_heed_a_stop() {
    let stopped = Stop::new();
    stopped.request();
    for (method, simd) in every_way() {
        let audit = Audit::of_split_1(&Problem::whole(14), method, AnyBackend::new(simd));
        assert_eq!(audit.recount(50).count(0, &(&stopped).into()), Err(Halt::Stopped));
    }
}

fn constrained_board() -> impl Strategy<Value = Problem> {
    let board = |n: usize| {
        let closed = vec((0..n, 0..n), 0..=n * n / 2);
        (closed, proptest::option::weighted(0.2, any::<u32>())).prop_map(move |(closed, rows)| {
            let mut open = vec![u32::MAX; n];
            closed.iter().for_each(|&(row, column)| open[row] &= !(1 << column));
            rows.into_iter().fold(Problem::with_open(open), Problem::within_row_set)
        })
    };
    (1..=11usize).prop_flat_map(board)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_unit_of_a_constrained_board_passes(problem in constrained_board()) {
        assert_every_unit_passes("split-1", &problem);
    }
}
