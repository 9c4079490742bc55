//! Ordinary boards.

use std::thread;
use std::time::Duration;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::bits::low_bits;
use crate::engine::Halt;
use crate::limits::{MAX_N, MAX_PREFIX_ROWS};

const PUBLISHED: [u128; 13] = [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200];

fn total(plan: &dyn Plan, simd: Simd) -> u128 {
    unit_counts(plan, simd).iter().sum()
}

/// Returns the count on which all agree.
fn assert_matches_reference(problem: &Problem, rows: usize) -> u128 {
    let expected = reference::count(problem);
    let plan = plan(problem, rows);
    for simd in Simd::testable() {
        assert_eq!(total(&plan, simd), expected, "{simd}, {rows} rows, {problem:x?}");
    }
    expected
}

fn random_rows(random: &mut impl Rng, n: usize, open_share: f64) -> Vec<u32> {
    let mut row = || (0..n).map(|c| u32::from(random.random_bool(open_share)) << c).sum();
    (0..n).map(|_| row()).collect()
}

fn with_mirror_image(open: &[u32]) -> Vec<u32> {
    open.iter().map(|row| row | row.reverse_bits() >> (32 - open.len())).collect()
}

#[test]
fn small_boards_are_right_at_every_prefix_depth() {
    for (n, &published) in PUBLISHED[..=11].iter().enumerate() {
        let problem = Problem::whole(n);
        assert_eq!(reference::count(&problem), published);
        assert_eq!(total(&ReferencePlan::new(&problem), Simd::Portable), published);
        for rows in 1..=MAX_PREFIX_ROWS {
            let plan = plan(&problem, rows);
            for simd in Simd::testable() {
                assert_eq!(total(&plan, simd), published, "n = {n}, {rows} rows, {simd}");
            }
        }
    }
}

#[test]
fn closed_squares_match_the_reference_with_and_without_symmetry() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut solvable = 0;
    for case in 0..300 {
        let (n, share) = (random.random_range(1..=11), random.random_range(0.5..1.0));
        let open = random_rows(&mut random, n, share);
        let open = if case % 2 == 0 { with_mirror_image(&open) } else { open };
        let rows = random.random_range(1..=MAX_PREFIX_ROWS);
        solvable += usize::from(assert_matches_reference(&Problem::with_open(open), rows) > 0);
    }
    assert!(solvable > 150, "only {solvable} of the boards had a solution");
}

#[test]
fn row_sets_match_the_reference() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    let mut solvable = 0;
    for _ in 0..200 {
        let n = random.random_range(8..=14);
        let problem = Problem::whole(n).within_row_set(random.random::<u32>() & low_bits(n));
        solvable += usize::from(assert_matches_reference(&problem, random.random_range(1..=3)) > 0);
    }
    assert!(solvable > 20, "only {solvable} of the row sets had a solution");
}

/// At n = 32 a lane has no spare bit. A few open squares around a known solution keep it quick.
#[test]
fn the_widest_boards_match_the_reference() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
    for n in [17, 24, 29, 30, 31, 32] {
        let mut solution: Vec<usize> = (1..n).step_by(2).chain((0..n).step_by(2)).collect();
        if n % 6 == 2 {
            solution.swap(n / 2, n / 2 + 1);
            solution[n / 2 + 2..].rotate_left(1);
        }
        for (symmetric, extra_squares) in [(false, 3.0), (true, 1.0)] {
            let mut open = random_rows(&mut random, n, extra_squares / n as f64);
            open.iter_mut().zip(&solution).for_each(|(row, column)| *row |= 1 << column);
            let open = if symmetric { with_mirror_image(&open) } else { open };
            assert!(assert_matches_reference(&Problem::with_open(open), 2) > 0);
        }
    }
}

