//! Multiplies the cells of a tile's two colours, and gives each product to its unit.

use super::block::{Tile, Variant};
use super::cells::{BatchCells, Cells, products};
use super::lead::Matches;
use crate::simd::planes::PAIRS;
use crate::simd::{Backend, OnBackend};

/// Where the cells of one A or B lie. The two colours store them crosswise: the row set that picks
/// a fill in one colour picks a lane of a batch in the other.
#[derive(Clone, Copy)]
struct Seat {
    lane: usize,
    fill: usize,
}

/// Adds the terms of one X and one image of a tile to the count of each unit.
pub(super) struct Multiply<'a> {
    pub tile: Tile<'a>,
    pub variant: Variant,
    /// For each colour, by fill, then by label, then by batch.
    pub cells: [&'a [Cells]; 2],
    pub counts: &'a mut [u128],
}

impl OnBackend for Multiply<'_> {
    type Output = ();

    fn run<B: Backend>(mut self, backend: B) {
        let (a_batches, b_batches) = (self.seats(0), self.seats(1));
        for (a_batch, a_seats) in a_batches.iter().enumerate() {
            for (b_batch, b_seats) in b_batches.iter().enumerate() {
                let (even, odd) =
                    (self.cells_of(0, a_seats, b_batch), self.cells_of(1, b_seats, a_batch));
                let mut sums = [[0u128; PAIRS]; PAIRS];
                for Matches { weight, labels } in &self.tile.lead.matches[self.variant.x] {
                    let products = products(backend, &even, &odd, labels);
                    for (sum, &product) in
                        sums.as_flattened_mut().iter_mut().zip(products.as_flattened())
                    {
                        *sum += u128::from(product) * u128::from(*weight);
                    }
                }
                for &a in a_seats {
                    b_seats.iter().for_each(|&b| self.add_to_unit(a, b, sums[a.lane][b.lane]));
                }
            }
        }
    }
}

impl<'a> Multiply<'a> {
    /// The seats of the A (0) or the B (1) that were filled, by their batch.
    fn seats(&self, half: usize) -> Vec<Vec<Seat>> {
        let seat = |(lane, member): (usize, &usize)| {
            Some(Seat { lane, fill: self.tile.filled[half].iter().position(|own| own == member)? })
        };
        let batches = self.tile.families[1 - half].members.chunks(PAIRS);
        batches.map(|batch| batch.iter().enumerate().filter_map(seat).collect()).collect()
    }

    /// A colour's cells in one batch, for the fill of each seat. A lane without a seat gets those
    /// of the first fill, and its products are not used.
    fn cells_of(&self, parity: usize, seats: &[Seat], batch: usize) -> BatchCells<'a> {
        let labels = self.tile.lead.columns[parity].labels.len();
        let batches = self.tile.families[parity].batches();
        let of_fill = |fill: usize| &self.cells[parity][fill * batches * labels + batch..];
        let mut fills = [of_fill(0); PAIRS];
        seats.iter().for_each(|seat| fills[seat.lane] = of_fill(seat.fill));
        BatchCells { fills, batches }
    }

    /// `sum` has the terms of one A and one B, without the weight of their rows.
    fn add_to_unit(&mut self, a: Seat, b: Seat, sum: u128) {
        let Tile { rows, filled, .. } = self.tile;
        let listed = |half: usize, seat: Seat| {
            rows.halves[half][filled[half][seat.fill]].images[self.variant.image]
        };
        if let (Some(a), Some(b)) = (listed(0, a), listed(1, b)) {
            let unit = a.first_unit + b.first_unit;
            self.counts[unit] += sum * u128::from(a.rows.weight_with(b.rows));
        }
    }
}
