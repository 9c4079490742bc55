//! Holds the count of leapers, its rerun and its audit to each other and to the reference.

use super::*;
use crate::engine::reference;
use crate::job::{Leaper, Rules};

fn leaping(board: Problem, a: u32, b: u32) -> Problem {
    board.under(Rules::default().with_leaper(Leaper::new(a, b).unwrap()), None)
}

fn plan(name: &str, problem: &Problem) -> LeaperPlan {
    LeaperPlan::new(name.parse().unwrap(), problem)
}

#[test]
fn the_search_its_rerun_and_the_plain_method_match_the_reference() {
    let (mut solvable, stop) = (0, Stop::new());
    for (n, (a, b)) in (0..=10).flat_map(|n| [(1, 3), (2, 4), (3, 5), (4, 6)].map(|by| (n, by))) {
        let lopsided = Problem::with_open((0..n).map(|row| !(u32::from(row == 1) << 2)).collect());
        let whole = ["split-1", "split-2", "split-2/4"].map(|name| (name, Problem::whole(n)));
        for (name, board) in whole.into_iter().chain([("split-1", lopsided)]) {
            let problem = leaping(board, a, b);
            let plan = plan(name, &problem);
            let (counter, rerun) =
                (plan.counter(Simd::best(), 1, 0), plan.rerun(Simd::best(), 1, 0));
            let auditor = plan.auditor(Method::Search, Simd::best());
            assert_eq!((auditor.method(), auditor.units()), (Method::Plain, plan.units()));
            let mut total = 0;
            for unit in 0..plan.units() {
                let count = counter.count(unit, &(&stop).into()).unwrap();
                assert_eq!(auditor.recount(unit).total(), count, "{name}, {problem:x?}");
                assert_eq!(rerun.count(unit, &(&stop).into()), Ok(count), "{name}, {problem:x?}");
                total += count;
            }
            assert_eq!(total, reference::count(&problem), "{name}, {problem:x?}");
            solvable += usize::from(n > 6 && total > 0);
        }
    }
    assert!(solvable > 20, "only {solvable} of the larger boards had a solution");
}

#[test]
fn a_rerun_searches_other_sets() {
    for n in [15, 16] {
        let units = Units::new(Named::Split2, &Problem::whole(n));
        let sets = |unit, view| {
            let terms = units.terms(unit, view).remove(0);
            (terms.a_sets, terms.b_sets, terms.x_sets)
        };
        for unit in 0..units.len() {
            assert_ne!(
                sets(unit, View::upright(n)),
                sets(unit, View::upside_down(n)),
                "{n}, {unit}"
            );
        }
    }
}

/// If one of these changes, old checkpoints no longer mean what they say.
#[test]
fn the_quarters_are_frozen() {
    let plan = plan("split-2/4", &leaping(Problem::whole(11), 3, 5));
    let counter = plan.counter(Simd::best(), 1, 0);
    let count = |unit| counter.count(unit, &(&Stop::new()).into()).unwrap();
    assert_eq!(plan.units(), 112);
    assert_eq!([0, 3, 12, 28, 44].map(|unit| plan.cost(unit)), [6, 6, 5, 4, 3]);
    let first_units = Vec::from_iter((0..16).map(count));
    assert_eq!(first_units, [16, 32, 8, 72, 16, 8, 16, 8, 0, 20, 0, 4, 0, 8, 0, 32]);
}

#[test]
fn default_units_are_short_up_to_30_and_long_ones_are_shared() {
    for n in [20, 27, 28, 29, 30, 31] {
        // So long a leap saves next to nothing.
        let problem = leaping(Problem::whole(n), 17, 19);
        let plan = LeaperPlan::new(PlanName(default_plan_for_leapers(n)), &problem);
        assert_eq!(plan.overlong_unit().is_some(), n > 30, "n = {n}");
        let counter = plan.counter(Simd::best(), 1, 0);
        let parts = counter.open(&[0], &Stop::new()).unwrap().parts();
        assert!(if n == 20 { parts == 1 } else { parts >= 8 }, "{parts} parts at n = {n}");
    }
}