#[test]
fn back_ends_take_the_same_steps_and_say_what_they_use() {
    let plan = plan(&Problem::whole(12), 1);
    let steps = |simd| {
        let counter = counter(&plan, simd);
        assert_eq!(counter.simd(), if simd == Simd::Neon { Simd::Portable } else { simd });
        let counts =
            (0..plan.units()).map(|unit| counter.count(unit, &(&Stop::new()).into()).unwrap());
        assert_eq!(counts.sum::<u128>(), PUBLISHED[12]);
        counter.work().steps
    };
    let portable = steps(Simd::Portable);
    assert!(u128::from(portable) > PUBLISHED[12]);
    Simd::testable().into_iter().for_each(|simd| assert_eq!(steps(simd), portable, "{simd}"));
}

#[test]
fn a_recount_and_a_rerun_give_each_unit_its_count() {
    let assert_recounts = |plan: &dyn Plan| {
        let counts = unit_counts(plan, Simd::best());
        assert_eq!(recounts(plan), counts, "{}", plan.name());
        assert_eq!(reruns(plan), counts, "{}", plan.name());
    };
    for problem in (0..=9).map(Problem::whole).chain([Problem::whole(12).within_row_set(0x996)]) {
        assert_recounts(&ReferencePlan::new(&problem));
        [1, 2, 3, 8].into_iter().for_each(|rows| assert_recounts(&plan(&problem, rows)));
    }
}

/// The digests come from a separate program that follows docs/plan-backtrack.md. If one changes,
/// old checkpoints no longer mean what they say: give the plan a new name instead.
#[test]
fn the_units_are_frozen() {
    let whole = Problem::whole;
    let row_set = whole(12).within_row_set(0x996);
    let frozen = [
        (whole(9), 1, 5, 0xcee8_83ea_5065_f798, Some(0xbb81_9216_d41d_ba44)),
        (whole(10), 2, 36, 0x1496_e027_e4c5_5bfd, Some(0x11e8_e466_2d4d_c1b4)),
        (whole(11), 3, 268, 0xcbf3_677e_66d4_883e, Some(0xfb2e_f1d1_7a72_86e4)),
        (row_set, 4, 465, 0xb20f_28ad_4761_26c9, Some(0xe255_f63c_5fc6_0eb6)),
        (whole(18), 3, 1710, 0xd715_ce3b_64e7_4d41, None),
        (whole(32), 3, 12238, 0x1c76_98c7_4d20_8db3, None),
    ];
    for (problem, rows, units, tasks, counts) in frozen {
        let plan = plan(&problem, rows);
        assert_eq!((plan.name().to_string(), plan.units()), (format!("backtrack-1/{rows}"), units));
        let describe = |unit| {
            let Task { queens, weight, .. } = plan.tasks.get(unit);
            let prefix = queens.into_iter().map(|(_, column)| column as u64);
            prefix.chain([weight as u64, plan.cost(unit)])
        };
        assert_eq!(digest((0..units).flat_map(describe)), tasks, "n = {}", problem.n());
        if let Some(counts) = counts {
            let found = unit_counts(&plan, Simd::best()).into_iter().map(|count| count as u64);
            assert_eq!(digest(found), counts, "n = {}", problem.n());
        }
    }
}

#[test]
fn the_example_of_the_manual_is_true() {
    let plan = plan(&Problem::whole(6), 2);
    let manual = include_str!("../../../../docs/plan-backtrack.md");
    for (unit, count) in unit_counts(&plan, Simd::best()).into_iter().enumerate() {
        let Task { queens, weight, .. } = plan.tasks.get(unit);
        let [(_, a), (_, b)] = queens[..] else { panic!("a prefix of two rows") };
        let cost = plan.cost(unit);
        let line = format!("| {unit} | ({a}, {b}) | {weight} | {cost} | {count} |");
        assert!(manual.contains(&line), "{line}");
    }
}

#[test]
fn the_reference_units_are_frozen() {
    let plan = ReferencePlan::new(&Problem::whole(4));
    assert_eq!(plan.name().to_string(), "reference-1");
    let mut expected = [0; 16];
    (expected[4 + 3], expected[2 * 4]) = (1, 1);
    assert_eq!(unit_counts(&plan, Simd::Portable), expected);
}

