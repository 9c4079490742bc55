//! The last two rows of a stem's sets, which never become nodes.
//!
//! A queen goes on each open square of the stem's last row. The squares that then stay open in the
//! sets' own rows are complete placements, and are added to byte counters, all at once. There is
//! a block of counters for each set of taken columns, and a fold turns those into cells.

use std::array::from_fn;

use super::colour::Colour;
use super::nodes::{Moves, Nodes};
use super::tree::Tree;
use crate::bits::members;
use crate::engine::split::audit::sets::{Set, all, sets_of};
use crate::simd::fields::{Counters, Eight, Fields, Picker};

pub(super) struct Leaves<'a> {
    /// The place of each set of odd columns among those of its size.
    ranks: &'a [u16; 1 << 16],
    /// For each block, the columns that it has taken.
    taken: Vec<Set>,
    all_columns: Set,
    blocks: Vec<Counters>,
    /// For each Y, what the blocks have given to the cells of the stem's sets.
    sums: Vec<[u32; 8]>,
}

impl<'a> Leaves<'a> {
    /// For sets of `rows` rows, which must be one or more, on `width` columns.
    pub fn new(ranks: &'a [u16; 1 << 16], rows: usize, width: usize) -> Self {
        let taken = sets_of(rows - 1, width);
        Leaves {
            ranks,
            all_columns: all(width),
            blocks: vec![Counters::default(); taken.len()],
            sums: vec![[0; 8]; sets_of(rows, width).len()],
            taken,
        }
    }

    /// Adds to `cells`, which has a run of cells for each of up to eight `sets`, the placements that
    /// complete `parents` on `row` and on that set's last row.
    /// There must be fewer than 2^28 of those, so that no sum can wrap.
    #[inline(always)]
    pub fn add<F: Fields>(
        &mut self,
        fields: F,
        colour: &Colour,
        parents: &Nodes<1>,
        (row, sets): (u8, &[Tree]),
        moves: &mut Moves,
        cells: &mut [u32],
    ) {
        let picker = Picker::new(&Vec::from_iter(sets.iter().map(|set| set.row)));
        let spared: [Eight; 16] =
            from_fn(|column| fields.pick(&colour.spared(1, row)[column][1], &picker));
        let Leaves { ranks, all_columns, .. } = *self;
        let (blocks, sums) = (&mut self.blocks[..], &mut self.sums[..]);
        for batch in parents.batches() {
            for &one in moves.list(&batch, row) {
                let (parent, column) = one.parent_and_column();
                let taken = batch.taken[parent] | 1 << column;
                let block = &mut blocks[usize::from(ranks[usize::from(taken)])];
                let open = fields.pick(&batch.open[parent][0], &picker);
                if fields.tally(open, &spared[column], block) {
                    fold(block, taken, all_columns, ranks, sums);
                }
            }
        }
        for (block, &taken) in blocks.iter_mut().zip(&self.taken) {
            fold(block, taken, all_columns, ranks, sums);
        }
        let mut has_wrapped = false;
        for (field, cells) in cells.chunks_mut(sums.len()).enumerate() {
            for (cell, sums) in cells.iter_mut().zip(&*sums) {
                *cell = cell.wrapping_add(sums[field % 8]);
                has_wrapped |= *cell < sums[field % 8];
            }
        }
        assert!(!has_wrapped, "a cell of the audit has passed 32 bits");
        sums.fill([0; 8]);
    }
}

/// Empties the block of the columns `taken`.
#[inline(always)]
fn fold(block: &mut Counters, taken: Set, all: Set, ranks: &[u16; 1 << 16], sums: &mut [[u32; 8]]) {
    for column in members((taken ^ all).into()) {
        let counts = block.of_bit(column);
        let sums = &mut sums[usize::from(ranks[usize::from(taken | 1 << column)])];
        *sums = from_fn(|field| sums[field] + u32::from(counts[field]));
    }
    *block = Counters::default();
}
