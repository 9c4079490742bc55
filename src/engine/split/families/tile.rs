//! Fills the cells of both colours for two families, and multiplies them.
//!
//! With X fixed, the even colour has the rows A on its X side and B on its Y side. The odd colour
//! has not-B and not-A. So a *tile* is a family of B and a family of not-A. It fills the even colour
//! once for each of its A, and the odd colour once for each of its B.

use super::cells::{Cells, MOST_PRODUCTS, products};
use super::colour::Colour;
use super::columns::Columns;
use super::cover::{Family, cover};
use super::fill::{Buffers, Filler};
use crate::bits::low_bits;
use crate::engine::split::plan::sets::reverse;
use crate::engine::split::plan::split_2::{Unit, twin};
use crate::engine::{Halt, grow_to};
use crate::simd::Backend;
use crate::simd::planes::PAIRS;
use crate::stop::Stop;

/// One thread's memory.
#[derive(Default)]
pub(super) struct Workspace {
    buffers: Buffers,
    /// For each colour: by the X side's row set, then by batch, then by label.
    pub cells: [Vec<Cells>; 2],
}

/// Some Y of one weight, as the labels that the two colours have for them.
struct Matches {
    weight: u8,
    labels: Vec<[u16; 2]>,
}

/// The tiles of one unit.
pub(super) struct Tiles<'a, B> {
    unit: &'a Unit,
    fillers: [Filler<B>; 2],
    /// For each X.
    matches: Vec<Vec<Matches>>,
    /// The colour that has the same cells for both X, if there are two.
    shared: Option<usize>,
    /// The nodes counted so far.
    pub steps: u64,
}

/// The lines that a colour has of `width`, given those of the even colour.
fn own_lines(colour: Colour, set: u32, width: usize) -> u32 {
    if colour.parity == 0 { set } else { set ^ low_bits(width) }
}

/// For each colour, the families of the row sets on its Y side.
pub(super) fn families(unit: &Unit) -> [Vec<Family>; 2] {
    [0, 1].map(|parity| {
        let colour = Colour::new(unit.sizes, parity);
        let sets =
            unit.rows[1 - parity].iter().map(|rows| own_lines(colour, rows.set, colour.rows(1)));
        cover(colour, &sets.collect::<Vec<_>>(), unit.rows[parity].len())
    })
}

impl<'a, B: Backend> Tiles<'a, B> {
    pub fn new(backend: B, unit: &'a Unit) -> Self {
        let colours = [0, 1].map(|parity| Colour::new(unit.sizes, parity));
        let width = colours[0].columns(1);
        // The colour that leaves the first column empty can be mirrored within the others. That
        // turns X into its twin, and reverses Y.
        let shared = unit.xs.get(1).map(|second| {
            assert!(unit.xs.len() == 2 && second.set == twin(unit.xs[0].set, width));
            second.set as usize & 1
        });
        let own_y = |colour: Colour, x: usize, y: u32| {
            let y = own_lines(colour, y, width);
            if x == 1 && shared == Some(colour.parity) { reverse(y, width) } else { y }
        };
        let fillers = colours.map(|colour| {
            let wanted = |x| unit.ys.iter().map(move |y| own_y(colour, x, y.set));
            Filler {
                backend,
                colour,
                columns: Columns::new(colour, (0..unit.xs.len()).flat_map(wanted)),
            }
        });
        let matches = |x: usize| {
            let label = |of: &Filler<B>, y| of.columns.label(own_y(of.colour, x, y));
            let mut ys = unit.ys.clone();
            ys.sort_by_key(|y| y.weight);
            let few =
                ys.chunk_by(|a, b| a.weight == b.weight).flat_map(|ys| ys.chunks(MOST_PRODUCTS));
            few.map(|ys| Matches {
                weight: ys[0].weight * unit.xs[x].weight,
                labels: ys.iter().map(|y| fillers.each_ref().map(|of| label(of, y.set))).collect(),
            })
            .collect()
        };
        let matches = (0..unit.xs.len()).map(matches).collect();
        Tiles { unit, fillers, matches, shared, steps: 0 }
    }

