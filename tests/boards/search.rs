//! `Solutions`, `Solve` and every counting engine agree with the reference, and with each other.

use std::collections::{BTreeSet, HashSet};
use std::ops::RangeInclusive;

use nq_par::board::{
    Board, Constraints, Error, MAX_SIZE, Method, Solution, Solutions, Solve, Square,
};
use nq_par::{Count, Engine, Simd, Stop};
use proptest::prelude::*;

fn open(n: usize) -> Constraints {
    Constraints::new(n).unwrap()
}

fn squares(n: usize) -> impl Iterator<Item = Square> {
    (0..n * n).map(move |index| Square::new(index / n, index % n))
}

fn columns(solution: Solution) -> Vec<usize> {
    solution.columns().collect()
}

fn solve(puzzle: &Constraints, method: Method) -> Option<Vec<usize>> {
    Solve::new(puzzle).method(method).run().unwrap().map(columns)
}

fn solve_locally(puzzle: &Constraints, seed: u64) -> Option<Vec<usize>> {
    Solve::new(puzzle).method(Method::Local).seed(seed).run().unwrap().map(columns)
}

/// By the definition, pair by pair, so that it owes nothing to the library's own check.
fn completes(columns: &[usize], puzzle: &Constraints) -> bool {
    let n = puzzle.n();
    let has = |square: &Square| columns[square.row()] == square.column();
    let attack = |a: usize, b: usize| [0, b - a].contains(&columns[a].abs_diff(columns[b]));
    columns.len() == n
        && (0..n).all(|b| columns[b] < n && !(0..b).any(|a| attack(a, b)))
        && puzzle.queens().iter().all(has)
        && !puzzle.blocked().iter().any(has)
}

/// Blocks about `percent` of the squares, but none under the queens of one solution.
fn mostly_blocked(n: usize, percent: u32) -> Constraints {
    let planted = solve_locally(&open(n), 1).unwrap();
    let is_blocked = |square: &Square| {
        let hash = crc32fast::hash(square.name(n).to_string().as_bytes());
        hash % 100 < percent && planted[square.row()] != square.column()
    };
    open(n).block(squares(n).filter(is_blocked)).unwrap()
}

#[test]
fn the_list_is_whole_and_in_order_on_any_number_of_threads() {
    for (n, total) in [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14_200].into_iter().enumerate()
    {
        let list =
            |threads| Solutions::new(&open(n)).unwrap().threads(threads).unwrap().map(columns);
        let boards: Vec<_> = list(1).collect();
        assert_eq!(boards.len(), total);
        assert!(boards.is_sorted_by(|earlier, later| earlier < later));
        assert!(boards.iter().all(|board| completes(board, &open(n))));
        for threads in [2, 3, 7, 64] {
            assert!(list(threads).eq(boards.iter().cloned()), "n = {n}, {threads} threads");
        }
    }
}

#[test]
fn the_unique_list_holds_the_first_board_of_each_class() {
    for (n, classes) in [1, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92].into_iter().enumerate() {
        let turned = |board: &Vec<usize>| {
            let row_of = |column| board.iter().position(|&other| other == column);
            (0..n).map(|column| Some(n - 1 - row_of(column)?)).collect()
        };
        let first_image = |board: Vec<usize>| {
            let turns = std::iter::successors(Some(board), turned).take(4);
            turns.flat_map(|turn| [turn.iter().rev().copied().collect(), turn]).min().unwrap()
        };
        let all = Solutions::new(&open(n)).unwrap().map(columns);
        let expected: BTreeSet<Vec<usize>> = all.map(first_image).collect();
        assert_eq!(expected.len(), classes);
        assert!(Solutions::unique(n).unwrap().map(columns).eq(expected), "n = {n}");
    }
}

