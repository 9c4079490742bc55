//! Counts the ways to add the last two queens to a tray's nodes, for all row sets of a family at once.
//!
//! ```text
//! turn the nodes over, into a plane of bits for each diagonal
//! in all lanes at once:
//!     for each free column c:
//!         first[c]  = the nodes that spare c in the lane's first row
//!         second[c] = the nodes that spare c in the lane's second row
//!         for each earlier free column d:
//!             cells[the bucket's columns + c + d] += popcount(first[c] & second[d])
//! ```
//!
//! A row set has two lanes, one for each order of its two last rows; [`Layout`] says where they
//! lie. A lane whose rows are as far apart as c and d adds nothing, since those two queens would
//! attack each other.

use bytemuck::Zeroable;

use super::buckets::Tray;
use super::cells::Cells;
use super::colour::{Side, choose};
use super::columns::{AHEAD, Bucket, Columns, Pair};
use super::cover::MOST_BATCHES;
use super::layout::{Layout, Sums};
use crate::simd::planes::{PAIRS, Planes};
use crate::simd::prefetch;
use crate::simd::slabs::Slab;

/// The most words of nodes that are counted at once.
const MOST_WORDS: usize = 12;

pub(super) struct LastTwo<'a, P: Planes> {
    p: P,
    columns: &'a Columns,
    /// 1 if the side's rows lie at odd heights, which moves all its diagonals along by one.
    offset: usize,
    batches: usize,
    layout: Layout<P>,
    planes: [Slab; 4 * MOST_WORDS],
    /// For each free column in turn: the nodes that spare it in each lane's second row.
    second: Vec<P::Word>,
    /// For each pair of free columns, the sums that are not yet in its cells.
    kept: Vec<Sums<P>>,
}

impl<'a, P: Planes> LastTwo<'a, P> {
    /// Where words have few nodes, a tray takes many passes, and adding to the cells in each would be
    /// a third of the work. With wide words, keeping the sums costs more than it saves.
    const KEEPS_SUMS: bool = P::SLABS == 1;

    /// `added` has the two last rows of each row set.
    pub fn new(p: P, y_side: Side, columns: &'a Columns, added: &[u32]) -> Self {
        let pairs = choose(y_side.columns.count + 2 - y_side.queens, 2);
        LastTwo {
            p,
            columns,
            offset: y_side.height(0) % 2,
            batches: added.len().div_ceil(PAIRS),
            layout: Layout::new(p, y_side, added),
            planes: Zeroable::zeroed(),
            second: vec![Zeroable::zeroed(); y_side.columns.count * P::KEPT_WORDS],
            kept: vec![Sums::zero(); if Self::KEEPS_SUMS { pairs } else { 0 }],
        }
    }

    /// Adds a tray's counts to `cells`, which are by label and batch.
    ///
    /// Each number of batches and of words has its own code, in which their loops are unrolled.
    pub fn count(&mut self, bucket: &Bucket, tray: Tray, cells: &mut [Cells]) {
        match self.batches {
            _ if bucket.turns.is_empty() => {}
            1 => self.count_batches::<1>(bucket, tray, cells.as_chunks_mut().0),
            2 => self.count_batches::<2>(bucket, tray, cells.as_chunks_mut().0),
            _ => self.count_batches::<MOST_BATCHES>(bucket, tray, cells.as_chunks_mut().0),
        }
    }

    /// The words of nodes in a full pass, for a family of so many batches.
    #[inline(always)]
    fn most_words(batches: usize) -> usize {
        MOST_WORDS.min(P::KEPT_WORDS / batches)
    }

