//! A *fill*: the cells of one family, for every wanted Y, with the X side's rows and columns fixed.
//!
//! It gives what [`plain::fill`] gives, but never holds all the nodes at once:
//!
//! ```text
//! for each part of the X side's placements:
//!     for each set of the central odd columns:                                      (a phase)
//!         for each way to fill the stem with queens in those and in outer columns:  (a node)
//!             file the node in the bucket of its odd columns
//!             if that fills the bucket's tray: count the last two queens on it
//!         count the last two queens on each tray that is left
//! ```
//!
//! A phase has only a few hundred buckets, so they stay in the core's own caches however large the
//! board is.

use super::buckets::{Buckets, Receiver, Tray};
use super::cells::{Cells, check_width};
use super::colour::Colour;
use super::columns::{Bucket, Columns};
use super::cover::Family;
use super::grow::Grower;
use super::last_two::LastTwo;
use super::layers::{Layers, List};
use super::plain;
use crate::engine::Halt;
use crate::simd::planes::{PAIRS, Planes};
use crate::simd::{Backend, OnBackend};
use crate::stop::Stop;

/// The placements of an X side are taken in parts of about this many.
const PART: usize = 1 << 15;

/// One thread's buffers.
#[derive(Default)]
pub(super) struct Buffers {
    x_side: Grower,
    layers: Layers,
    stem: Grower,
    buckets: Buckets,
}

/// The fills of one family, for several row sets of the X side. It gives the number of nodes that
/// their buckets had.
pub(super) struct Fills<'a> {
    pub colour: Colour,
    pub columns: &'a Columns,
    /// The rows of each fill, or `None` for one whose cells are not needed.
    pub x_rows: &'a [Option<u32>],
    pub x_columns: u32,
    pub family: &'a Family,
    /// The result: by fill, then by label, then by batch.
    pub cells: &'a mut [Cells],
    pub buffers: &'a mut Buffers,
    pub stop: &'a Stop,
}

impl OnBackend for Fills<'_> {
    type Output = Result<u64, Halt>;

    fn run<B: Backend>(mut self, backend: B) -> Result<u64, Halt> {
        let mut last_two =
            LastTwo::new(backend, self.colour.y_side, self.columns, &self.family.added);
        let (batches, labels) = (self.family.batches(), self.columns.labels.len());
        let (all_cells, mut all_nodes) = (std::mem::take(&mut self.cells), 0);
        for (x_rows, cells) in self.x_rows.iter().zip(all_cells.chunks_exact_mut(labels * batches))
        {
            let Some(x_rows) = *x_rows else { continue };
            cells.fill(Cells::default());
            let nodes = match self.family.stem {
                0 => self.fill_plainly(x_rows, cells),
                _ => self.fill(backend, x_rows, &mut last_two, cells)?,
            };
            #[cfg(test)]
            crate::planted::in_cell(&mut cells[0][0]);
            // The last label takes all that is not wanted, and may wrap.
            check_width(nodes, &cells[..(labels - 1) * batches]);
            all_nodes += nodes;
        }
        Ok(all_nodes)
    }
}

impl<'a> Fills<'a> {
    fn fill<B: Backend>(
        &mut self,
        backend: B,
        x_rows: u32,
        last_two: &mut LastTwo<'a, B>,
        cells: &mut [Cells],
    ) -> Result<u64, Halt> {
        let Fills { colour, columns, x_columns, family, stop, .. } = *self;
        let Buffers { x_side, layers, stem, buckets } = self.buffers;
        let outer_columns = colour.y_side.columns.all() ^ columns.central;

        let (mut nodes, mut empty_board) = (0, List::EMPTY_BOARD);
        x_side.start(colour, colour.x_side, x_rows, x_columns);
        while layers.take_roots(backend, x_side, &mut empty_board, PART) {
            for phase in &columns.phases {
                stop.check()?;
                // Later phases build on this one's layer, even if it has no bucket itself.
                let lists = layers.with_columns(backend, colour.y_side, family.stem, phase.taken);
                if phase.buckets.is_empty() {
                    continue;
                }
                let counting = &mut Counting { last_two, buckets: &phase.buckets, cells };
                buckets.start(&phase.buckets, columns.central);
                backend.enable(
                    #[inline(always)]
                    || {
                        for (rows_left, mut seeds) in lists {
                            stem.start(colour, colour.y_side, rows_left, outer_columns);
                            while let Some(more) =
                                stem.next(backend, &mut seeds, &mut buckets.entrance())
                            {
                                nodes += more as u64;
                                buckets.file(more, counting);
                            }
                        }
                        buckets.finish(&phase.buckets, 8 * B::SLABS, counting);
                    },
                );
            }
        }
        Ok(nodes)
    }

    /// For a colour that is too small to have a stem. Its few nodes count as one.
    fn fill_plainly(&self, x_rows: u32, cells: &mut [Cells]) -> u64 {
        let filled = plain::fill(self.colour, x_rows, self.x_columns, self.family);
        for (member, by_columns) in filled.into_iter().enumerate() {
            for (y, cell) in by_columns {
                let label = usize::from(self.columns.labels.of(y));
                cells[label * self.family.batches() + member / PAIRS][member % PAIRS] = cell;
            }
        }
        1
    }
}

/// Counts the last two queens on the trays of a phase.
struct Counting<'a, 'b, P: Planes> {
    last_two: &'a mut LastTwo<'b, P>,
    buckets: &'a [Bucket],
    cells: &'a mut [Cells],
}

impl<P: Planes> Receiver for Counting<'_, '_, P> {
    fn receive(&mut self, tray: Tray) {
        self.last_two.count(&self.buckets[tray.bucket], tray, self.cells);
    }
}