#[test]
fn naucks_two_queens_have_two_completions() {
    let puzzle = open(8).place(["b4", "d5"].map(|name| Square::parse(name, 8).unwrap())).unwrap();
    let boards: Vec<_> = Solutions::new(&puzzle).unwrap().map(columns).collect();
    assert_eq!(boards, [[4, 0, 7, 3, 1, 6, 2, 5], [4, 6, 0, 3, 1, 7, 5, 2]]);
}

#[test]
fn first_is_what_plain_backtracking_finds() {
    fn backtrack(board: &mut Vec<usize>, n: usize) -> bool {
        let row = board.len();
        row == n
            || (0..n).any(|column| {
                let attacks = |(r, &c): (usize, &usize)| [0, row - r].contains(&c.abs_diff(column));
                if board.iter().enumerate().any(attacks) {
                    return false;
                }
                board.push(column);
                backtrack(board, n) || board.pop().is_none()
            })
    }
    for n in (0..=21).chain([23, 25]) {
        let mut board = Vec::new();
        let expected = backtrack(&mut board, n).then_some(board);
        assert_eq!(solve(&open(n), Method::First), expected, "n = {n}");
        assert_eq!(Solutions::new(&open(n)).unwrap().next().map(columns), expected, "n = {n}");
    }
}

#[test]
fn local_search_and_the_formula_solve_every_size_but_two_and_three() {
    for n in 0..=200 {
        let puzzle = open(n);
        let local = (0..10).map(|seed| solve_locally(&puzzle, seed));
        for found in local.chain([Method::Formula, Method::Auto].map(|how| solve(&puzzle, how))) {
            let expected = (n != 2 && n != 3).then_some(true);
            assert_eq!(found.map(|board| completes(&board, &puzzle)), expected, "n = {n}");
        }
    }
}

/// People keep seeds in place of boards, so these values must not change.
#[test]
fn a_seed_always_gives_the_same_board() {
    assert_eq!(solve_locally(&open(12), 7).unwrap(), [4, 8, 11, 3, 6, 10, 1, 5, 0, 2, 9, 7]);
    assert_eq!(solve_locally(&open(100_000), 7).unwrap()[99_996..], [13487, 44975, 46593, 74007]);
    assert_ne!(solve_locally(&open(100), 7), solve_locally(&open(100), 8));
}

#[test]
fn mostly_blocked_boards_are_completed() {
    for (n, percent) in [(28, 70), (28, 80), (28, 90), (64, 50), (64, 92), (200, 30)] {
        let puzzle = mostly_blocked(n, percent);
        assert!(completes(&solve(&puzzle, Method::Auto).unwrap(), &puzzle), "{n}, {percent}%");
    }
}

#[test]
fn the_list_prunes_no_solution_of_a_large_blocked_board() {
    let puzzle = mostly_blocked(22, 66);
    let count = Count::completions(puzzle.clone()).engine(Engine::Reference).run().unwrap();
    assert!(count.count() > Some(1));
    assert_eq!(Some(Solutions::new(&puzzle).unwrap().count() as u128), count.count());
}

#[test]
fn local_search_keeps_given_queens_on_large_boards() {
    let planted = solve_locally(&open(500), 3).unwrap();
    let given =
        planted.iter().enumerate().step_by(2).map(|(row, &column)| Square::new(row, column));
    let puzzle = open(500).place(given).unwrap();
    assert!(completes(&solve(&puzzle, Method::Auto).unwrap(), &puzzle));
}

#[test]
fn a_plain_obstacle_is_seen_at_any_size() {
    for n in [28, 64, 65, 300] {
        for puzzle in [
            open(n).place([Square::new(0, 0), Square::new(9, 9)]),
            open(n).place([Square::new(5, 5)]).unwrap().block([Square::new(5, 5)]),
            open(n).block((0..n).map(|row| Square::new(row, n - 1))),
            open(n).block((0..n).map(|column| Square::new(n - 1, column))),
        ] {
            assert_eq!(solve(&puzzle.unwrap(), Method::Auto), None, "n = {n}");
        }
    }
}

