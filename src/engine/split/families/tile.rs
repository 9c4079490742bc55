//! Fills the cells of both colours for two families, and multiplies them.
//!
//! With X fixed, the even colour has the rows A on its X side and B on its Y side. The odd colour
//! has not-B and not-A. So a *tile* is a family of B and a family of not-A. It fills the even colour
//! once for each of its A, and the odd colour once for each of its B. On a board of even size it
//! does so for two X and two [images](super::rows), of which a colour may need only one.

use bytemuck::{cast_slice, cast_slice_mut};

use super::block::{Tile, Variant};
use super::cells::Cells;
use super::fill::{Buffers, Fills};
use super::multiply::Multiply;
use super::rows::{Entry, image_of};
use crate::engine::{Halt, grow_to};
use crate::simd::slabs::Slab;
use crate::stop::Stop;

/// One thread's memory.
#[derive(Default)]
pub(super) struct Workspace {
    buffers: Buffers,
    /// For each colour and image, its cells: by fill, then by label, then by batch. They are kept
    /// in slabs, so that those of one label lie in as few lines of the cache as they can.
    cells: [[Vec<Slab>; 2]; 2],
}

/// A piece of the work on a tile, which a sample times by itself.
#[derive(Clone, Copy)]
pub(super) enum Done {
    Fills { parity: usize, nodes: u64 },
    Products,
}

impl Tile<'_> {
    /// Adds the tile's terms to the count of each unit, and tells `report` of each piece of work.
    pub fn count(
        self,
        counts: &mut [u128],
        space: &mut Workspace,
        stop: &Stop,
        mut report: impl FnMut(Done),
    ) -> Result<(), Halt> {
        let has_terms = |&image: &usize| {
            (0..2).all(|half| self.entries(half).any(|entry| entry.images[image].is_some()))
        };
        // For each colour and image, what the workspace's cells are for.
        let mut at_hand = [[None; 2]; 2];
        for x in 0..self.lead.xs.len() {
            for image in (0..2).filter(has_terms) {
                let wanted = Variant { x, image };
                let alike = [0, 1].map(|parity| self.first_with_same_cells(parity, wanted));
                for (parity, variant) in alike.into_iter().enumerate() {
                    if at_hand[parity][variant.image].replace(variant) != Some(variant) {
                        let nodes = self.fill(parity, variant, space, stop)?;
                        report(Done::Fills { parity, nodes });
                    }
                }
                let cells =
                    [0, 1].map(|parity| cast_slice(&space.cells[parity][alike[parity].image]));
                self.backend.run(Multiply { tile: self, variant: wanted, cells, counts });
                report(Done::Products);
            }
        }
        Ok(())
    }

    /// The tile's A (0) or its B (1).
    fn entries(&self, half: usize) -> impl Iterator<Item = &Entry> {
        self.families[1 - half].members.iter().map(move |&at| &self.rows.halves[half][at])
    }

    /// The colour that has the same cells in both images, since it leaves row 0 empty.
    fn lacks_row_0(&self) -> usize {
        self.entries(0).next().map_or(0, |a| a.set as usize & 1)
    }

    /// The variant for which a colour is filled, if this one is wanted.
    fn first_with_same_cells(&self, parity: usize, Variant { x, image }: Variant) -> Variant {
        Variant {
            x: if self.lead.lacks_column_0 == Some(parity) { 0 } else { x },
            image: if self.lacks_row_0() == parity { 0 } else { image },
        }
    }

    /// Makes all fills of one colour, and returns their nodes. It skips an entry that the block
    /// lacks in this image, since the products of its cells get no weight.
    fn fill(
        &self,
        parity: usize,
        Variant { x, image }: Variant,
        Workspace { buffers, cells }: &mut Workspace,
        stop: &Stop,
    ) -> Result<u64, Halt> {
        let (colour, columns) = (self.lead.colours[parity], &self.lead.columns[parity]);
        let family =
            &self.families[parity].moved(|rows| image_of(rows, 1 - parity, image, colour.n));
        let (cells, each) = (&mut cells[parity][image], family.batches() * columns.labels.len());
        grow_to(cells, (each * self.filled[parity].len()).div_ceil(2))?;
        let cells: &mut [Cells] = cast_slice_mut(cells);

        let x_side = colour.x_side;
        let rows_to_fill = |&at: &usize| {
            let entry = &self.rows.halves[parity][at];
            let is_needed = parity == self.lacks_row_0() || entry.images[image].is_some();
            is_needed.then(|| colour.own(image_of(entry.set, parity, image, colour.n), x_side.rows))
        };
        let x_rows = &Vec::from_iter(self.filled[parity].iter().map(rows_to_fill));
        let x_columns = colour.own(self.lead.xs[x].set, x_side.columns);
        self.backend.run(Fills { colour, columns, x_rows, x_columns, family, cells, buffers, stop })
    }
}
