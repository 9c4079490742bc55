//! Holds every table's plan to the reference, to its rerun and to its audit, and pins its units.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::engine::{Counter, Plan, Recounter, Wanted, reference};
use crate::error::Error;
use crate::job::{By, Engine, Leaper, Method, PlanName, Problem, Rules, Turn};
use crate::limits::MOST_UNITS;
use crate::simd::Simd;
use crate::stop::Stop;

fn build(name: &str, problem: &Problem) -> Result<Box<dyn Plan>, Error> {
    name.parse::<PlanName>().unwrap().build(problem)
}

fn table(n: usize, by: By) -> Problem {
    Problem::whole(n).in_table(Some(by))
}

fn results_by(counter: &dyn Counter, plan: &dyn Plan) -> Vec<Vec<u128>> {
    let stop = Stop::new();
    let result = |unit| counter.open(&[unit], &stop)?.count_alone(&(&stop).into());
    (0..plan.units() as u32).map(|unit| result(unit).unwrap()).collect()
}

fn results(plan: &dyn Plan) -> Vec<Vec<u128>> {
    results_by(&*plan.counter(Simd::best(), 1, plan.memory(1)), plan)
}

fn answer(plan: &dyn Plan, problem: &Problem, results: &[Vec<u128>]) -> Vec<u128> {
    let mut answer = vec![0; problem.numbers_in_answer()];
    for (unit, result) in results.iter().enumerate() {
        assert_eq!(result.len(), problem.numbers_in_result());
        plan.add_to(&mut answer, unit, result);
    }
    answer
}

/// Each number by a textbook search of its own, with no symmetry.
fn expected(problem: &Problem) -> Vec<u128> {
    let n = problem.n();
    if problem.by() == Some(By::Depth) {
        return reference::ways_to_fill(problem, n);
    }
    let with_queen = |square: usize| {
        let mut open = problem.open().to_vec();
        open[square / n] &= 1 << (square % n);
        reference::count(&Problem::with_open(open).under(problem.rules(), problem.turn()))
    };
    (0..problem.numbers_in_answer()).map(with_queen).collect()
}

/// Returns whether the table has a solution.
fn assert_all_agree(plan: &dyn Plan, problem: &Problem) -> bool {
    let (counted, simd, name) = (results(plan), Simd::best(), plan.name());
    let expected = expected(problem);
    assert_eq!(answer(plan, problem, &counted), expected, "{name}, {problem:x?}");
    let rerun = plan.rerun(simd, 1, plan.memory(1));
    assert_eq!(results_by(&*rerun, plan), counted, "rerun of {name}, {problem:x?}");
    let auditor = plan.auditor(Method::Search, simd);
    assert_eq!(auditor.units(), plan.units());
    let audit = Recounter::new(auditor, simd);
    assert_eq!(results_by(&audit, plan), counted, "audit of {name}, {problem:x?}");
    expected.iter().rev().take(problem.n()).any(|&number| number > 0)
}

#[test]
fn whole_boards_are_right_by_every_plan() {
    for (n, &by) in (0..=7).flat_map(|n| By::ALL.iter().map(move |by| (n, by))) {
        let names = ["backtrack-1/1", "backtrack-1/8", "reference-1", "backtrack-2", "split-1"];
        for name in &names[..if by == By::Depth { 3 } else { 5 }] {
            assert_all_agree(&*build(name, &table(n, by)).unwrap(), &table(n, by));
        }
    }
    let torus = table(7, By::Square).under(Rules::default().on_torus(), None);
    assert!(assert_all_agree(&*build("backtrack-1/2", &torus).unwrap(), &torus));
}

#[test]
fn any_mix_of_rules_and_closed_squares_is_right() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut solvable = 0;
    for case in 0..240 {
        let n = random.random_range(4..=9);
        let mut open = vec![u32::MAX; n];
        for _ in 0..random.random_range(0..3) {
            open[random.random_range(0..n)] &= !(1 << random.random_range(0..n));
        }
        let leap = Leaper::new(random.random_range(0..6), random.random_range(1..12)).unwrap();
        let (leaps, torus) = (random.random_bool(0.5), random.random_bool(0.2));
        let rules = Rules { leaper: leaps.then_some(leap), torus };
        let turn = [Some(Turn::Half), Some(Turn::Quarter)].get(random.random_range(0..7)).copied();
        let problem = Problem::with_open(open).under(rules, turn.flatten());
        let problem = problem.in_table(Some(By::ALL[case % 3]));
        let name = ["backtrack-1/2", "backtrack-1/4", "split-1", "reference-1"][case % 4];
        if let Ok(plan) = build(name, &problem) {
            let has_numbers = assert_all_agree(&*plan, &problem);
            solvable += usize::from(has_numbers && problem.by() != Some(By::Depth));
        }
    }
    assert!(solvable > 60, "only {solvable} of the boards had a solution");
}

#[test]
fn what_cannot_be_counted_is_refused() {
    let turned = table(8, By::Depth).under(Rules::default(), Some(Turn::Half));
    let torus = table(7, By::Square).under(Rules::default().on_torus(), None);
    for (name, problem, reason) in [
        ("backtrack-1/2", turned, "a symmetric count does not"),
        ("split-1", table(8, By::Depth), "the split engine does not"),
        ("backtrack-2", table(8, By::Depth), "whole prefixes"),
        ("split-2", table(8, By::Square), "needs the board's symmetry"),
        ("split-1", torus, "on a torus they wrap"),
    ] {
        let message = build(name, &problem).err().unwrap().to_string();
        assert!(message.contains(reason), "{message}");
    }
}

