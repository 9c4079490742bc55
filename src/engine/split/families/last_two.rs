//! Counts the ways to add the last two queens to some nodes, for a batch of row sets at once.

use bytemuck::Zeroable;

use super::colour::Colour;
use super::columns::{Columns, Free, index};
use crate::simd::planes::{Block, Counts, PAIRS, Planes};

/// The most nodes that are counted in one go. Their words stay in registers.
pub(super) const MOST_NODES: usize = 64;
const MOST_WORDS: usize = MOST_NODES / 8;

/// What the lanes of a batch need.
struct Batch<P: Planes> {
    /// For the first rows, and for the second.
    pickers: [P::Word; 2],
    /// By the difference of two columns, modulo 32: the row sets whose rows differ by another.
    gates: [P::Word; 32],
}

impl<P: Planes> Batch<P> {
    fn new(p: P, added: &[u32]) -> Self {
        let mut rows = [[0; 2]; PAIRS];
        for (rows, added) in rows.iter_mut().zip(added) {
            *rows = [added.trailing_zeros() as u8, added.ilog2() as u8];
        }
        let mut gates = [P::Word::zeroed(); 32];
        for gap in 1..16 {
            gates[gap] = p.gate(rows.map(|[low, high]| usize::from(high - low) != gap));
            gates[32 - gap] = gates[gap];
        }
        Batch { pickers: [p.picker(rows), p.picker(rows.map(|[low, high]| [high, low]))], gates }
    }
}

/// A free column that has had its turn.
#[derive(Clone, Copy)]
struct Earlier<W> {
    second: [W; MOST_WORDS],
    column: usize,
    /// Its part in an [`index`].
    bit: u16,
}

pub(super) struct LastTwo<'a, P: Planes> {
    planes: P,
    columns: &'a Columns,
    /// Through the first square of the Y side.
    diagonals: [usize; 2],
    batches: Vec<Batch<P>>,
    earlier: [Earlier<P::Word>; 16],
}

impl<'a, P: Planes> LastTwo<'a, P> {
    /// `added` has the two last rows of each row set.
    pub fn new(planes: P, colour: Colour, columns: &'a Columns, added: &[u32]) -> Self {
        LastTwo {
            planes,
            columns,
            diagonals: colour.diagonals(1, 0).map(|diagonal| diagonal as usize),
            batches: added.chunks(PAIRS).map(|added| Batch::new(planes, added)).collect(),
            earlier: [Earlier { second: [P::Word::zeroed(); MOST_WORDS], column: 0, bit: 0 }; 16],
        }
    }

    /// Adds to `counts`, by batch and label. The first `nodes` of `blocks` leave the columns `free`,
    /// and the rest of their last word has taken every diagonal. No count grows by more than
    /// [`MOST_NODES`].
    pub fn count(&mut self, blocks: &[Block; 2], nodes: usize, free: &Free, counts: &mut [Counts]) {
        if free.turns.is_empty() {
            return;
        }
        match nodes.div_ceil(P::NODES) {
            0 => {}
            1 => self.count_words::<1>(blocks, free, counts),
            2 => self.count_words::<2>(blocks, free, counts),
            3 => self.count_words::<3>(blocks, free, counts),
            4 => self.count_words::<4>(blocks, free, counts),
            5 => self.count_words::<5>(blocks, free, counts),
            6 => self.count_words::<6>(blocks, free, counts),
            7 => self.count_words::<7>(blocks, free, counts),
            _ => self.count_words::<MOST_WORDS>(blocks, free, counts),
        }
    }

    #[inline(always)]
    fn count_words<const W: usize>(
        &mut self,
        blocks: &[Block; 2],
        free: &Free,
        counts: &mut [Counts],
    ) {
        // Back ends with wide words need no code for many of them.
        assert!(W * P::NODES <= MOST_NODES);
        let p = self.planes;
        p.enable(
            #[inline(always)]
            || {
                let planes = match W * P::NODES > 32 {
                    true => [p.turn_over(&blocks[0]), p.turn_over(&blocks[1])],
                    false => [p.turn_over(&blocks[0]); 2],
                };
                let LastTwo { columns, diagonals, batches, earlier, .. } = self;
                let (in_block, labels) = (32 / P::NODES, &*columns.labels);
                let mut counts = counts;
                for batch in &*batches {
                    let own_counts =
                        counts.split_off_mut(..columns.cells()).expect("each batch has counts");
                    for turn in 0..usize::from(free.turns.end).min(16) {
                        let column = (free.order >> (4 * turn)) as usize % 16;
                        let falling = (31 - diagonals[0] - column).min(16);
                        let rising = (diagonals[1] + column).min(16);
                        let (own, mut first) = (&mut earlier[turn], [P::Word::zeroed(); W]);
                        (own.column, own.bit) = (column, 1 << column >> 1);
                        for w in 0..W {
                            let rows =
                                p.spare(&planes[w / in_block], w % in_block, falling, rising);
                            first[w] = p.pick(rows, batch.pickers[0]);
                            own.second[w] = p.pick(rows, batch.pickers[1]);
                        }
                        if turn < usize::from(free.turns.start) {
                            continue;
                        }
                        let left = index(free.set) ^ usize::from(own.bit);
                        for other in &earlier[..turn] {
                            let mut sum = P::Word::zeroed();
                            for (&first, &second) in first.iter().zip(&other.second) {
                                sum = p.count_common(sum, first, second);
                            }
                            let label = labels[(left ^ usize::from(other.bit)) % labels.len()];
                            let gate = batch.gates[column.wrapping_sub(other.column) % 32];
                            p.add(&mut own_counts[usize::from(label)], sum, gate);
                        }
                    }
                }
            },
        );
    }
}
