//! Drives each narrow counter past its limit: bit planes, bytes, cells, and sums of products.
//!
//! No board that a test can count has cells so large. So real lists have each placement repeated,
//! which multiplies every cell by a known number.

use super::*;
use crate::engine::split::join::cells::{CARRY, Cells};
use crate::engine::split::join::diagonals::{Diagonals, QueryColumns};
use crate::engine::split::join::kernel::{Join, Scratch};
use crate::engine::split::join::list::List;
use crate::engine::split::join::patterns::Patterns;
use crate::engine::split::join::placement::Placement;
use crate::engine::split::join::shape::Shape;
use crate::engine::split::join::tuning::{Density, Tuning};
use crate::simd::{Backend, OnBackend};

const N: usize = 14;
const LABELS: usize = 35;

/// The even colour's cells for one row set of the 14 x 14 board.
fn cells(backend: AnyBackend, density: Density, repeats: [usize; 2]) -> Cells {
    let (plan, stop) = (whole(N), &Stop::new());
    let level = plan.units.levels().iter().position(|level| level.sizes.even == 3).unwrap();
    let twins = plan.labels[level].twins(0).unwrap();
    let [(query_shape, query_frame), (pattern_shape, pattern_frame)] =
        [0x1011, 0x2082].map(|rows| Shape::of(rows, &plan.open[0]));
    let repeated = |shape, times| -> Vec<Placement> {
        let list = List::new(shape, &twins.labels, stop).unwrap();
        list.labelled(0..LABELS).iter().flat_map(|&one| std::iter::repeat_n(one, times)).collect()
    };
    let mut tuning = Tuning::new(N, [3, 3], LABELS);
    tuning.density = density;
    let patterns = &repeated(&pattern_shape, repeats[1]);
    let rows = query_shape.rows_seen_from(query_frame, pattern_frame);

    let mut cells = Cells::default();
    cells.clear(0..LABELS, LABELS);
    let join = Join {
        queries: &repeated(&query_shape, repeats[0]),
        query_shape: &query_shape,
        query_diagonals: &Diagonals::of_queries(
            &rows[..3],
            QueryColumns::Opposite { width: N / 2 },
        ),
        patterns: &Patterns::new(&pattern_shape, patterns, &tuning, stop).unwrap(),
        twins: Some(twins),
        cells: &mut cells,
        scratch: &mut Scratch::default(),
        watch: &stop.into(),
    };
    backend.run(join).unwrap();
    cells
}

fn values(cells: &Cells) -> Vec<u64> {
    (0..LABELS * LABELS).map(|i| cells.get(i / LABELS, i % LABELS)).collect()
}

#[test]
fn planes_bytes_and_cells_are_exact_past_their_limits() {
    for backend in AnyBackend::testable() {
        let once = values(&cells(backend, Density::Sparse, [1, 1]));
        let largest = *once.iter().max().unwrap();
        for (density, repeats, limit) in [
            (Density::Dense, [9, 1], 8),
            (Density::Dense, [255, 1], 254),
            (Density::Dense, [40, 8], 255),
            // No byte saturates here, so only the folds can carry.
            (Density::Dense, [5, 1500], u64::from(u16::MAX)),
            (Density::Sparse, [70, 70], u64::from(CARRY)),
        ] {
            let times = (repeats[0] * repeats[1]) as u64;
            assert!(largest * times > limit, "{largest} times {repeats:?} passes no limit");
            let expected: Vec<u64> = once.iter().map(|cell| cell * times).collect();
            let found = values(&cells(backend, density, repeats));
            assert!(found == expected, "{backend:?} {density:?} {repeats:?}");
        }
    }
}

struct Dot<'a>(&'a [Cells; 2]);

impl OnBackend for Dot<'_> {
    type Output = u128;

    fn run<B: Backend>(self, backend: B) -> u128 {
        self.0[0].dot(backend, &self.0[1], 20, |x| [4, 1 + x as u8 % 2])
    }
}

#[test]
fn sums_of_products_are_exact_past_32_and_64_bits() {
    let widest_narrow = |_: usize, _: usize| u64::from(CARRY) - 1;
    let mixed = |colour: usize, cell: usize| ((cell % [3, 5][colour]) << 40 | cell) as u64;
    for (value, limit) in [(&widest_narrow as &dyn Fn(usize, usize) -> u64, 32), (&mixed, 64)] {
        let mut both = [Cells::default(), Cells::default()];
        both.iter_mut().for_each(|cells| cells.clear(5..70, 30));
        let mut expected = 0;
        for (y, x) in (0..30).flat_map(|y| (5..70).map(move |x| (y, x))) {
            let values = [0, 1].map(|colour| value(colour, 70 * y + x));
            both.iter_mut().zip(values).for_each(|(cells, value)| cells.set(y, x, value));
            let weight = if y < 20 { 4 } else { 1 + x as u128 % 2 };
            expected += u128::from(values[0]) * u128::from(values[1]) * weight;
        }
        assert!(expected >> limit > 0);
        for backend in AnyBackend::testable() {
            assert_eq!(backend.run(Dot(&both)), expected, "{backend:?}");
        }
    }
}
