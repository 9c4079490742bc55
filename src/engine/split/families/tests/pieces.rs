//! Pieces of large boards, against a search that knows nothing of sides, families or twins.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::super::cells::Cells;
use super::super::colour::Colour;
use super::super::columns::{Columns, Labels};
use super::super::cover::{Budget, families};
use super::super::fill::{Buffers, Fills};
use super::super::rows::image_of;
use super::{WAYS, count_together};
use crate::bits::{low_bits, members};
use crate::engine::split::plan::sets::interleave;
use crate::engine::split::plan::sizes::Sizes;
use crate::engine::split::plan::split_2::{Parts, Unit, Units, Weighted, short_half};
use crate::engine::split::plan::spread::outermost;
use crate::simd::AnyBackend;
use crate::stop::Stop;

/// The ways to put a queen of one colour on each of these rows, within the free columns.
fn search(rows: &[usize], colour: usize, [columns, falling, rising]: [u64; 3]) -> u128 {
    let Some((&row, rest)) = rows.split_first() else { return 1 };
    let own = 0x5555_5555 << ((row + colour) % 2);
    let open = (columns & own & !(falling >> (31 - row) | rising >> row)) as u32;
    let with_queen = |queen: u64| {
        search(
            rest,
            colour,
            [columns ^ queen, falling | queen << (31 - row), rising | queen << row],
        )
    };
    members(open).map(|column| with_queen(1 << column)).sum()
}

fn cell(n: usize, colour: usize, rows: u32, columns: u32) -> u128 {
    let mut rows: Vec<usize> = members(rows).collect();
    rows.sort_by_key(|&row| (2 * row).abs_diff(n));
    search(&rows, colour, [columns.into(), 0, 0])
}

/// A unit by its definition.
fn count_by_search(unit: &Unit) -> u128 {
    let (n, mut sum) = (unit.sizes.n, 0);
    let row_sets = || unit.rows[0].iter().flat_map(|a| unit.rows[1].iter().map(move |b| (a, b)));
    for (x, (a, b)) in unit.xs.iter().flat_map(|x| row_sets().map(move |rows| (x, rows))) {
        for y in unit.ys.iter().filter(|y| y.weight > 0) {
            let (rows, columns) = (interleave(a.set, b.set), interleave(x.set, y.set));
            let odd = cell(n, 1, rows ^ low_bits(n), columns ^ low_bits(n));
            let weight = x.weight * y.weight * a.weight_with(*b);
            sum += cell(n, 0, rows, columns) * odd * u128::from(weight);
        }
    }
    sum
}

/// Checks some neighbouring units on every back end. Returns whether they have solutions.
fn check(block: &[Unit]) -> bool {
    let expected: Vec<u128> = block.iter().map(count_by_search).collect();
    let Unit { sizes, .. } = block[0];
    for (backend, &way) in AnyBackend::testable().zip(WAYS.iter().cycle().skip(sizes.even)) {
        assert_eq!(
            count_together(block, backend, way),
            expected,
            "{backend:?}, {way:?}, {sizes:?}"
        );
    }
    expected.iter().any(|&count| count > 0)
}

/// How much of a unit a piece keeps.
#[derive(Clone, Copy)]
struct Keep {
    /// Of its short list and of its long one. Each row set comes with its other image.
    row_sets: [usize; 2],
    /// The kernel fills the cells of so many Y in a row, but only a few of those get a weight.
    filled: usize,
    weighted: usize,
}