    fn count_batches<const B: usize>(
        &mut self,
        bucket: &Bucket,
        tray: Tray,
        cells: &mut [[Cells; B]],
    ) {
        let (words, most) = (tray.nodes.div_ceil(8 * P::SLABS), Self::most_words(B));
        // Two batches may share a sum, which then has room for half the passes.
        let passes_in_a_sum = P::SUM_WORDS / B.min(2) / most;
        let (passes, mut nodes) = (words.div_ceil(most), tray.slabs);
        for pass in 1..=passes {
            // Only the first pass is short, so only a full one can find sums that were kept.
            let some = if pass == 1 { words - (passes - 1) * most } else { most };
            let keep = pass < passes && pass % passes_in_a_sum != 0;
            let count_words = match some {
                1 => Self::count_words::<B, 1>,
                2 => Self::count_words::<B, 2>,
                3 => Self::count_words::<B, 3>,
                4 => Self::count_words::<B, 4>,
                5 => Self::count_words::<B, 5>,
                6 => Self::count_words::<B, 6>,
                7 => Self::count_words::<B, 7>,
                8 => Self::count_words::<B, 8>,
                9 => Self::count_words::<B, 9>,
                10 => Self::count_words::<B, 10>,
                11 => Self::count_words::<B, 11>,
                _ => Self::count_words::<B, MOST_WORDS>,
            };
            count_words(self, bucket, nodes, keep, cells);
            nodes = &nodes[some * P::SLABS..];
        }
    }

    /// Counts the first `W` words of `nodes`, in `B` batches. With `keep`, it may leave the sums
    /// for a later pass to add to the cells.
    fn count_words<const B: usize, const W: usize>(
        &mut self,
        bucket: &Bucket,
        nodes: &[Slab],
        keep: bool,
        cells: &mut [[Cells; B]],
    ) {
        if const { B * W > P::KEPT_WORDS } {
            unreachable!("one column's words must stay in registers");
        }
        self.p.enable(
            #[inline(always)]
            || {
                // Trays get full in no order, so their pairs are seldom in the cache.
                for line in 0..4 {
                    prefetch(&self.columns.pairs, bucket.first_pair + 16 * line);
                }
                let words = nodes[..W * P::SLABS].chunks_exact(P::SLABS);
                for (nodes, planes) in words.zip(self.planes.chunks_exact_mut(P::SLABS)) {
                    self.p.turn_over(nodes, planes);
                }
                self.take_turns::<B, W>(bucket, keep, cells);
            },
        );
    }

    #[inline(always)]
    fn take_turns<const B: usize, const W: usize>(
        &mut self,
        bucket: &Bucket,
        keep: bool,
        cells: &mut [[Cells; B]],
    ) {
        // The remainders here change nothing. They spare the loops their bounds checks.
        let (p, offset, planes) = (self.p, self.offset % 2, &self.planes);
        let (layout, pickers) = (&self.layout, self.layout.pickers);
        let second: &mut [[[P::Word; B]; W]] = self.second.as_chunks_mut().0.as_chunks_mut().0;
        let mut pairs = &self.columns.pairs[bucket.first_pair..];
        let mut later_kept = &mut self.kept[..];
        for (turn, &column) in bucket.free[..usize::from(bucket.turns.end)].iter().enumerate() {
            let (earlier, [own, ..]) = second.split_at_mut(turn) else { unreachable!() };
            let (column, mut first) = (usize::from(column % 16), [[P::Word::zeroed(); B]; W]);
            for word in 0..W {
                let spared =
                    p.spare(&planes[word * P::SLABS..], offset + 15 - column, offset + column);
                [first[word], own[word]] = pickers.pick(p, spared);
            }
            if turn < usize::from(bucket.turns.start) {
                continue;
            }
            let (own_pairs, ahead) = (&pairs[..turn], &pairs[AHEAD..][..turn]);
            pairs = &pairs[turn..];
            let kept;
            (kept, later_kept) = later_kept.split_at_mut(if Self::KEEPS_SUMS { turn } else { 0 });
            if Self::KEEPS_SUMS && keep {
                for (kept, second) in kept.iter_mut().zip(&*earlier) {
                    kept.count_common(p, &first, second);
                }
                continue;
            }
            for (at, second) in earlier.iter().enumerate() {
                // Small trays are those of small boards, whose cells stay in the cache.
                if W > 2 {
                    prefetch(cells, ahead[at].label.into());
                }
                let mut sums = Sums::zero();
                if Self::KEEPS_SUMS && W == Self::most_words(B) {
                    sums = kept[at].take::<B>();
                }
                sums.count_common(p, &first, second);
                let Pair { label, gap } = own_pairs[at];
                layout.add(p, sums, gap, &mut cells[usize::from(label)]);
            }
        }
    }
}