#[test]
fn costs_predict_steps_better_than_equal_costs() {
    let plan = plan(&Problem::whole(13), 3);
    let counter = counter(&plan, Simd::best());
    let count = |units: std::ops::Range<usize>| {
        let before = counter.work().steps;
        units.clone().for_each(|unit| _ = counter.count(unit, &(&Stop::new()).into()).unwrap());
        let cost: u64 = units.map(|unit| plan.cost(unit)).sum();
        ((counter.work().steps - before) as f64, cost as f64)
    };
    let half = plan.units() / 2;
    let ((heavy_steps, heavy_cost), (light_steps, light_cost)) =
        (count(0..half), count(half..2 * half));
    let (measured, modelled) = (heavy_steps / light_steps, heavy_cost / light_cost);
    assert!((measured - modelled).abs() < measured - 1.0, "{measured} against {modelled}");
}

#[test]
fn too_many_tasks_are_refused_but_never_the_default() {
    let refused = BacktrackPlan::of_prefixes(&Problem::whole(20), 8).err();
    assert!(matches!(refused, Some(Error::TooManyTasks { n: 20, prefix_rows: 8, most_rows: 6 })));

    let mut lopsided = vec![u32::MAX; MAX_N];
    lopsided[MAX_N - 1] -= 1;
    let lopsided = Problem::with_open(lopsided);
    assert!(BacktrackPlan::of_prefixes(&lopsided, 5).is_err());
    assert!(PlanName(default_plan(&lopsided)).build(&lopsided).is_ok());
}

#[test]
fn a_stop_ends_work_that_would_take_years() {
    let problem = Problem::whole(MAX_N);
    let plans: [&dyn Plan; 2] = [&plan(&problem, 2), &ReferencePlan::new(&problem)];
    let stop = Stop::new();
    thread::scope(|scope| {
        for plan in plans {
            // In both plans, this unit has a tree below it, and so has this part of it.
            let (unit, part, stop) = (5, 20 * MAX_N + 10, &stop);
            scope.spawn(move || {
                let auditor = plan.auditor(Method::Plain, Simd::best());
                assert_eq!(auditor.recount(unit).count(part, &stop.into()), Err(Halt::Stopped));
            });
            for simd in Simd::testable() {
                scope.spawn(move || {
                    assert_eq!(counter(plan, simd).count(unit, &stop.into()), Err(Halt::Stopped))
                });
            }
        }
        thread::sleep(Duration::from_millis(50));
        stop.request();
    });
}

/// Both boards are deep enough for a random path. Their counts are in data/.
#[test]
fn probes_average_to_the_count() {
    const PROBES: u64 = 4000;
    let backtrack = plan(&Problem::whole(21).within_row_set(0x1756a2), 4);
    let reference = ReferencePlan::new(&Problem::whole(13));
    assert!(backtrack.units() > 2048);
    let cases: [(&dyn Plan, u128); 2] = [(&backtrack, 1_243_928), (&reference, 73_712)];
    for (plan, count) in cases {
        let counter = counter(plan, Simd::best());
        let probe = |i| counter.probe(i as f64 / PROBES as f64, i, &Stop::new()).unwrap().count;
        let shares: Vec<f64> = (0..PROBES).map(|i| probe(i) / count as f64).collect();
        let mean = shares.iter().sum::<f64>() / PROBES as f64;
        let error = shares.iter().map(|x| (x - mean).powi(2)).sum::<f64>().sqrt() / PROBES as f64;
        assert!(error < 0.07 && (mean - 1.0).abs() < 3.0 * error, "{mean} +- {error}");
    }
}

#[test]
fn a_board_with_no_prefix_has_no_units() {
    let plan = plan(&Problem::with_open(vec![0; 5]), 2);
    assert_eq!(plan.units(), 0);
    assert_eq!(counter(&plan, Simd::best()).probe(0.5, 0, &Stop::new()).unwrap().count, 0.0);
}