#[test]
fn the_largest_tables_keep_to_two_million_units() {
    let lopsided = Problem::with_open((0..32).map(|row| !(u32::from(row == 1) << 2)).collect());
    for problem in [table(32, By::FirstRow), lopsided.in_table(Some(By::Square))] {
        for name in ["split-1", "backtrack-1/8", "backtrack-2", "reference-1"] {
            assert!((16_000..=MOST_UNITS).contains(&build(name, &problem).unwrap().units()));
        }
    }
    assert!(build("backtrack-1/8", &table(32, By::Depth)).unwrap().units() <= MOST_UNITS);
}

#[test]
fn default_units_are_short_and_long_ones_are_shared() {
    let superqueens = Rules::default().with_leaper(Leaper::new(1, 2).unwrap());
    for (problem, engine, is_overlong) in [
        (table(12, By::Square), Engine::Backtrack, false),
        (table(26, By::Square), Engine::Split, false),
        (table(27, By::FirstRow), Engine::Split, false),
        (table(30, By::Square), Engine::Split, true),
        (table(25, By::Square).under(superqueens, None), Engine::Backtrack, false),
        (table(24, By::Depth), Engine::Backtrack, false),
    ] {
        let plan = Wanted::Any.best_plan(&problem).build(&problem).unwrap();
        let found = (plan.name().engine(), plan.overlong_unit().is_some());
        assert_eq!(found, (engine, is_overlong), "{problem:x?}");
        let counter = plan.counter(Simd::best(), 1, plan.memory(1));
        let parts = counter.open(&[plan.units() as u32 / 2], &Stop::new()).unwrap().parts();
        assert_eq!(parts > 1, problem.n() > 12, "{parts} parts, {problem:x?}");
    }
}

#[test]
fn a_shared_slice_adds_up_to_its_units() {
    let problem = table(23, By::Square);
    let plan = build("split-1", &problem).unwrap();
    let (counter, stop) = (plan.counter(Simd::best(), 1, u64::MAX), Stop::new());
    let (slice, squares) = (1000, super::squares::Squares::new(&problem));
    let block = counter.open(&[slice as u32], &stop).unwrap();

    let corner = build("split-1", &squares.problem(0)).unwrap();
    let units = squares.cut(0, plan.name().0).slice(slice, corner.units());
    assert!(units.len() > 1 && block.parts() == units.len());
    let own = corner.counter(Simd::best(), 1, u64::MAX);
    let count = |unit| own.count(unit, &(&stop).into()).unwrap();
    assert_eq!(block.total(), units.map(count).sum());
    assert_eq!(counter.work().steps, own.work().steps);
    assert!(own.work().steps > 0);
}

#[test]
fn probes_average_to_the_number_of_solutions() {
    const PROBES: u64 = 1000;
    for (name, by) in
        [("backtrack-1/4", By::Square), ("reference-1", By::FirstRow), ("backtrack-1/3", By::Depth)]
    {
        let plan = build(name, &table(10, by)).unwrap();
        let counter = plan.counter(Simd::best(), 1, plan.probe_memory(1));
        let probe = |i| counter.probe(i as f64 / PROBES as f64, i, &Stop::new()).unwrap().count;
        let mean = (0..PROBES).map(probe).sum::<f64>() / PROBES as f64;
        assert!((mean / 724.0 - 1.0).abs() < 0.1, "{name}: {mean}");
    }
}

/// The digests come from a separate program that follows docs/plan-tables.md, but that of
/// `split-1` from this code. If one changes, old checkpoints no longer
/// mean what they say: give the plan a new name instead.
#[test]
fn the_units_are_frozen() {
    for (name, problem, units, expected) in [
        ("backtrack-1/2", table(10, By::Square), 42, 0x5f56_1516_eb34_cd86),
        ("backtrack-1/3", table(10, By::FirstRow), 20, 0xfcf5_cd41_fd25_0ab8),
        ("reference-1", table(7, By::Square), 490, 0x2ead_daa5_eea9_f65d),
        ("backtrack-1/2", table(9, By::Depth), 29, 0x1d79_45b8_6cd8_0970),
        ("split-1", table(14, By::FirstRow), 28, 0xa1cf_62d4_a7e2_ba58),
    ] {
        let plan = build(name, &problem).unwrap();
        let add = |sum: u64, &value: &u128| sum.wrapping_mul(1_000_003).wrapping_add(value as u64);
        let digest = results(&*plan).iter().flatten().fold(0, add);
        assert_eq!((plan.units(), digest), (units, expected), "{name}, {problem:x?}");
    }
    for (name, problem, units) in [
        ("split-1", table(21, By::Square), 66 * 512),
        ("split-1", table(32, By::Square), 136 * (2_000_000 / 136)),
        ("backtrack-1/8", table(20, By::FirstRow), 10 * 4096),
        ("backtrack-2", table(20, By::FirstRow), 10 * 4096),
        ("reference-1", table(20, By::Depth), 401),
    ] {
        assert_eq!(build(name, &problem).unwrap().units(), units, "{name}, {problem:x?}");
    }
}
