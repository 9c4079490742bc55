//! Holds the searches under rules to the reference engine and to the plain recount.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;

/// Returns the count on which all agree.
fn assert_all_agree(problem: &Problem, rows: usize) -> u128 {
    let (plan, expected) = (plan(problem, rows), reference::count(problem));
    let recounts = recounts(&plan);
    assert_eq!(recounts.iter().sum::<u128>(), expected, "{rows} rows, {problem:x?}");
    for simd in Simd::testable() {
        assert_eq!(unit_counts(&plan, simd), recounts, "{simd}, {rows} rows, {problem:x?}");
    }
    assert_eq!(reruns(&plan), recounts, "{rows} rows, {problem:x?}");
    expected
}

#[test]
fn any_mix_of_rules_and_closed_squares_matches_the_reference() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut solvable = 0;
    for _ in 0..300 {
        let n = random.random_range(0..=9);
        let mut open = vec![u32::MAX; n];
        for _ in 0..random.random_range(0..3).min(n) {
            open[random.random_range(0..n)] &= !(1 << random.random_range(0..n));
        }
        let leap = Leaper::new(random.random_range(0..6), random.random_range(1..12)).unwrap();
        let rules = Rules {
            leaper: random.random_bool(0.7).then_some(leap),
            torus: random.random_bool(0.3),
        };
        let turn = [None, None, Some(Turn::Half), Some(Turn::Quarter)][random.random_range(0..4)];
        let problem = Problem::with_open(open).under(rules, turn);
        let count = assert_all_agree(&problem, random.random_range(1..=4));
        let textbook = ReferencePlan::new(&problem);
        assert_eq!(recounts(&textbook).iter().sum::<u128>(), count);
        assert_eq!(reruns(&textbook), recounts(&textbook));
        if n <= 7 {
            let pieces = BacktrackPlan::of_pieces(&problem);
            let counts = unit_counts(&pieces, Simd::best());
            assert_eq!(counts.iter().sum::<u128>(), count, "{problem:x?}");
            assert_eq!((recounts(&pieces), reruns(&pieces)), (counts.clone(), counts));
        }
        solvable += usize::from(n > 1 && count > 0);
    }
    assert!(solvable > 40, "only {solvable} of the boards had a solution");
}

#[test]
fn leaps_and_turns_have_solutions_on_the_torus() {
    for turn in [None, Some(Turn::Half), Some(Turn::Quarter)] {
        let problem = Problem::whole(13).under(leaper(1, 2).on_torus(), turn);
        assert!(assert_all_agree(&problem, 3) > 0, "{turn:?}");
    }
}

/// At n = 32 a lane has no spare bit, and at n = 64 a word has none.
#[test]
fn the_widest_boards_agree_with_the_recount() {
    let mut solution: Vec<usize> = (1..32).step_by(2).chain((0..32).step_by(2)).collect();
    solution.swap(16, 17);
    solution[18..].rotate_left(1);
    let open = solution.iter().map(|&column| 1 << column | 1 << (31 - column));
    let problem = Problem::with_open(open.collect()).under(leaper(1, 31), None);
    assert!(assert_all_agree(&problem, 2) > 0);

    let problem = Problem::whole(64).under(Rules::default(), Some(Turn::Quarter));
    let (tree, mut random) = (tree::Tree::new(&problem), Xoshiro256PlusPlus::seed_from_u64(2));
    let mut found = 0;
    for _ in 0..40 {
        let (mut node, mut queens) = (tree.root.unwrap(), Vec::new());
        for _ in 0..8 {
            let row = tree.next_row(&node).unwrap();
            let choices = Vec::from_iter(tree::columns(node.open[row]));
            let column = choices[random.random_range(0..choices.len())];
            node = tree.place(&node, row, column);
            queens.push((row, column));
        }
        let count = orbits::search(&tree, &node, &Stop::new()).unwrap().0;
        let given = |_| GivenQueens::once(queens.clone());
        let auditor = PlainAuditor { problem: &problem, units: 1, given };
        assert_eq!(auditor.recount(0).total(), count);
        found += count;
    }
    assert!(found > 0);
}

#[test]
fn probes_average_to_the_count() {
    const PROBES: u64 = 100;
    let problem = Problem::whole(36).under(Rules::default(), Some(Turn::Quarter));
    let plan = plan(&problem, 1);
    let counter = plan.counter(Simd::best(), 1, 0);
    let probe = |i| counter.probe(i as f64 / PROBES as f64, i, &Stop::new()).unwrap().count;
    let mean = (0..PROBES).map(probe).sum::<f64>() / PROBES as f64;
    assert!((mean / 5_845_504.0 - 1.0).abs() < 0.15, "{mean}");
}

#[test]
fn a_rerun_starts_from_other_nodes() {
    let torus = Rules::default().on_torus();
    for (rules, turn) in [(Rules::default(), None), (torus, None), (leaper(1, 2), Some(Turn::Half))]
    {
        let plan = plan(&Problem::whole(13).under(rules, turn), 2);
        let [first, second] = [false, true].map(|mirrored| plan.counter_of(Simd::best(), mirrored));
        assert!(plan.units() > 0);
        for task in (0..plan.units()).map(|unit| plan.tasks.get(unit)) {
            assert_ne!(first.roots(&task), second.roots(&task), "{:?}", task.queens);
        }
    }
}
