//! The family kernel against published counts, and against a search that knows none of its tricks.

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::FamilyCounter;
use super::cells::{CELL_LIMIT, Cells, MOST_PRODUCTS, empty};
use super::colour::Colour;
use super::columns::Columns;
use super::counter::Whole;
use super::cover::{MOST_BATCHES, cover};
use super::fill::Filler;
use super::images::{RowLists, image_of};
use super::tile::{Tile, Tiles, Workspace};
use crate::bits::{low_bits, members};
use crate::engine::split::plan::sets::{interleave, subsets};
use crate::engine::split::plan::sizes::Sizes;
use crate::engine::split::plan::split_2::{RowHalf, Unit, Units};
use crate::engine::split::plan::spread::outermost;
use crate::engine::{Counter, Halt, Sampler};
use crate::known;
use crate::simd::planes::{Counts, PAIRS};
use crate::simd::{AnyBackend, Backend, OnBackend, Simd};
use crate::stop::Stop;

fn count(unit: &Unit, backend: AnyBackend) -> u128 {
    let (space, stop) = (&mut Workspace::default(), Stop::new());
    backend.run(Whole { unit, space, watch: &(&stop).into() }).unwrap().0
}

/// Counts the placements on these rows and one colour, by the columns that they leave free.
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

/// A colour's cells on these board rows and even columns, by the odd columns that it leaves free.
fn plain_cells(n: usize, colour: usize, rows: u32, x: u32) -> Vec<u64> {
    let mut rows: Vec<usize> = members(rows).collect();
    rows.sort_by_key(|&row| ((row + colour) % 2, (2 * row).abs_diff(n)));
    let mut cells = vec![0; 1 << (n / 2)];
    search(&rows, colour, [interleave(x, low_bits(n / 2)).into(), 0, 0], &mut cells);
    cells
}

/// A unit by its definition.
fn count_plainly(unit: &Unit) -> u128 {
    let (n, mut sum) = (unit.sizes.n, 0);
    let row_sets = || unit.rows[0].iter().flat_map(|a| unit.rows[1].iter().map(move |b| (a, b)));
    for (x, (a, b)) in unit.xs.iter().flat_map(|x| row_sets().map(move |rows| (x, rows))) {
        let rows = interleave(a.set, b.set);
        let even = plain_cells(n, 0, rows, x.set);
        let odd = plain_cells(n, 1, rows ^ low_bits(n), x.set ^ low_bits(n.div_ceil(2)));
        for y in &unit.ys {
            let cells = [even[(y.set ^ low_bits(n / 2)) as usize], odd[y.set as usize]];
            let weight = x.weight * y.weight * a.weight_with(*b);
            sum += u128::from(cells[0]) * u128::from(cells[1]) * u128::from(weight);
        }
    }
    sum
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

/// The cells of a colour on its outermost lines, which have the outermost diagonals and the largest
/// cells. It gives them as [`plain_cells`] does.
struct Outermost(Colour);

impl Outermost {
    /// The rows of each side, and the even columns.
    fn lines(&self) -> [u32; 3] {
        let Outermost(colour) = self;
        let [on_x, on_y] = colour.queens;
        [(colour.rows(0), on_x), (colour.rows(1), on_y), (colour.columns(0), on_x)]
            .map(|(width, queens)| outermost(width, queens))
    }
}

impl OnBackend for Outermost {
    type Output = Vec<u64>;

    fn run<B: Backend>(self, backend: B) -> Vec<u64> {
        let ([x_rows, y_rows, x], colour) = (self.lines(), self.0);
        let ys = || subsets(colour.columns(1), colour.queens[1]);
        let filler = Filler { backend, colour, columns: Columns::new(colour, ys()) };
        let mut cells = vec![Cells::default(); filler.columns.cells()];
        let family = &cover(colour, &[y_rows], 1)[0];
        filler
            .fill([x_rows, x], family, &mut cells, &mut Default::default(), &Stop::new())
            .unwrap();
        let mut by_free = vec![0; 1 << colour.columns(1)];
        for y in ys() {
            let cell = cells[usize::from(filler.columns.label(y))][0];
            by_free[(y ^ low_bits(colour.columns(1))) as usize] = cell.into();
        }
        by_free
    }
}

/// Checks both colours of every level. Returns the largest cell.
fn check_outermost_cells(n: usize) -> u64 {
    let check = |colour: Colour| {
        let [x_rows, y_rows, x] = Outermost(colour).lines();
        let rows = [interleave(x_rows, y_rows), interleave(y_rows, x_rows)][colour.parity];
        let expected = plain_cells(n, colour.parity, rows, x);
        for backend in AnyBackend::testable() {
            assert!(backend.run(Outermost(colour)) == expected, "{backend:?} on {colour:?}");
        }
        expected.into_iter().max()
    };
    let units = Units::new(n);
    let colours = units.levels().flat_map(|sizes| [0, 1].map(|parity| Colour::new(sizes, parity)));
    colours.filter_map(check).max().unwrap()
}

/// Checks some random row sets of a random unit of every level: so many A, and so many B,
/// each with its other image if the unit has that.
fn check_pieces(n: usize, rows: [usize; 2]) {
    let (units, mut random) = (Units::new(n), Xoshiro256PlusPlus::seed_from_u64(n as u64));
    let mut levels_with_solutions = 0;
    for sizes in units.levels() {
        let mut unit = units.unit(*units.first_units(sizes).choose(&mut random).unwrap());
        for (half, list) in unit.rows.iter_mut().enumerate() {
            let some = list.choose_multiple(&mut random, rows[half]).map(|rows| rows.set);
            let images = |set| (0..2 - n % 2).map(move |image| image_of(set, half, image, n));
            let chosen: Vec<u32> = some.flat_map(images).collect();
            list.retain(|rows| chosen.contains(&rows.set));
        }
        let expected = count_plainly(&unit);
        for backend in AnyBackend::testable() {
            assert_eq!(count(&unit, backend), expected, "{backend:?} on {sizes:?}");
        }
        levels_with_solutions += usize::from(expected > 0);
    }
    assert!(levels_with_solutions >= 2, "n = {n}: pieces without solutions prove little");
}

#[test]
fn pieces_of_every_level_match_a_plain_search() {
    check_pieces(21, [9, 20]);
    check_pieces(22, [2, 15]);
    for n in 25..=27 {
        check_pieces(n, [2, 2]);
        check_outermost_cells(n);
    }
}

#[test]
#[ignore = "takes minutes; cargo test --release --lib -- --ignored largest_boards"]
fn pieces_of_the_largest_boards_match_a_plain_search() {
    (28..=32).for_each(|n| check_pieces(n, [1, 1 + n % 2]));
    let largest = (28..=32).map(check_outermost_cells).max().unwrap();
    assert!(largest > 1 << 15, "these are not the largest cells: {largest}");
}

/// Multiplies the cells of one tile, after making each of them `cell`.
struct MadeUp<'a>(&'a Unit, u32);