/// A block of up to four units of a level, cut down at random.
fn piece(units: &Units, sizes: Sizes, keep: Keep, random: &mut impl Rng) -> Vec<Unit> {
    let first = *units.first_units(sizes).choose(random).unwrap();
    let neighbours = units.neighbours(first);
    let is_in_corner = |&unit: &usize| {
        let Parts { short, long } = neighbours.parts(unit);
        short < 2 && long < 2
    };
    let corner = neighbours.units.clone().filter(is_in_corner);
    let mut block = Vec::from_iter(corner.map(|unit| units.unit(unit)));
    let mut thin_out = |unit: &mut Unit, half: usize, most: usize| {
        let some = unit.rows[half].choose_multiple(random, most).map(|rows| rows.set);
        let images =
            |set| (0..2 - sizes.n % 2).map(move |image| image_of(set, half, image, sizes.n));
        let chosen: Vec<u32> = some.flat_map(images).collect();
        unit.rows[half].retain(|rows| chosen.contains(&rows.set));
    };
    for (half, most) in [short_half(sizes), 1 - short_half(sizes)].into_iter().zip(keep.row_sets) {
        for at in 0..block.len() {
            // Units with the same part of a list must keep the same row sets of it.
            match block[..at].iter().find(|other| other.parts[half] == block[at].parts[half]) {
                Some(other) => block[at].rows[half] = other.rows[half].clone(),
                None => thin_out(&mut block[at], half, most),
            }
        }
    }

    let all_ys = &block[0].ys;
    let filled = keep.filled.min(all_ys.len());
    let mut ys = all_ys[random.random_range(0..=all_ys.len() - filled)..][..filled].to_vec();
    let weighted: Vec<Weighted> = ys.choose_multiple(random, keep.weighted).copied().collect();
    ys.iter_mut().filter(|y| !weighted.contains(y)).for_each(|y| y.weight = 0);
    block.iter_mut().for_each(|unit| unit.ys = ys.clone());
    block
}

/// Checks a piece of each of the `most` levels whose colours are the most evenly matched.
fn check_levels(n: usize, most: usize, keep: Keep) {
    let (units, mut random) = (Units::new(n), Xoshiro256PlusPlus::seed_from_u64(n as u64));
    let levels: Vec<Sizes> = units.levels().collect();
    let has_solutions = |&&sizes: &&Sizes| check(&piece(&units, sizes, keep, &mut random));
    let with_solutions = levels.iter().rev().take(most).filter(has_solutions).count();
    assert!(with_solutions >= 2, "n = {n}: pieces without solutions prove little");
}

#[test]
fn pieces_of_every_level_match_a_plain_search() {
    for (n, row_sets) in [(21, [5, 12]), (22, [1, 9]), (24, [1, 2]), (25, [1, 2])] {
        check_levels(n, usize::MAX, Keep { row_sets, filled: usize::MAX, weighted: 8 });
    }
}

#[test]
#[ignore = "needs a release build: cargo test --release --lib -- --ignored record_boards"]
fn pieces_of_record_boards_match_a_plain_search() {
    for n in 26..=32 {
        let filled = if n <= 28 { usize::MAX } else { 40 };
        check_levels(n, 2, Keep { row_sets: [1, 1], filled, weighted: 2 });
    }
}

/// A colour's outermost lines have its outermost diagonals, and large cells.
#[test]
#[ignore = "needs a release build: cargo test --release --lib -- --ignored record_boards"]
fn the_outermost_cells_of_record_boards_match_a_plain_search() {
    for sizes in [31, 32].map(|n| *Sizes::all(n).last().unwrap()) {
        for (parity, way) in WAYS.into_iter().enumerate() {
            let colour @ Colour { x_side, y_side, .. } = Colour::new(sizes, parity, way);
            let [x_rows, y_rows] =
                [x_side, y_side].map(|side| outermost(side.rows.count, side.queens));
            let x_columns = outermost(x_side.columns.count, x_side.queens);
            // With all its lines outermost it would have too few diagonals, so Y has only the two
            // edges, and else the middle.
            let width = y_side.columns.count;
            let y = outermost(width, 2)
                | y_side.columns.all() ^ outermost(width, width + 2 - y_side.queens);
            let rows = [interleave(x_rows, y_rows), interleave(y_rows, x_rows)][parity];
            let expected = cell(sizes.n, parity, rows, interleave(x_columns, y));
            assert!(expected > 1000, "a small cell proves little: {expected} on {colour:?}");

            let columns = &Columns::new(colour, Labels::new(colour, [y].into_iter()));
            let family = &families(colour, &[y_rows], 1, Budget::QUICK)[0];
            for backend in AnyBackend::testable() {
                let (cells, buffers, stop) =
                    (&mut [Cells::default(); 2], &mut Buffers::default(), &Stop::new());
                backend
                    .run(Fills {
                        colour,
                        columns,
                        x_rows: &[Some(x_rows)],
                        x_columns,
                        family,
                        cells,
                        buffers,
                        stop,
                    })
                    .unwrap();
                assert_eq!(u128::from(cells[0][0]), expected, "{backend:?} on {colour:?}");
            }
        }
    }
}
