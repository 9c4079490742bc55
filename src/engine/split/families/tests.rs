//! The family kernel against published counts, and against a search that knows none of its tricks.

use std::collections::HashMap;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::FamilyCounter;
use super::cells::{CELL_LIMIT, Cells, MOST_PRODUCTS, empty};
use super::colour::Colour;
use super::columns::Columns;
use super::counter::Whole;
use super::cover::{MOST_BATCHES, cover};
use super::tile::{Tiles, Workspace, families};
use crate::bits::{low_bits, members};
use crate::engine::split::plan::sets::{interleave, subsets};
use crate::engine::split::plan::sizes::Sizes;
use crate::engine::split::plan::split_2::{Unit, Units};
use crate::engine::{Counter, Halt};
use crate::known;
use crate::simd::planes::{Counts, PAIRS};
use crate::simd::{AnyBackend, Backend, Kernel, Simd};
use crate::stop::Stop;

fn count(unit: &Unit, backend: AnyBackend) -> (u128, u64) {
    let (space, stop) = (&mut Workspace::default(), Stop::new());
    backend.run(Whole { unit, space, watch: &(&stop).into() }).unwrap()
}

/// Adds each placement on these rows, within `columns` and on one colour, to the cell of the
/// columns that it leaves free.
fn search(rows: &[usize], colour: usize, [columns, falling, rising]: [u64; 3], cells: &mut [u64]) {
    let Some((&row, rest)) = rows.split_first() else {
        cells[members(columns as u32).map(|column| 1 << (column / 2)).sum::<usize>()] += 1;
        return;
    };
    let own = 0x5555_5555 << ((row + colour) % 2);
    for column in members((columns & own & !(falling >> (31 - row) | rising >> row)) as u32) {
        let queen = 1 << column;
        let taken = [columns ^ queen, falling | queen << (31 - row), rising | queen << row];
        search(rest, colour, taken, cells);
    }
}

/// A unit by its definition, and its largest cell.
fn count_plainly(unit: &Unit) -> (u128, u64) {
    let (n, mut sum, mut largest) = (unit.sizes.n, 0, 0);
    let all_y = low_bits(n / 2);
    for (x, a, b) in unit.xs.iter().flat_map(|x| {
        unit.rows[0].iter().flat_map(move |a| unit.rows[1].iter().map(move |b| (x, a, b)))
    }) {
        let [even, odd] = [0, 1].map(|colour| {
            let own = |even, odd| interleave(even, odd) ^ [0, low_bits(n)][colour];
            let mut rows: Vec<usize> = members(own(a.set, b.set)).collect();
            rows.sort_by_key(|&row| ((row + colour) % 2, (2 * row).abs_diff(n)));
            let own_y = |y: u32| [y, y ^ all_y][colour];
            let ys = unit.ys.iter().fold(0, |all, y| all | own_y(y.set));
            let mut cells = vec![0; 1 << 16];
            search(&rows, colour, [own(x.set, own_y(ys)).into(), 0, 0], &mut cells);
            let cell = |y: u32| cells[(ys ^ own_y(y)) as usize];
            unit.ys.iter().map(|y| (y.set, cell(y.set))).collect::<HashMap<_, _>>()
        });
        for y in &unit.ys {
            let weight = x.weight * y.weight * a.weight_with(*b);
            sum += u128::from(even[&y.set]) * u128::from(odd[&y.set]) * u128::from(weight);
            largest = largest.max(even[&y.set]).max(odd[&y.set]);
        }
    }
    (sum, largest)
}

#[test]
fn whole_boards_match_the_oeis_in_the_same_steps_on_every_back_end() {
    for n in 0..=15 {
        let (units, stop) = (Units::new(n), Stop::new());
        let run = |backend| {
            let counter = FamilyCounter::new(&units, backend);
            let counts = (0..units.len()).map(|unit| counter.count(unit, &(&stop).into()).unwrap());
            assert_eq!(counts.sum::<u128>(), known::solutions(n).unwrap().value, "{backend:?}");
            counter.work().steps
        };
        let steps: Vec<u64> = AnyBackend::testable().map(run).collect();
        assert!(steps.iter().all(|&own| own == steps[0]), "n = {n}: {steps:?}");
    }
}

/// How widely a set of lines lies about the middle of the board.
fn reach(n: usize, lines: u32) -> usize {
    members(lines).map(|line| (2 * line + 1).abs_diff(n).pow(2)).sum()
}

/// A few terms of one unit of a level. Among thirty leads it takes the one with the widest X
/// for the heavy colour, and then the widest rows: those have the outermost diagonals and the
/// largest cells. Some random row sets come with them.
fn piece(units: &Units, sizes: Sizes, rows: [usize; 2], random: &mut impl Rng) -> Unit {
    let n = sizes.n;
    let is_even = sizes.even + sizes.odd == sizes.most_queens();
    let width = |parity: usize, set: u32| {
        let own = if is_even { set } else { set ^ low_bits((n + 1 - parity) / 2) };
        reach(n, interleave(own, 0) << parity)
    };
    let leads = units.first_units(sizes);
    let sample = leads.choose_multiple(random, 30).map(|&unit| units.unit(unit));
    let mut unit = sample.max_by_key(|unit| width(0, unit.xs[0].set)).unwrap();
    for (parity, half) in unit.rows.iter_mut().enumerate() {
        half.sort_by_key(|rows| std::cmp::Reverse(width(parity, rows.set)));
        let others: Vec<_> = half[1..].choose_multiple(random, rows[parity] - 1).copied().collect();
        half.splice(1.., others);
    }
    unit
}

