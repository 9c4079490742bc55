//! Counts the ways to add the last two queens to some nodes, for a batch of row sets at once.

use bytemuck::Zeroable;

use super::buckets::{MOST_WORDS, Tray, tray_words};
use super::colour::Colour;
use super::columns::{Columns, Free, Pair};
use crate::simd::planes::{Counts, PAIRS, Planes};
use crate::simd::slabs::Slab;

/// The slabs of the largest tray.
const MOST_SLABS: usize = 16;

/// So many trays fill a whole number of the slabs that are turned over together.
const GROUP: usize = 4;

/// What the lanes of a batch need.
struct Batch<P: Planes> {
    /// For the first rows, and for the second.
    pickers: [P::Word; 2],
    /// By the gap between two columns: the row sets whose last rows have another gap.
    /// Only 16 are used. The rest spare the hot loop a bounds check.
    gates: [P::Word; 256],
}

impl<P: Planes> Batch<P> {
    fn new(p: P, added: &[u32]) -> Self {
        let mut rows = [[0; 2]; PAIRS];
        for (rows, added) in rows.iter_mut().zip(added) {
            *rows = [added.trailing_zeros() as u8, added.ilog2() as u8];
        }
        let mut gates = [P::Word::zeroed(); 256];
        for (gap, gate) in gates[..16].iter_mut().enumerate() {
            *gate = p.gate(rows.map(|[low, high]| usize::from(high - low) != gap));
        }
        Batch { pickers: [p.picker(rows), p.picker(rows.map(|[low, high]| [high, low]))], gates }
    }
}

pub(super) struct LastTwo<'a, P: Planes> {
    p: P,
    columns: &'a Columns,
    /// 1 if the Y side has the odd rows, which moves all its diagonals along by one.
    offset: usize,
    batches: Vec<Batch<P>>,
    planes: [Slab; GROUP * MOST_SLABS],
    /// By turn, the nodes that spare the column in each lane's second row.
    second: [[P::Word; MOST_WORDS]; 16],
}

impl<'a, P: Planes> LastTwo<'a, P> {
    /// `added` has the two last rows of each row set.
    pub fn new(p: P, colour: Colour, columns: &'a Columns, added: &[u32]) -> Self {
        LastTwo {
            p,
            columns,
            offset: colour.board_row(1, 0),
            batches: added.chunks(PAIRS).map(|added| Batch::new(p, added)).collect(),
            planes: Zeroable::zeroed(),
            second: Zeroable::zeroed(),
        }
    }

    /// Adds to `counts`, by batch and label, for the first `words` of each of these trays. No tray
    /// adds more to a count than the nodes that it has room for.
    pub fn count(
        &mut self,
        slabs: &[Slab],
        free: &[Free],
        trays: &[Tray],
        words: usize,
        counts: &mut [Counts],
    ) {
        const { assert!(tray_words::<P>() * P::SLABS <= MOST_SLABS) };
        match words {
            1 => self.count_trays::<1>(slabs, free, trays, counts),
            2 => self.count_trays::<2>(slabs, free, trays, counts),
            3 => self.count_trays::<3>(slabs, free, trays, counts),
            4 => self.count_trays::<4>(slabs, free, trays, counts),
            // Back ends with wide words need no code for many of them.
            _ if tray_words::<P>() == 4 => unreachable!("a tray has no more words"),
            5 => self.count_trays::<5>(slabs, free, trays, counts),
            6 => self.count_trays::<6>(slabs, free, trays, counts),
            7 => self.count_trays::<7>(slabs, free, trays, counts),
            _ => self.count_trays::<MOST_WORDS>(slabs, free, trays, counts),
        }
    }

    #[inline(always)]
    fn count_trays<const W: usize>(
        &mut self,
        slabs: &[Slab],
        free: &[Free],
        trays: &[Tray],
        counts: &mut [Counts],
    ) {
        let LastTwo { p, columns, offset, ref batches, ref mut planes, ref mut second } = *self;
        p.enable(
            #[inline(always)]
            || {
                let (each, cells) = (W * P::SLABS, columns.cells());
                for group in trays.chunks(GROUP) {
                    let slab = |i: usize| {
                        &slabs[group[(i / each).min(group.len() - 1)].first_slab::<P>() + i % each]
                    };
                    let blocks = planes.as_chunks_mut().0.iter_mut();
                    for (i, block) in (0..group.len() * each).step_by(4).zip(blocks) {
                        *block = p.turn_over([slab(i), slab(i + 1), slab(i + 2), slab(i + 3)]);
                    }
                    for (index, batch) in batches.iter().enumerate() {
                        let counts = &mut counts[index * cells..][..cells];
                        for (tray, planes) in group.iter().zip(planes.chunks_exact(each)) {
                            let free = &free[usize::from(tray.bucket)];
                            let pairs = &columns.pairs[free.first_pair as usize..];
                            let offset = offset % 2;
                            Turns::<P, W> { p, planes, offset, batch, free, pairs, second, counts }
                                .take_all();
                        }
                    }
                }
            },
        );
    }
}

/// One tray of `W` words and one batch. Its bucket's free columns take turns, and each makes a
/// pair with every earlier one.
struct Turns<'a, P: Planes, const W: usize> {
    p: P,
    planes: &'a [Slab],
    offset: usize,
    batch: &'a Batch<P>,
    free: &'a Free,
    /// Those that are still to come.
    pairs: &'a [Pair],
    second: &'a mut [[P::Word; MOST_WORDS]; 16],
    counts: &'a mut [Counts],
}

impl<P: Planes, const W: usize> Turns<'_, P, W> {
    #[inline(always)]
    fn take_all(mut self) {
        for turn in 0..usize::from(self.free.turns.end).min(16) {
            self.take(turn);
        }
    }

    #[inline(always)]
    fn take(&mut self, turn: usize) {
        let (p, column) = (self.p, (self.free.order >> (4 * turn)) as usize % 16);
        let [first_rows, second_rows] = self.batch.pickers;
        let mut first = [P::Word::zeroed(); W];
        for (w, first) in first.iter_mut().enumerate() {
            let rows = p.spare(
                &self.planes[w * P::SLABS..],
                self.offset + 15 - column,
                self.offset + column,
            );
            *first = p.pick(rows, first_rows);
            self.second[turn][w] = p.pick(rows, second_rows);
        }
        if turn < usize::from(self.free.turns.start) {
            return;
        }
        let pairs;
        (pairs, self.pairs) = self.pairs.split_at(turn);
        for (pair, second) in pairs.iter().zip(&self.second[..turn]) {
            let mut sum = P::Word::zeroed();
            for (&first, &second) in first.iter().zip(second) {
                sum = p.count_common(sum, first, second);
            }
            let counts = &mut self.counts[usize::from(pair.label)];
            p.add(counts, sum, self.batch.gates[usize::from(pair.gap)]);
        }
    }
}