    /// The sum of a tile's terms. `families` has that of each colour.
    pub fn count(
        &mut self,
        families: [&Family; 2],
        space: &mut Workspace,
        stop: &Stop,
    ) -> Result<u128, Halt> {
        let rows = [&families[1].members[..], &families[0].members[..]];
        let mut count = 0;
        for x in 0..self.unit.xs.len() {
            for parity in [0, 1] {
                self.fill(parity, x, families[parity], rows[parity], space, stop)?;
            }
            count += self.multiply(x, families, rows, space);
        }
        Ok(count)
    }

    /// Fills one colour's cells for a family and each of `rows`, which are positions in the unit's
    /// list for its X side. The second X must follow the first.
    pub fn fill(
        &mut self,
        parity: usize,
        x: usize,
        family: &Family,
        rows: &[usize],
        Workspace { buffers, cells }: &mut Workspace,
        stop: &Stop,
    ) -> Result<(), Halt> {
        if x == 1 && self.shared == Some(parity) {
            return Ok(());
        }
        let filler = &self.fillers[parity];
        let (colour, each) = (filler.colour, family.batches() * filler.columns.cells());
        let cells = &mut cells[parity];
        grow_to(cells, each * rows.len())?;
        for (&row_half, cells) in rows.iter().zip(cells.chunks_exact_mut(each)) {
            let x_side = [
                own_lines(colour, self.unit.rows[parity][row_half].set, colour.rows(0)),
                own_lines(colour, self.unit.xs[x].set, colour.columns(0)),
            ];
            self.steps += filler.fill(x_side, family, cells, buffers, stop)?;
        }
        Ok(())
    }

    /// The sum of the terms of one X, and of each A in `rows[0]` with each B in `rows[1]`, from
    /// the cells that [`fill`](Self::fill) left for those rows.
    pub fn multiply(
        &self,
        x: usize,
        families: [&Family; 2],
        rows: [&[usize]; 2],
        space: &Workspace,
    ) -> u128 {
        // For A and for B, by batch of the other colour's family: its lane there, and its fill.
        let lanes = [0, 1].map(|half| {
            let filled = |(lane, &member): (usize, &usize)| {
                Some((lane, rows[half].iter().position(|&own| own == member)?))
            };
            let of_batch = |batch: &[usize]| batch.iter().enumerate().filter_map(filled).collect();
            families[1 - half].members.chunks(PAIRS).map(of_batch).collect::<Vec<Vec<_>>>()
        });
        let cells = |parity: usize, fill: usize, batch: usize| {
            let labels = self.fillers[parity].columns.cells();
            &space.cells[parity][(fill * lanes[1 - parity].len() + batch) * labels..][..labels]
        };

        let (mut count, backend) = (0, self.fillers[0].backend);
        for (a_batch, a_lanes) in lanes[0].iter().enumerate() {
            for (b_batch, b_lanes) in lanes[1].iter().enumerate() {
                // Lanes that have no fill get some other cells, and their products are not used.
                let (mut even, mut odd) =
                    ([cells(0, 0, b_batch); PAIRS], [cells(1, 0, a_batch); PAIRS]);
                a_lanes.iter().for_each(|&(lane, a)| even[lane] = cells(0, a, b_batch));
                b_lanes.iter().for_each(|&(lane, b)| odd[lane] = cells(1, b, a_batch));
                let mut sums = [[0u128; PAIRS]; PAIRS];
                for ys in &self.matches[x] {
                    let products = products(backend, &even, &odd, &ys.labels);
                    for (sum, product) in
                        sums.as_flattened_mut().iter_mut().zip(products.as_flattened())
                    {
                        *sum += u128::from(*product) * u128::from(ys.weight);
                    }
                }
                for &(a_lane, a) in a_lanes {
                    for &(b_lane, b) in b_lanes {
                        let [a, b] = [self.unit.rows[0][rows[0][a]], self.unit.rows[1][rows[1][b]]];
                        count += sums[a_lane][b_lane] * u128::from(a.weight_with(b));
                    }
                }
            }
        }
        count
    }
}
