//! Counts the ways to add the last two queens to a bucket's nodes, for a batch of row sets at once.
//!
//! ```text
//! turn the nodes over, into a plane of bits for each diagonal
//! for each batch of row sets, in all its lanes at once:
//!     for each free column c:
//!         first[c]  = the nodes that spare c in the lane's first row
//!         second[c] = the nodes that spare c in the lane's second row
//!     for each two free columns c and d:
//!         cells[the bucket's columns + c + d] += popcount(first[c] & second[d])
//! ```
//!
//! A row set has two lanes, one for each order of its two last rows. A lane whose rows lie as far
//! apart as c and d adds nothing, since those two queens would attack each other.

use std::array::from_fn;

use bytemuck::Zeroable;

use super::buckets::Tray;
use super::cells::Cells;
use super::colour::Side;
use super::columns::{Bucket, Columns};
use crate::simd::planes::{PAIRS, Planes};
use crate::simd::slabs::Slab;

/// So many words of nodes are counted at once. One column's words must stay in registers.
const MOST_WORDS: usize = 12;

/// What the lanes of a batch need.
struct Batch<P: Planes> {
    first_rows: P::Word,
    second_rows: P::Word,
    /// By the gap between two columns: the row sets whose last rows have another gap.
    gates: [P::Word; 16],
}

impl<P: Planes> Batch<P> {
    fn new(p: P, y_side: Side, added: &[u32]) -> Self {
        let mut rows = [[0; 2]; PAIRS];
        for (rows, added) in rows.iter_mut().zip(added) {
            *rows = [added.trailing_zeros(), added.ilog2()]
                .map(|row| y_side.height(row as usize) as u8 / 2);
        }
        Batch {
            first_rows: p.picker(rows),
            second_rows: p.picker(rows.map(|[low, high]| [high, low])),
            gates: from_fn(|gap| {
                p.gate(rows.map(|[low, high]| usize::from(high.abs_diff(low)) != gap))
            }),
        }
    }
}

/// For each free column of a bucket in turn, a word for each few nodes.
type ByTurn<P> = [[<P as Planes>::Word; MOST_WORDS]; 16];

pub(super) struct LastTwo<'a, P: Planes> {
    p: P,
    columns: &'a Columns,
    /// 1 if the side's rows lie at odd heights, which moves all its diagonals along by one.
    offset: usize,
    batches: Vec<Batch<P>>,
    planes: [[Slab; 4]; MOST_WORDS],
    /// The nodes that spare each column in each row of the side.
    spared: ByTurn<P>,
    /// The same in each lane's second row.
    second: ByTurn<P>,
}

impl<'a, P: Planes> LastTwo<'a, P> {
    /// `added` has the two last rows of each row set.
    pub fn new(p: P, y_side: Side, columns: &'a Columns, added: &[u32]) -> Self {
        LastTwo {
            p,
            columns,
            offset: y_side.height(0) % 2,
            batches: added.chunks(PAIRS).map(|added| Batch::new(p, y_side, added)).collect(),
            planes: Zeroable::zeroed(),
            spared: Zeroable::zeroed(),
            second: Zeroable::zeroed(),
        }
    }

    /// Adds a tray's counts to `cells`, which are by label and batch.
    pub fn count(&mut self, bucket: &Bucket, Tray { slabs, nodes, .. }: Tray, cells: &mut [Cells]) {
        if bucket.turns.is_empty() {
            return;
        }
        let words = nodes.div_ceil(8 * P::SLABS);
        for first in (0..words).step_by(MOST_WORDS) {
            // Each number of words has its own code, in which the loops over words are unrolled.
            let count_words = match words - first {
                1 => Self::count_words::<1>,
                2 => Self::count_words::<2>,
                3 => Self::count_words::<3>,
                4 => Self::count_words::<4>,
                5 => Self::count_words::<5>,
                6 => Self::count_words::<6>,
                7 => Self::count_words::<7>,
                8 => Self::count_words::<8>,
                9 => Self::count_words::<9>,
                10 => Self::count_words::<10>,
                11 => Self::count_words::<11>,
                _ => Self::count_words::<MOST_WORDS>,
            };
            count_words(self, bucket, &slabs[first * P::SLABS..], cells);
        }
    }

    /// Counts the first `W` words of `nodes`.
    fn count_words<const W: usize>(
        &mut self,
        bucket: &Bucket,
        nodes: &[Slab],
        cells: &mut [Cells],
    ) {
        self.p.enable(
            #[inline(always)]
            || {
                self.find_spared::<W>(bucket, nodes);
                for batch in 0..self.batches.len() {
                    self.count_batch::<W>(bucket, batch, &mut cells[batch..]);
                }
            },
        );
    }

    #[inline(always)]
    fn find_spared<const W: usize>(&mut self, bucket: &Bucket, nodes: &[Slab]) {
        // The remainders here change nothing. They spare the loops their bounds checks.
        let (p, offset) = (self.p, self.offset % 2);
        let fours = &nodes.as_chunks().0[..(W * P::SLABS).div_ceil(4)];
        for (planes, &four) in self.planes.iter_mut().zip(fours) {
            *planes = p.turn_over(four);
        }
        let free = &bucket.free[..usize::from(bucket.turns.end)];
        for (spared, &column) in self.spared.iter_mut().zip(free) {
            let column = usize::from(column % 16);
            for (word, spared) in spared[..W].iter_mut().enumerate() {
                let planes = &self.planes.as_flattened()[word * P::SLABS..];
                *spared = p.spare(planes, offset + 15 - column, offset + column);
            }
        }
    }

    /// `cells` begins with this batch's cell of the first label.
    #[inline(always)]
    fn count_batch<const W: usize>(&mut self, bucket: &Bucket, batch: usize, cells: &mut [Cells]) {
        let (p, batches) = (self.p, self.batches.len());
        let Batch { first_rows, second_rows, ref gates } = self.batches[batch];
        let mut pairs = &self.columns.pairs[bucket.first_pair..];
        for turn in 0..usize::from(bucket.turns.end).min(16) {
            let mut first = [P::Word::zeroed(); W];
            for (word, first) in first.iter_mut().enumerate() {
                let spared = self.spared[turn][word];
                *first = p.pick(spared, first_rows);
                self.second[turn][word] = p.pick(spared, second_rows);
            }
            if turn < usize::from(bucket.turns.start) {
                continue;
            }
            let with_earlier;
            (with_earlier, pairs) = pairs.split_at(turn);
            for (pair, second) in with_earlier.iter().zip(&self.second) {
                let mut sum = P::Word::zeroed();
                for (&first, &second) in first.iter().zip(second) {
                    sum = p.count_common(sum, first, second);
                }
                let cells = &mut cells[usize::from(pair.label) * batches];
                p.add(cells, sum, gates[usize::from(pair.gap % 16)]);
            }
        }
    }
}
