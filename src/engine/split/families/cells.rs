//! The sums of a fill: narrow counts while it runs, wide cells afterwards, and their products.
//!
//! Each width is here with the reason why it cannot overflow.

use super::buckets::tray_nodes;
use crate::simd::planes::{Counts, PAIRS, Planes};

/// One cell for each row set of a batch.
pub(super) type Cells = [u32; PAIRS];

/// Every cell is checked to be below this. Those of n = 32 reach about 50,000.
pub(super) const CELL_LIMIT: u32 = 1 << 29;

/// So many products of two cells fit 64 bits.
pub(super) const MOST_PRODUCTS: usize = 64;

/// Counts have 16 bits, and gain at most [`tray_nodes`] each time that a tray is counted. A Y of so
/// many `queens` is fed by one bucket for each two of its columns. So the counts are emptied when
/// any bucket has filled this many trays, which leaves room for one more at its end.
pub(super) fn times_full<P: Planes>(queens: usize) -> usize {
    usize::from(u16::MAX) / tray_nodes::<P>() / (queens * (queens - 1) / 2) - 1
}

/// Moves the counts into the cells. Both are by batch, and then by each of so many `labels`.
#[inline(always)]
pub(super) fn empty(counts: &mut [Counts], cells: &mut [Cells], labels: usize) {
    // The last label takes all that is not wanted, and may wrap.
    counts.chunks_exact_mut(labels).for_each(|batch| batch[labels - 1] = Counts::default());
    let mut all_bits = Cells::default();
    for (counts, cells) in counts.iter_mut().zip(cells) {
        let Counts([one, other]) = std::mem::take(counts);
        for pair in 0..PAIRS {
            cells[pair] += u32::from(one[pair]) + u32::from(other[pair]);
            all_bits[pair] |= cells[pair];
        }
    }
    assert!(all_bits.iter().all(|&bits| bits < CELL_LIMIT), "a cell is too large");
}

/// For each A and each B of two batches, the sum of the products of their cells at up to
/// [`MOST_PRODUCTS`] pairs of labels. `even` has a list for each A, with a lane for each B, and `odd`
/// has it the other way round.
pub(super) fn products<P: Planes>(
    p: P,
    even: &[&[Cells]; PAIRS],
    odd: &[&[Cells]; PAIRS],
    labels: &[[u16; 2]],
) -> [[u64; PAIRS]; PAIRS] {
    p.enable(
        #[inline(always)]
        || {
            let mut sums = [[0; PAIRS]; PAIRS];
            for &[in_even, in_odd] in labels {
                let mut by_b = [Cells::default(); PAIRS];
                for (cells, odd) in by_b.iter_mut().zip(odd) {
                    *cells = odd[usize::from(in_odd)];
                }
                let by_a = p.transpose(by_b);
                for ((sums, even), odd) in sums.iter_mut().zip(even).zip(by_a) {
                    let even = even[usize::from(in_even)];
                    for b in 0..PAIRS {
                        sums[b] += u64::from(even[b]) * u64::from(odd[b]);
                    }
                }
            }
            sums
        },
    )
}