#[test]
fn progress_is_reported_and_a_stop_ends_the_search() {
    for (n, method) in [(64, Method::First), (1_000_000, Method::Local)] {
        let (stop, puzzle) = (Stop::new(), open(n));
        let search = Solve::new(&puzzle).method(method).stop(&stop);
        let result = search.run_with(|progress| {
            assert!(progress.steps > 0 && !stop.is_requested());
            stop.request();
        });
        assert!(matches!(result, Err(Error::Stopped)));
    }
}

#[test]
fn what_a_method_cannot_do_is_refused() {
    assert!(matches!(Constraints::new(MAX_SIZE + 1), Err(Error::TooLarge { .. })));
    assert!(matches!(Solutions::new(&open(65)), Err(Error::TooLarge { .. })));
    let first = |puzzle| Solve::new(puzzle).method(Method::First);
    let (large, given) = (open(65), open(8).place([Square::new(0, 0)]).unwrap());
    assert!(matches!(first(&large).run(), Err(Error::TooLarge { .. })));
    assert!(matches!(first(&given).seed(1).run(), Err(Error::Incompatible(_))));
    assert!(matches!(first(&given).method(Method::Formula).run(), Err(Error::Incompatible(_))));
}

/// Some of the puzzles keep a symmetry of the board, which an engine may then use.
fn puzzles(sizes: RangeInclusive<usize>) -> impl Strategy<Value = Constraints> {
    sizes.prop_flat_map(|n| {
        let square = move || (0..n, 0..n).prop_map(|(row, column)| Square::new(row, column));
        let queens = prop_oneof![3 => Just(vec![]), 2 => prop::collection::vec(square(), 1..3)];
        let blocked = prop::collection::vec(square(), 0..=n * n / 4);
        (queens, blocked, 0..8).prop_map(move |(queens, blocked, symmetry)| {
            let image = |square: &Square| {
                let (row, column) = (square.row(), square.column());
                match symmetry {
                    0 => Square::new(row, n - 1 - column),
                    1 => Square::new(n - 1 - row, column),
                    2 => Square::new(n - 1 - row, n - 1 - column),
                    3 => Square::new(column, row),
                    _ => *square,
                }
            };
            let blocked = blocked.iter().flat_map(|square| [*square, image(square)]);
            open(n).place(queens).unwrap().block(blocked).unwrap()
        })
    })
}

/// Holds each engine, the list and each method to the reference, and returns the list.
fn agreed_completions(puzzle: &Constraints, seed: u64) -> Vec<Vec<usize>> {
    let count = |engine| Count::completions(puzzle.clone()).engine(engine).threads(2);
    let reference = count(Engine::Reference).run().unwrap().count();
    for engine in [Engine::Backtrack, Engine::Split] {
        for simd in [Simd::best(), Simd::Portable] {
            let outcome = count(engine).simd(simd).run().unwrap();
            assert_eq!(outcome.count(), reference, "{engine} on {simd}");
        }
    }

    let boards: Vec<_> = Solutions::new(puzzle).unwrap().map(columns).collect();
    assert_eq!(Some(boards.len() as u128), reference);
    assert!(boards.is_sorted_by(|earlier, later| earlier < later));
    assert!(boards.iter().all(|board| completes(board, puzzle)));

    assert_eq!(solve(puzzle, Method::First), boards.first().cloned());
    assert!(solve_locally(puzzle, seed).map_or(boards.is_empty(), |one| boards.contains(&one)));
    boards
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn everything_agrees_on_constrained_boards(puzzle in puzzles(1..=11), seed: u64) {
        // The engines and the list take their open squares from the same code. This does not.
        let all = Solutions::new(&open(puzzle.n())).unwrap().map(columns);
        let expected: Vec<_> = all.filter(|board| completes(board, &puzzle)).collect();
        prop_assert_eq!(agreed_completions(&puzzle, seed), expected);
    }
}

