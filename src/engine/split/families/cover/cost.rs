//! What a family is expected to cost, in processor cycles for each bucket of one fill.

use super::Colour;
use crate::bits::{low_bits, members};
use crate::simd::planes::PAIRS;

/// For making a node, for filing and turning over one of the last row, and for counting that in one
/// batch. A bucket costs a batch as much as [`BUCKET`] more nodes would.
const MAKE: f64 = 2.5;
const FILE: f64 = 13.0;
const BATCH: f64 = 6.5;
const BUCKET: f64 = 50.0;

/// Beyond its first batch, a family is expected to seat this share of the row sets with its stem.
const JOINING: f64 = 0.2;

/// Its tables are indexed by sets of rows, up to the size of a stem.
pub(super) struct Costs {
    /// The nodes that a bucket is expected to get.
    nodes: Vec<f64>,
    /// The cycles that it takes to make those.
    making: Vec<f64>,
}

impl Costs {
    /// A square is open if both its diagonals are, and queens have in effect about 3 n / 4 diagonals
    /// of each kind to choose from. Two queens meet less often if their rows lie far apart, and that
    /// tells more in a crowded colour. The slope is fitted to real fills of n = 26 to 30.
    pub fn new(colour: Colour) -> Costs {
        let (n, rows) = (colour.n as f64, colour.y_side.rows.count);
        let slope = 13.5 * colour.queens() as f64 / n;
        let apart = |gap: f64| (1.0 + slope * (gap - n / 3.0) / (n * n)).max(0.5);
        let beside_x_side = |row: usize| {
            let from_centre = colour.y_side.rows.on_board(row) as f64 - (n - 1.0) / 2.0;
            let mean_gap = n / 4.0 + from_centre * from_centre / n;
            (0..colour.x_side.queens).map(|_| apart(mean_gap)).product()
        };
        let beside_x_side: Vec<f64> = (0..rows).map(beside_x_side).collect();
        let order: Vec<usize> = colour.central_first(low_bits(rows), colour.y_side.rows).collect();

        let spare = |queens: usize| (1.0 - queens as f64 / (0.75 * n)).max(0.15);
        let on_x_side =
            |placed| (colour.x_side.queens - placed) as f64 * spare(placed) * spare(placed);
        let per_bucket =
            (0..colour.x_side.queens).map(on_x_side).product::<f64>() / colour.buckets() as f64;
        let (mut nodes, mut making) =
            (vec![per_bucket; 1 << rows], vec![3.0 * MAKE * per_bucket; 1 << rows]);
        let fits_a_stem = |set: &u32| set.count_ones() as usize <= colour.stem_queens();
        for set in (1..=low_bits(rows)).filter(fits_a_stem) {
            let row = *order.iter().rfind(|&row| set >> row & 1 == 1).expect("it is not empty");
            let earlier = set ^ 1 << row;
            let placed = earlier.count_ones() as usize;
            let spare = spare(colour.x_side.queens + placed);
            let beside_y_side =
                members(earlier).map(|other| apart(2.0 * other.abs_diff(row) as f64));
            let open = spare * spare * beside_x_side[row] * beside_y_side.product::<f64>();
            let (set, earlier) = (set as usize, earlier as usize);
            nodes[set] = nodes[earlier] * (colour.y_side.columns.count - placed) as f64 * open;
            making[set] = making[earlier] + nodes[set] * MAKE;
        }
        Costs { nodes, making }
    }

    pub fn batch(&self, stem: u32) -> f64 {
        BATCH * (self.nodes[stem as usize] + BUCKET)
    }

    /// For a stem that `sets` row sets have, before it is known which of them join it.
    pub fn family(&self, stem: u32, sets: usize) -> f64 {
        let batches = 1.0 + JOINING * sets as f64 / PAIRS as f64;
        self.making[stem as usize] + FILE * self.nodes[stem as usize] + batches * self.batch(stem)
    }
}
