//! The kernel's parts, each by itself.

use std::collections::BTreeMap;

use super::super::Way;
use super::super::block::{Tiles, Variant};
use super::super::cells::{CELL_LIMIT, MOST_PRODUCTS, check_width};
use super::super::colour::Colour;
use super::super::columns::{Columns, Labels, MOST_BUCKETS};
use super::super::cover::{Budget, MOST_BATCHES, families};
use super::super::multiply::Multiply;
use super::super::rows::RowLists;
use super::WAYS;
use crate::engine::split::plan::sets::subsets;
use crate::engine::split::plan::sizes::Sizes;
use crate::engine::split::plan::split_2::{RowHalf, Units};
use crate::simd::planes::PAIRS;
use crate::simd::{AnyBackend, Simd};

#[test]
fn sums_pass_64_bits_with_the_largest_cells() {
    let (units, cell) = ([Units::new(25).unit(0)], CELL_LIMIT - 1);
    let cells = vec![[cell; PAIRS]; MOST_BATCHES.pow(2) * PAIRS * 2000];
    for backend in AnyBackend::testable() {
        let tiles = Tiles::new(backend, Way::Usual, &units, Budget::QUICK);
        let (tile, [unit]) = (tiles.tile(0), &units);
        let listed = |half: usize| {
            let entries = &tiles.rows.halves[half];
            tile.filled[half].iter().filter_map(move |&at| Some(entries[at].images[0]?.rows))
        };
        let with_all_b = |a: RowHalf| listed(1).map(move |b| u128::from(a.weight_with(b)));
        let ys: u128 = unit.ys.iter().map(|y| u128::from(y.weight * unit.xs[0].weight)).sum();
        let expected = listed(0).flat_map(with_all_b).sum::<u128>() * ys * u128::from(cell).pow(2);
        assert!(unit.ys.len() > MOST_PRODUCTS && expected > u64::MAX.into());

        let (variant, counts) = (Variant { x: 0, image: 0 }, &mut [0]);
        backend.run(Multiply { tile, variant, cells: [&cells, &cells], counts });
        assert_eq!(*counts, [expected]);
    }
}

#[test]
#[should_panic(expected = "a cell is too large")]
fn a_cell_past_its_limit_is_never_multiplied() {
    check_width(u64::from(CELL_LIMIT / 2), &[[CELL_LIMIT; PAIRS]]);
}

#[test]
fn a_cover_has_each_row_set_once() {
    for sizes in [7, 12, 19, 26].into_iter().flat_map(Sizes::all) {
        for colour in [0, 1].map(|parity| Colour::new(sizes, parity, WAYS[parity])) {
            // Dense lists give stems more row sets than a family holds, and sparse ones give few.
            for (step, fills) in [(1, 1), (2, 100), (37, 1000)] {
                let all = subsets(colour.y_side.rows.count, colour.y_side.queens);
                let sets: Vec<u32> = all.step_by(step).collect();
                let mut covered = vec![0; sets.len()];
                for family in families(colour, &sets, fills, Budget::QUICK) {
                    assert!((1..=MOST_BATCHES).contains(&family.batches()));
                    assert_eq!(family.members.len(), family.added.len());
                    for (&member, &added) in family.members.iter().zip(&family.added) {
                        assert_eq!((family.stem | added, family.stem & added), (sets[member], 0));
                        assert_eq!(added.count_ones() as usize, colour.y_side.queens.min(2));
                        covered[member] += 1;
                    }
                }
                assert!(covered.iter().all(|&times| times == 1), "{colour:?}");
            }
        }
    }
}

#[test]
fn the_other_way_gives_most_row_sets_another_stem() {
    for n in [25, 28] {
        let units = [Units::new(n).unit(0)];
        let [usual, other] = WAYS.map(|way| {
            let tiles = Tiles::new(AnyBackend::new(Simd::best()), way, &units, Budget::FULL);
            let mut stems = BTreeMap::new();
            for (parity, families) in tiles.families.iter().enumerate() {
                for family in families {
                    stems.extend(
                        family.members.iter().map(|&member| ((parity, member), family.stem)),
                    );
                }
            }
            stems
        });
        let same = usual.iter().filter(|&(row_set, stem)| other[row_set] == *stem).count();
        assert!(2 * same < usual.len(), "n = {n}: {same} of {}", usual.len());
    }
}

#[test]
fn the_images_of_a_unit_have_each_of_its_row_sets_once() {
    for n in [12, 24, 25, 26, 28, 30, 32] {
        let units = Units::new(n);
        for unit in (0..4).map(|i| units.unit(units.len() * i / 4)) {
            let [a, b] = RowLists::new(std::slice::from_ref(&unit)).halves;
            let of_image = |image: usize| {
                let with_all_b = |a: RowHalf| {
                    b.iter().filter_map(move |b| Some((a.set, b.images[image]?.rows.set)))
                };
                Vec::from_iter(
                    a.iter().filter_map(|a| a.images[image]).map(|a| a.rows).flat_map(with_all_b),
                )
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
        let colour = Colour::new(sizes, 0, Way::Usual);
        let all = subsets(colour.y_side.columns.count, colour.y_side.queens);
        let columns = Columns::new(colour, Labels::new(colour, all));
        let buckets = || columns.phases.iter().map(|phase| phase.buckets.len());
        assert_eq!(buckets().sum::<usize>(), colour.buckets());
        assert!(buckets().all(|buckets| buckets <= MOST_BUCKETS), "{sizes:?}");
    }
}
