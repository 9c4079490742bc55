//! Cells and their products. Each width is here with the reason why it cannot overflow.

use crate::simd::planes::{PAIRS, Planes};
use crate::simd::prefetch;

/// One cell for each row set of a batch.
pub(super) type Cells = [u32; PAIRS];

/// Every cell is checked to be below this. Those of n = 32 reach about 50,000.
pub(super) const CELL_LIMIT: u32 = 1 << 29;

/// So many products of two cells fit 64 bits.
pub(super) const MOST_PRODUCTS: usize = 64;

/// A tile's cells are more than the caches hold, so they are fetched so many labels early.
const AHEAD: usize = 6;

/// Panics unless every cell of a fill with so many nodes is below [`CELL_LIMIT`].
pub(super) fn check_width(nodes: u64, wanted: &[Cells]) {
    // A node adds at most two to a cell, so none has wrapped.
    assert!(nodes < 1 << 31, "a fill has too many nodes");
    if 2 * nodes >= CELL_LIMIT.into() {
        assert!(wanted.iter().flatten().all(|&cell| cell < CELL_LIMIT), "a cell is too large");
    }
}

/// One colour's cells in one batch, from the fill of each lane of a batch of the other colour.
pub(super) struct BatchCells<'a> {
    /// Each begins with that batch's cell of the first label.
    pub fills: [&'a [Cells]; PAIRS],
    pub batches: usize,
}

impl BatchCells<'_> {
    #[inline(always)]
    fn prefetch(&self, label: u16) {
        for cells in self.fills {
            prefetch(cells, usize::from(label) * self.batches);
        }
    }
}

/// For each A and each B of two batches, the sum of the products of their cells at up to
/// [`MOST_PRODUCTS`] pairs of labels. `even` has a fill for each A, with a lane for each B, and `odd`
/// has it the other way round.
pub(super) fn products<P: Planes>(
    p: P,
    even: &BatchCells,
    odd: &BatchCells,
    labels: &[[u16; 2]],
) -> [[u64; PAIRS]; PAIRS] {
    p.enable(
        #[inline(always)]
        || {
            let mut sums = [[0; PAIRS]; PAIRS];
            for (at, &[in_even, in_odd]) in labels.iter().enumerate() {
                if let Some(&[in_even, in_odd]) = labels.get(at + AHEAD) {
                    even.prefetch(in_even);
                    odd.prefetch(in_odd);
                }
                let (in_even, in_odd) =
                    (usize::from(in_even) * even.batches, usize::from(in_odd) * odd.batches);
                let mut by_b = [Cells::default(); PAIRS];
                for (cells, odd) in by_b.iter_mut().zip(odd.fills) {
                    *cells = odd[in_odd];
                }
                let by_a = p.transpose(by_b);
                for ((sums, even), odd) in sums.iter_mut().zip(even.fills).zip(by_a) {
                    let even = even[in_even];
                    for b in 0..PAIRS {
                        sums[b] += u64::from(even[b]) * u64::from(odd[b]);
                    }
                }
            }
            sums
        },
    )
}
