//! Fills the cells of both colours for two families, and multiplies them.
//!
//! With X fixed, the even colour has the rows A on its X side and B on its Y side. The odd colour
//! has not-B and not-A. So a *tile* is a family of B and a family of not-A. It fills the even colour
//! once for each of its A, and the odd colour once for each of its B. On a board of even size it
//! does so for two X and two [images](super::images), of which a colour may need only one.

use super::cells::{Cells, MOST_PRODUCTS, products};
use super::colour::Colour;
use super::columns::Columns;
use super::cover::Family;
use super::fill::{Buffers, Filler};
use super::images::{Entry, RowLists, image_of};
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
    /// For each colour and image: by the X side's row set, then by batch, then by label.
    pub cells: [[Vec<Cells>; 2]; 2],
}

/// Some Y of one weight, as the labels that the two colours have for them.
struct Matches {
    weight: u8,
    labels: Vec<[u16; 2]>,
}

/// The tiles of one unit.
pub(super) struct Tiles<'a, B> {
    unit: &'a Unit,
    pub rows: RowLists,
    fillers: [Filler<B>; 2],
    /// For each X.
    matches: Vec<Vec<Matches>>,
    /// The colour that has the same cells for both X, if there are two.
    shared: Option<usize>,
}

/// A tile, or a corner of one.
#[derive(Clone, Copy)]
pub(super) struct Tile<'a> {
    /// That of each colour.
    pub families: [&'a Family; 2],
    /// The A and the B that are filled, which are members of the other colour's family.
    pub rows: [&'a [usize]; 2],
}

/// A piece of the work on a tile.
#[derive(Clone, Copy)]
pub(super) enum Done {
    /// The fills of one colour, and their nodes.
    Fills { parity: usize, steps: u64 },
    /// A sum of terms.
    Products(u128),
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
            let y = colour.own_lines(y, width);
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
        Tiles { unit, rows: RowLists::new(unit), fillers, matches, shared }
    }

    /// For each colour, the families of the row sets on its Y side.
    pub fn families(&self) -> [Vec<Family>; 2] {
        self.rows.families(self.fillers.each_ref().map(|filler| filler.colour))
    }

    /// Goes through a tile's terms, and tells `report` of each piece of the work.
    pub fn count(
        &self,
        tile: Tile,
        space: &mut Workspace,
        stop: &Stop,
        mut report: impl FnMut(Done),
    ) -> Result<(), Halt> {
        let members = |half: usize| {
            tile.families[1 - half].members.iter().map(move |&at| &self.rows.halves[half][at])
        };
        let has_terms = |&image: &usize| {
            (0..2).all(|half| members(half).any(|entry| entry.images[image].is_some()))
        };
        // The colour that has the same cells in both images.
        let lacks_row_0 = members(0).next().map_or(0, |a| a.set as usize & 1);
        // For each colour and image, the X that its cells are for.
        let mut filled = [[None; 2]; 2];
        for x in 0..self.unit.xs.len() {
            for image in (0..2).filter(has_terms) {
                let own_images = [0, 1].map(|parity| if parity == lacks_row_0 { 0 } else { image });
                for (parity, own_image) in own_images.into_iter().enumerate() {
                    let own_x = if self.shared == Some(parity) { 0 } else { x };
                    if filled[parity][own_image].replace(own_x) != Some(own_x) {
                        let is_needed =
                            |entry: &Entry| parity == lacks_row_0 || entry.images[image].is_some();
                        let steps =
                            self.fill(tile, parity, [own_x, own_image], is_needed, space, stop)?;
                        report(Done::Fills { parity, steps });
                    }
                }
                let cells = [0, 1].map(|parity| &space.cells[parity][own_images[parity]][..]);
                report(Done::Products(self.multiply(tile, x, image, cells)));
            }
        }
        Ok(())
    }

    /// Fills one colour's cells for one X and one image of a tile. Returns the steps. The cells of
    /// an entry that is not needed stay as they are, and their products get no weight.
    fn fill(
        &self,
        tile: Tile,
        parity: usize,
        [x, image]: [usize; 2],
        is_needed: impl Fn(&Entry) -> bool,
        Workspace { buffers, cells }: &mut Workspace,
        stop: &Stop,
    ) -> Result<u64, Halt> {
        let (filler, rows) = (&self.fillers[parity], tile.rows[parity]);
        let colour = filler.colour;
        let family =
            &tile.families[parity].moved(|rows| image_of(rows, 1 - parity, image, colour.n));
        let (cells, each) = (&mut cells[parity][image], family.batches() * filler.columns.cells());
        grow_to(cells, each * rows.len())?;
        let fill = |(&at, cells): (&usize, _)| {
            let entry = &self.rows.halves[parity][at];
            if !is_needed(entry) {
                return Ok(0);
            }
            let rows = image_of(entry.set, parity, image, colour.n);
            let x_side = [
                colour.own_lines(rows, colour.rows(0)),
                colour.own_lines(self.unit.xs[x].set, colour.columns(0)),
            ];
            filler.fill(x_side, family, cells, buffers, stop)
        };
        rows.iter().zip(cells.chunks_exact_mut(each)).map(fill).sum()
    }

    /// The sum of the terms of one X and one image of a tile, from each colour's cells.
    pub fn multiply(
        &self,
        Tile { families, rows }: Tile,
        x: usize,
        image: usize,
        cells: [&[Cells]; 2],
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
            &cells[parity][(fill * lanes[1 - parity].len() + batch) * labels..][..labels]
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
                        let half = |half: usize, at: usize| {
                            self.rows.halves[half][rows[half][at]].images[image]
                        };
                        let weight =
                            half(0, a).zip(half(1, b)).map_or(0, |(a, b)| a.weight_with(b));
                        count += sums[a_lane][b_lane] * u128::from(weight);
                    }
                }
            }
        }
        count
    }
}
