//! The last two rows of a stem's sets, which never become nodes.
//!
//! A queen goes on each open square of the stem's last row. The squares that then stay open in the
//! sets' own rows are complete placements, and are added to byte counters, all at once. There is
//! a block of counters for each set of taken columns, and a fold turns those into cells.

use std::array::from_fn;

use super::Ranks;
use super::moves::{Moves, parent_and_column};
use super::nodes::Nodes;
use super::tree::Tree;
use crate::bits::members;
use crate::engine::split::audit::sets::{Set, all, sets_of};
use crate::simd::fields::{Counters, Fields, Picker, Sixteen};

/// The counters for up to `SETS` sets of one stem.
pub(super) struct Leaves<'a, const SETS: usize> {
    ranks: &'a Ranks,
    all_columns: Set,
    /// For each block, the columns that it has taken.
    taken: Vec<Set>,
    blocks: Vec<Counters<SETS>>,
    /// For each Y, what the blocks have given to the cells of the sets.
    sums: Vec<[u32; SETS]>,
    /// The sets whose placements are being counted.
    sets: &'a [Tree],
    /// The queens that their stem has had so far. Each adds at most 1 to a sum.
    queens: usize,
}

impl<'a, const SETS: usize> Leaves<'a, SETS> {
    /// For sets of `rows` rows on `width` columns.
    pub fn new(ranks: &'a Ranks, rows: usize, width: usize) -> Self {
        let taken = sets_of(rows.saturating_sub(1), width);
        let blocks = vec![Counters::ZERO; taken.len()];
        let sums = vec![[0; SETS]; sets_of(rows, width).len()];
        Leaves { ranks, all_columns: all(width), taken, blocks, sums, sets: &[], queens: 0 }
    }

    /// Counts the placements that complete `parents` on `row` and on the last row of each of
    /// `sets`. They reach `cells` when other sets come, or by [`empty_into`](Self::empty_into).
    #[inline(always)]
    pub fn add<F: Fields>(
        &mut self,
        fields: F,
        parents: &Nodes<1>,
        (row, spared): (u8, &[[Sixteen; 2]; 16]),
        sets: &'a [Tree],
        moves: &mut Moves,
        cells: &mut [u32],
    ) {
        if !std::ptr::eq(self.sets, sets) || self.queens + 16 * parents.len() > u32::MAX as usize {
            self.empty_into(cells);
            self.sets = sets;
        }
        // The stem's own row fills up, since its queen leaves nothing open there.
        let picker = Picker::new(from_fn(|at| sets.get(at).map_or(row, |set| set.row)));
        let Leaves { ranks, all_columns, .. } = *self;
        let (blocks, sums) = (&mut self.blocks[..], &mut self.sums[..]);
        for batch in parents.batches() {
            let moves = moves.list(fields, &batch, row);
            self.queens += moves.len();
            for &one in moves {
                let (parent, column) = parent_and_column(one);
                let taken = batch.taken[parent] | 1 << column;
                let block = &mut blocks[ranks.of(taken)];
                let open = fields.common(&batch.open[parent][0], &spared[column][1]);
                if fields.tally(open, &picker, block) {
                    fold(block, taken, all_columns, ranks, sums);
                }
            }
        }
    }

    /// Adds all that was counted to `cells`, which has a run for each path of the whole tree.
    #[inline(always)]
    pub fn empty_into(&mut self, cells: &mut [u32]) {
        if std::mem::take(&mut self.queens) == 0 {
            return;
        }
        for (block, &taken) in self.blocks.iter_mut().zip(&self.taken) {
            fold(block, taken, self.all_columns, self.ranks, &mut self.sums);
        }
        let mut has_wrapped = false;
        for (at, set) in self.sets.iter().enumerate().take(SETS) {
            for (cell, sums) in
                cells[set.paths.start * self.sums.len()..].iter_mut().zip(&self.sums)
            {
                *cell = cell.wrapping_add(sums[at]);
                has_wrapped |= *cell < sums[at];
            }
        }
        assert!(!has_wrapped, "a cell of the audit has passed 32 bits");
        self.sums.fill([0; SETS]);
    }
}

/// Empties the block of the columns `taken`.
#[inline(always)]
fn fold<const SETS: usize>(
    block: &mut Counters<SETS>,
    taken: Set,
    all_columns: Set,
    ranks: &Ranks,
    sums: &mut [[u32; SETS]],
) {
    for column in members((taken ^ all_columns).into()) {
        let (counts, sums) = (block.of_bit(column), &mut sums[ranks.of(taken | 1 << column)]);
        *sums = from_fn(|set| sums[set] + u32::from(counts[set]));
    }
    *block = Counters::ZERO;
}