/// Returns the largest cell that it met.
fn check_pieces(n: usize, rows: [usize; 2]) -> u64 {
    let (units, mut random) = (Units::new(n), Xoshiro256PlusPlus::seed_from_u64(n as u64));
    let (mut largest, mut levels_with_solutions) = (0, 0);
    for sizes in units.levels() {
        let unit = piece(&units, sizes, rows, &mut random);
        let (expected, cell) = count_plainly(&unit);
        for backend in AnyBackend::testable() {
            assert_eq!(count(&unit, backend).0, expected, "{backend:?} on {sizes:?}");
        }
        largest = largest.max(cell);
        levels_with_solutions += usize::from(expected > 0);
    }
    assert!(levels_with_solutions >= 2, "n = {n}: pieces without solutions prove little");
    largest
}

#[test]
fn pieces_of_every_level_match_a_plain_search() {
    check_pieces(21, [9, 20]);
    check_pieces(22, [3, 30]);
    for n in 25..=27 {
        check_pieces(n, [1, 2]);
    }
}

#[test]
#[ignore = "takes minutes; scripts/checks/large-boards.sh runs it"]
fn pieces_of_the_largest_boards_match_a_plain_search() {
    let largest = (28..=32).map(|n| check_pieces(n, [1, 2])).max();
    assert!(largest > Some(u16::MAX.into()), "no cell needed more than a count holds: {largest:?}");
}

/// Multiplies the cells of one tile, after making each of them `cell`.
struct MadeUp<'a>(&'a Unit, u32);

impl Kernel for MadeUp<'_> {
    type Output = ();

    fn run<B: Backend>(self, backend: B) {
        let MadeUp(unit, cell) = self;
        let [even, odd] = families(unit);
        let tile = [&even[0], &odd[0]];
        let rows = [&odd[0].members[..], &even[0].members[..]];
        let mut space = Workspace::default();
        space.cells.fill(vec![[cell; PAIRS]; MOST_BATCHES.pow(2) * PAIRS * 2000]);

        let with_all_b = |&a: &usize| {
            rows[1].iter().map(move |&b| u128::from(unit.rows[0][a].weight_with(unit.rows[1][b])))
        };
        let ys: u128 = unit.ys.iter().map(|y| u128::from(y.weight * unit.xs[0].weight)).sum();
        let expected =
            rows[0].iter().flat_map(with_all_b).sum::<u128>() * ys * u128::from(cell).pow(2);
        assert!(unit.ys.len() > MOST_PRODUCTS && expected > u64::MAX.into());
        assert_eq!(Tiles::new(backend, unit).multiply(0, tile, rows, &space), expected);
    }
}

#[test]
fn sums_pass_64_bits_with_the_largest_cells() {
    let unit = Units::new(26).unit(0);
    AnyBackend::testable().for_each(|backend| backend.run(MadeUp(&unit, CELL_LIMIT - 1)));
}

#[test]
#[should_panic(expected = "a cell is too large")]
fn a_cell_past_its_limit_is_never_multiplied() {
    let mut cells: [Cells; 2] = [[CELL_LIMIT - 1; PAIRS]; 2];
    empty(&mut [Counts([[1; PAIRS]; 2]); 2], &mut cells, 2);
}

#[test]
fn a_cover_has_each_row_set_once() {
    for sizes in [7, 12, 19, 26].into_iter().flat_map(Sizes::all) {
        for colour in [0, 1].map(|parity| Colour::new(sizes, parity)) {
            let sets: Vec<u32> = subsets(colour.rows(1), colour.queens[1]).step_by(2).collect();
            let mut covered = vec![0; sets.len()];
            for family in cover(colour, &sets) {
                assert!((1..=MOST_BATCHES).contains(&family.batches()));
                for (&member, &added) in family.members.iter().zip(&family.added) {
                    assert_eq!((family.stem | added, family.stem & added), (sets[member], 0));
                    covered[member] += 1;
                }
            }
            assert!(covered.iter().all(|&times| times == 1), "{colour:?}");
        }
    }
}

#[test]
fn a_phase_has_few_buckets_on_any_board() {
    for sizes in [24, 29, 30, 32].into_iter().flat_map(Sizes::all) {
        let colour = Colour::new(sizes, 0);
        let columns = Columns::new(colour, subsets(colour.columns(1), colour.queens[1]));
        let buckets = || columns.phases.iter().map(|phase| phase.free.len());
        assert_eq!(buckets().sum::<usize>(), colour.buckets());
        assert!(buckets().all(|buckets| buckets <= 2048), "{sizes:?}");
    }
}

#[test]
fn a_stopped_unit_leaves_nothing_behind_for_the_next() {
    let units = Units::new(21);
    let counter = FamilyCounter::new(&units, AnyBackend::new(Simd::best()));
    let short = units.len() - 100;
    let expected = counter.count(short, &(&Stop::new()).into());
    let limit = std::time::Duration::from_millis(5);
    let stopped = Stop::new()
        .within(limit, |stop| (0..50).try_for_each(|_| counter.count(0, &stop.into()).map(drop)));
    assert_eq!(stopped.unwrap(), Err(Halt::Stopped));
    assert_eq!(counter.count(short, &(&Stop::new()).into()), expected);
}

#[test]
fn probes_average_to_the_count_and_the_steps() {
    const PROBES: u32 = 1500;
    for n in [14, 15] {
        let (units, stop) = (Units::new(n), Stop::new());
        let counter = FamilyCounter::new(&units, AnyBackend::new(Simd::best()));
        let count: u128 =
            (0..units.len()).map(|unit| counter.count(unit, &(&stop).into()).unwrap()).sum();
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
