//! The weights of record boards, which no whole count in a test can check.
//!
//! The eight symmetries of the board keep a term's value. So the plan adds up to Q(n) if the
//! weights of each term's eight images add up to 8, and if a lead's units share out its terms.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::rank::{rank, twin};
use super::{Lead, RowHalf, Unit, Units, Weighted};
use crate::bits::low_bits;
use crate::engine::split::plan::sets::{halves, interleave, reverse, subsets};
use crate::engine::split::plan::sizes::Sizes;

/// The rows and the columns of the even colour.
#[derive(Clone, Copy, Debug)]
struct Term {
    rows: u32,
    columns: u32,
}

impl Term {
    fn images(self, n: usize) -> [Term; 8] {
        // On a board of even size, a mirror gives each colour the squares of the other.
        let exchanged = if n.is_multiple_of(2) { low_bits(n) } else { 0 };
        let mut term = self;
        std::array::from_fn(|step| {
            let Term { rows, columns } = term;
            term = match step % 2 {
                0 => Term { rows: columns, columns: rows },
                _ => Term { rows: reverse(rows, n) ^ exchanged, columns: columns ^ exchanged },
            };
            term
        })
    }
}

fn even_and_odd(lines: u32) -> [u32; 2] {
    [0, 1].map(|parity| (0..16).map(|i| (lines >> (2 * i + parity) & 1) << i).sum())
}

/// All terms of a lead, as if it were one unit.
fn uncut(units: &Units, lead: &Lead) -> Unit {
    units.levels[lead.level].unit(lead.rank, [(0, 1); 2])
}

/// A term's weight in the whole plan.
fn weight(units: &Units, term: Term) -> u32 {
    let ([a, b], [x, y]) = (even_and_odd(term.rows), even_and_odd(term.columns));
    let has_x = |lead: &&Lead| {
        let sizes = units.levels[lead.level].sizes;
        sizes.even == x.count_ones() as usize && lead.rank == rank(x, halves(sizes.n)[0], sizes)
    };
    let weight_in = |lead: &Lead| {
        let Unit { rows: [a_list, b_list], xs, ys, .. } = uncut(units, lead);
        let row = |list: &[RowHalf], set| list.iter().find(|own| own.set == set).copied();
        let column = |list: &[Weighted], set| Some(list.iter().find(|own| own.set == set)?.weight);
        let of_rows = row(&a_list, a)?.weight_with(row(&b_list, b)?);
        Some(u32::from(of_rows * column(&xs, x)? * column(&ys, y)?))
    };
    units.leads.iter().filter(has_x).filter_map(weight_in).sum()
}

/// Weights are most easily wrong where ranks tie, so half the sets are made from one set.
fn random_term(sizes: Sizes, all: &[Vec<u32>; 2], random: &mut impl Rng) -> Term {
    let (width, first) = (halves(sizes.n)[0], *all[0].choose(random).unwrap());
    let kin = [first, twin(first, width)].into_iter().flat_map(|set| [set, reverse(set, width)]);
    let kin: Vec<u32> = kin.flat_map(|set| [set, set ^ low_bits(width)]).collect();
    let [a, b, x, y] = [0, 1, 0, 1].map(|half| {
        let fitting = Vec::from_iter(kin.iter().filter(|set| all[half].binary_search(set).is_ok()));
        let tied = fitting.choose(random).filter(|_| random.random_bool(0.5));
        tied.map_or_else(|| *all[half].choose(random).unwrap(), |&&set| set)
    });
    Term { rows: interleave(a, b), columns: interleave(x, y) }
}

/// The weights of all terms of a lead.
fn total_weight(Unit { rows: [a, b], xs, ys, .. }: &Unit) -> u128 {
    // A row set's weight depends only on the kind of each half, and there are few kinds.
    let kinds = |list: &[RowHalf]| {
        [(1, false), (1, true), (2, false), (2, true)].map(|(weight, ties)| {
            let alike = list.iter().filter(|own| (own.weight, own.ties) == (weight, ties));
            (RowHalf { set: 0, weight, ties }, alike.count() as u128)
        })
    };
    let (a, b) = (kinds(a), kinds(b));
    let with_all_b =
        |(a, as_): (RowHalf, u128)| b.map(|(b, bs)| as_ * bs * u128::from(a.weight_with(b)));
    let sum = |list: &[Weighted]| list.iter().map(|own| u128::from(own.weight)).sum::<u128>();
    a.into_iter().flat_map(with_all_b).sum::<u128>() * sum(xs) * sum(ys)
}

/// Checks that a lead's units are a grid of parts of its two lists of rows.
fn check_cuts(units: &Units, lead: &Lead, random: &mut impl Rng) {
    let (whole, [short, long]) = (uncut(units, lead), lead.parts);
    let unit = |column: usize, row: usize| units.unit(lead.first_unit + row * short + column);
    let short_half = super::short_half(whole.sizes);
    let long_half = 1 - short_half;
    let shorts = Vec::from_iter((0..short).map(|column| unit(column, 0).rows[short_half].clone()));
    let longs = Vec::from_iter((0..long).map(|row| unit(0, row).rows[long_half].clone()));
    assert!(shorts.concat() == whole.rows[short_half] && longs.concat() == whole.rows[long_half]);
    let (column, row) = (random.random_range(0..short), random.random_range(0..long));
    let Unit { rows, xs, ys, .. } = unit(column, row);
    assert!(rows[short_half] == shorts[column] && rows[long_half] == longs[row]);
    assert!(xs == whole.xs && ys == whole.ys);
}

fn check_weights(n: usize) {
    let (units, mut random) = (Units::new(n), Xoshiro256PlusPlus::seed_from_u64(n as u64));
    for sizes in Sizes::all(n) {
        let all =
            [0, 1].map(|half| Vec::from_iter(subsets(halves(n)[half], sizes.queens(0)[half])));
        for _ in 0..60 {
            let term = random_term(sizes, &all, &mut random);
            let weights = term.images(n).map(|image| weight(&units, image));
            assert_eq!(weights.iter().sum::<u32>(), 8, "n = {n}: {term:x?} has {weights:?}");
        }

        let is_own = |lead: &&Lead| units.levels[lead.level].sizes == sizes;
        let leads: Vec<&Lead> = units.leads.iter().filter(is_own).collect();
        // On a board of even size, a level above the middle stands for its mirror image too.
        let levels = if n % 2 == 1 { 1 } else { ((4 * sizes.even).cmp(&n) as i8 + 1) as u128 };
        let terms = (all[0].len() as u128 * all[1].len() as u128).pow(2);
        let total: u128 = leads.iter().map(|lead| total_weight(&uncut(&units, lead))).sum();
        assert_eq!(total, levels * terms, "{sizes:?}");
        for lead in leads.choose_multiple(&mut random, 3) {
            check_cuts(&units, lead, &mut random);
        }
    }
}

#[test]
fn weights_cover_each_level_exactly_once() {
    [7, 8, 10, 16, 23, 24].into_iter().for_each(check_weights);
}

#[test]
#[ignore = "needs a release build: cargo test --release --lib -- --ignored record_boards"]
fn weights_cover_each_level_of_record_boards_exactly_once() {
    (26..=32).for_each(check_weights);
}
