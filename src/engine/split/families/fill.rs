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

/// Gives the number of nodes that its buckets had.
pub(super) struct Fill<'a> {
    pub colour: Colour,
    pub columns: &'a Columns,
    pub x_rows: u32,
    pub x_columns: u32,
    pub family: &'a Family,
    /// The result, by label and batch.
    pub cells: &'a mut [Cells],
    pub buffers: &'a mut Buffers,
    pub stop: &'a Stop,
}

impl OnBackend for Fill<'_> {
    type Output = Result<u64, Halt>;

    fn run<B: Backend>(mut self, backend: B) -> Result<u64, Halt> {
        self.cells.fill(Cells::default());
        if self.family.stem == 0 {
            self.fill_plainly();
            // Its few nodes count as one step.
            return Ok(1);
        }
        let Fill { colour, columns, x_rows, x_columns, family, cells, buffers, stop } = self;
        let Buffers { x_side, layers, stem, buckets } = buffers;
        let last_two = LastTwo::new(backend, colour.y_side, columns, &family.added);
        let mut counting = Counting { last_two, buckets: &[], cells };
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
                counting.buckets = &phase.buckets;
                buckets.start(&phase.buckets, columns.central);
                backend.enable(
                    #[inline(always)]
                    || {
                        for (rows_left, mut seeds) in lists {
                            stem.start(colour, colour.y_side, rows_left, outer_columns);
                            while let Some(pile) = stem.next(backend, &mut seeds) {
                                nodes += pile.len as u64;
                                buckets.file(backend, pile, &mut counting);
                            }
                        }
                        buckets.finish(&phase.buckets, &mut counting);
                    },
                );
            }
        }
        // The last label takes all that is not wanted, and may wrap.
        check_width(nodes, &counting.cells[..(columns.labels.len() - 1) * family.batches()]);
        Ok(nodes)
    }
}

impl Fill<'_> {
    fn fill_plainly(&mut self) {
        let labels = &self.columns.labels;
        let filled = plain::fill(self.colour, self.x_rows, self.x_columns, self.family);
        for (member, cells) in filled.into_iter().enumerate() {
            for (y, cell) in cells {
                let at = usize::from(labels.of(y)) * self.family.batches() + member / PAIRS;
                self.cells[at][member % PAIRS] = cell;
            }
        }
    }
}

/// Counts the last two queens on the trays of a phase.
struct Counting<'a, P: Planes> {
    last_two: LastTwo<'a, P>,
    buckets: &'a [Bucket],
    cells: &'a mut [Cells],
}

impl<P: Planes> Receiver for Counting<'_, P> {
    fn receive(&mut self, tray: Tray) {
        self.last_two.count(&self.buckets[tray.bucket], tray, self.cells);
    }
}