proptest! {
    #![proptest_config(crate::seeded(16))]

    #[test]
    fn everything_agrees_on_larger_constrained_boards(puzzle in puzzles(12..=13), seed: u64) {
        agreed_completions(&puzzle, seed);
    }
}

#[test]
fn a_stop_ends_a_list_even_while_it_searches() {
    for threads in [1, 2] {
        let stop = Stop::new();
        let mut endless = Solutions::new(&open(64)).unwrap().threads(threads).unwrap().stop(&stop);
        std::thread::scope(|scope| {
            scope.spawn(|| {
                std::thread::sleep(std::time::Duration::from_millis(20));
                stop.request();
            });
            assert_eq!(endless.next(), None);
        });
    }
}

#[test]
fn a_computed_solution_is_like_a_stored_one() {
    let puzzle = open(40_000);
    let computed = Solve::new(&puzzle).method(Method::Formula).run().unwrap().unwrap();
    let given = puzzle.place(computed.queens()).unwrap();
    let stored = Solve::new(&given).run().unwrap().unwrap();
    assert!((0..40_000).map(|row| computed[row]).eq(stored.columns()));
    assert_eq!(computed.to_string(), stored.to_string());

    let backwards = given.queens().iter().rev().copied();
    assert_eq!(Board::from(&computed), Board::new(40_000, backwards.clone()).unwrap());
    assert_ne!(Board::from(&computed), Board::new(40_001, backwards).unwrap());
    assert_eq!(HashSet::from([computed, stored]).len(), 1);
}

/// Every way to add a queen in each of `rows` to `kept`, by trying each of the free `columns`.
fn completions(
    puzzle: &Constraints,
    kept: &[Square],
    rows: &[usize],
    columns: &BTreeSet<usize>,
) -> Vec<Vec<usize>> {
    let Some((&row, later)) = rows.split_first() else {
        return vec![Board::new(puzzle.n(), kept.to_vec()).unwrap().columns().unwrap()];
    };
    let is_safe = |square: &Square| {
        let attacks = |queen: &Square| {
            let across = queen.column().abs_diff(square.column());
            across == 0 || across == queen.row().abs_diff(square.row())
        };
        !puzzle.is_blocked(*square) && !kept.iter().any(attacks)
    };
    let squares = columns.iter().map(|&column| Square::new(row, column)).filter(is_safe);
    squares.flat_map(|one| completions(puzzle, &[kept, &[one]].concat(), later, columns)).collect()
}

#[test]
fn solve_is_exact_on_large_boards_with_few_rows_left() {
    for (n, seed) in [65, 100, 1000].into_iter().flat_map(|n| (0..4).map(move |seed| (n, seed))) {
        let whole = Solve::new(&open(n)).seed(seed).run().unwrap().unwrap();
        let (rest, kept): (Vec<_>, Vec<_>) =
            whole.queens().partition(|queen| queen.row() % (n / 9) == 1);
        let rows: Vec<usize> = rest.iter().map(|queen| queen.row()).collect();
        let free = rest.iter().map(|queen| queen.column()).collect();
        let mut puzzle = open(n).place(kept.clone()).unwrap();
        // Each round blocks a completion, until none is left.
        loop {
            let all = completions(&puzzle, &kept, &rows, &free);
            assert_eq!(solve(&puzzle, Method::First).as_ref(), all.first());
            let found = solve(&puzzle, Method::Local);
            assert!(found.map_or(all.is_empty(), |found| all.contains(&found)), "{n}, {seed}");
            let Some(first) = all.first() else { break };
            puzzle = puzzle.block([Square::new(rows[4], first[rows[4]])]).unwrap();
        }
    }
}

#[test]
fn exactly_64_rows_may_be_left() {
    let whole = Solve::new(&open(1000)).run().unwrap().unwrap();
    let puzzle = open(1000).place(whole.queens().skip(64)).unwrap();
    assert!(solve(&puzzle, Method::First).is_some_and(|first| first <= columns(whole)));
}
