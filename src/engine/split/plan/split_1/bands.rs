//! The units of an odd board, or of one with closed squares: a band of A, with one B.
//!
//! The lists of a band stay in memory while every B passes by, and each B's lists serve the whole
//! band. docs/plan-split.md has the definitions.

use std::ops::Range;

use super::{Level, Term, cost_of_cells};
use crate::bits::{low_bits, members};
use crate::engine::split::plan::sets::{halves, interleave, reverse, subsets};
use crate::engine::split::plan::sizes::Sizes;
use crate::job::Problem;

/// A problem with fewer units than this has them cut into ranges of X, for the sake of threads.
const ENOUGH_UNITS: usize = 256;
const MOST_PARTS: usize = 64;
const FEWEST_XS_IN_A_PART: usize = 32;

/// The row sets of one level.
pub(crate) struct RowSets {
    /// A, then B.
    pub sets: [Vec<u32>; 2],
    /// Into how many ranges the X are cut.
    pub parts: usize,
    first_unit: usize,
}

pub(crate) struct Bands {
    /// Whether the board is whole, and its symmetries are used.
    pub symmetric: bool,
    /// How many A make a band.
    pub band: usize,
    pub levels: Vec<Level>,
    /// For each level.
    pub row_sets: Vec<RowSets>,
    len: usize,
}

/// Which lines have an open square of each colour.
fn lines_with_colours(open: &[u32]) -> [u32; 2] {
    [0, 1].map(|colour| {
        let has = |line: &usize| open[*line] & 0x5555_5555 << ((line + colour) % 2) != 0;
        (0..open.len()).filter(has).fold(0, |lines, line| lines | 1 << line)
    })
}

/// The sets of even lines and of odd lines that the even colour can take, given the open squares
/// of each line.
fn possible_sets(open: &[u32], sizes: Sizes, symmetric: bool) -> [Vec<u32>; 2] {
    let [with_even, with_odd] = lines_with_colours(open);
    [0, 1].map(|parity| {
        let width = halves(open.len())[parity];
        let on_board = |set| interleave(set, 0) << parity;
        subsets(width, sizes.queens(0)[parity])
            .filter(|&set| on_board(set) & !with_even == 0)
            .filter(|&set| on_board(set ^ low_bits(width)) & !with_odd == 0)
            .filter(|&set| !symmetric || parity == 1 || set <= reverse(set, width))
            .collect()
    })
}

impl Bands {
    pub fn new(problem: &Problem) -> Bands {
        let (n, symmetric) = (problem.n(), !problem.has_closed_squares());
        let mut open_rows_of_column = vec![0; n];
        for (row, &open) in problem.open().iter().enumerate() {
            members(open).for_each(|column| open_rows_of_column[column] |= 1 << row);
        }

        // Wider bands keep the checkpoints of the largest boards small.
        let band = 16 << (n.saturating_sub(26) / 2);
        let mut bands = Bands { symmetric, band, levels: Vec::new(), row_sets: Vec::new(), len: 0 };
        for sizes in Sizes::all(n) {
            let sets = possible_sets(problem.open(), sizes, symmetric);
            let [xs, ys] = possible_sets(&open_rows_of_column, sizes, symmetric);
            if [&sets[0], &sets[1], &xs, &ys].iter().any(|sets| sets.is_empty()) {
                continue;
            }
            let [p, _] = halves(n);
            let x_weights =
                xs.iter().map(|&x| 1 + u8::from(symmetric && x != reverse(x, p))).collect();
            bands.levels.push(Level { sizes, columns: [xs, ys], x_weights });
            bands.row_sets.push(RowSets { sets, parts: 1, first_unit: 0 });
        }

        let whole_units = |rows: &RowSets| rows.sets[0].len().div_ceil(band) * rows.sets[1].len();
        let uncut: usize = bands.row_sets.iter().map(whole_units).sum();
        for (level, rows) in bands.levels.iter().zip(&mut bands.row_sets) {
            if !symmetric {
                let most = (level.x_weights.len() / FEWEST_XS_IN_A_PART).clamp(1, MOST_PARTS);
                rows.parts = ENOUGH_UNITS.div_ceil(uncut).min(most);
            }
            rows.first_unit = bands.len;
            bands.len += whole_units(rows) * rows.parts;
        }
        bands
    }

    /// A unit's level, the positions of its A among the level's, its B, and the ranks of its X.
    fn locate(&self, unit: usize) -> (usize, Range<usize>, u32, Range<usize>) {
        let level = self.row_sets.partition_point(|rows| rows.first_unit <= unit) - 1;
        let RowSets { sets: [evens, odds], parts, first_unit } = &self.row_sets[level];
        let (whole, part) = ((unit - first_unit) / parts, (unit - first_unit) % parts);
        let end = evens.len() - whole / odds.len() * self.band;
        let xs = self.levels[level].x_weights.len();
        let xs = xs * part / parts..xs * (part + 1) / parts;
        (level, end.saturating_sub(self.band)..end, odds[whole % odds.len()], xs)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn cost(&self, unit: usize) -> u64 {
        let (level, band, _, xs) = self.locate(unit);
        let level = &self.levels[level];
        let twice_mean_xs = if self.symmetric { band.start + band.end + 1 } else { 2 * xs.len() };
        let cells = (band.len() * twice_mean_xs / 2) as u64 * level.columns[1].len() as u64;
        cost_of_cells(cells, level.sizes)
    }

    pub fn terms(&self, unit: usize) -> (usize, Vec<Term>) {
        let (level, band, odd_rows, xs) = self.locate(unit);
        let Level { columns, x_weights, .. } = &self.levels[level];
        let ys = columns[1].len();
        let term = |rank: usize| {
            let rows = interleave(self.row_sets[level].sets[0][rank], odd_rows);
            let (xs, doubled_below, weight) = match self.symmetric {
                // Transposing exchanges A and X, which have the same sets in the same order. So
                // only X <= A is counted, and X < A twice.
                true => (0..rank + 1, [rank, ys], x_weights[rank]),
                false => (xs.clone(), [0, 0], 1),
            };
            Term { rows, xs, ys, doubled_below, weight }
        };
        (level, band.map(term).collect())
    }
}