impl OnBackend for MadeUp<'_> {
    type Output = ();

    fn run<B: Backend>(self, backend: B) {
        let MadeUp(unit, cell) = self;
        let tiles = Tiles::new(backend, unit);
        let [even, odd] = tiles.families();
        let rows = [&odd[0].members[..], &even[0].members[..]];
        let tile = Tile { families: [&even[0], &odd[0]], rows };
        let cells = vec![[cell; PAIRS]; MOST_BATCHES.pow(2) * PAIRS * 2000];

        let listed = |half: usize| {
            let entries = &tiles.rows.halves[half];
            rows[half].iter().filter_map(move |&at| entries[at].images[0])
        };
        let with_all_b = |a: RowHalf| listed(1).map(move |b| u128::from(a.weight_with(b)));
        let ys: u128 = unit.ys.iter().map(|y| u128::from(y.weight * unit.xs[0].weight)).sum();
        let expected = listed(0).flat_map(with_all_b).sum::<u128>() * ys * u128::from(cell).pow(2);
        assert!(unit.ys.len() > MOST_PRODUCTS && expected > u64::MAX.into());
        assert_eq!(tiles.multiply(tile, 0, 0, [&cells, &cells]), expected);
    }
}

#[test]
fn sums_pass_64_bits_with_the_largest_cells() {
    let unit = Units::new(25).unit(0);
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
            // Dense lists give stems more row sets than a family holds, and sparse ones give few.
            for (step, fills) in [(1, 1), (2, 100), (37, 1000)] {
                let all = subsets(colour.rows(1), colour.queens[1]);
                let sets: Vec<u32> = all.step_by(step).collect();
                let mut covered = vec![0; sets.len()];
                for family in cover(colour, &sets, fills) {
                    assert!((1..=MOST_BATCHES).contains(&family.batches()));
                    assert_eq!(family.members.len(), family.added.len());
                    for (&member, &added) in family.members.iter().zip(&family.added) {
                        assert_eq!((family.stem | added, family.stem & added), (sets[member], 0));
                        assert_eq!(added.count_ones() as usize, colour.queens[1].min(2));
                        covered[member] += 1;
                    }
                }
                assert!(covered.iter().all(|&times| times == 1), "{colour:?}");
            }
        }
    }
}

#[test]
fn the_images_of_a_unit_have_each_of_its_row_sets_once() {
    for n in [12, 24, 25, 26, 28, 30, 32] {
        let units = Units::new(n);
        for unit in (0..4).map(|i| units.unit(units.len() * i / 4)) {
            let [a, b] = RowLists::new(&unit).halves;
            let of_image = |image: usize| {
                let with_all_b =
                    |a: RowHalf| b.iter().filter_map(move |b| Some((a.set, b.images[image]?.set)));
                Vec::from_iter(a.iter().filter_map(|a| a.images[image]).flat_map(with_all_b))
            };
            let mut found = [of_image(0), of_image(1)].concat();
            let with_all_b = |a: RowHalf| unit.rows[1].iter().map(move |b| (a.set, b.set));
            let mut expected = Vec::from_iter(unit.rows[0].iter().copied().flat_map(with_all_b));
            found.sort_unstable();
            expected.sort_unstable();
            assert!(found == expected, "n = {n}");
            assert!(n < 26 || a.len() < unit.rows[0].len(), "n = {n}: no twins were found");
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
