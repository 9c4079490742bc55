//! Counts hits without looking at them, where they are many.
//!
//! ```text
//! for each strip of 32 query labels:
//!     for each label X:  counts[X] = sum over its queries of popcount(hits), byte by byte
//!     transpose counts, so that a slab holds one byte for all 32 labels
//!     for each byte:  cells[strip, the byte's label Y] += that slab
//! ```
//!
//! Bytes saturate. A strip in which one does is counted again hit by hit.

use bytemuck::cast;

use super::cells::{CARRY, Cells, STRIP};
use super::patterns::Block;
use super::placement::{LABEL_SHIFT, Placement, label};
use super::sparse;
use super::table::Table;
use crate::simd::slabs::{Slab, Slabs};

type Counts = [Slab; STRIP];

// A block has 64 bytes, each of up to 255, so it adds less to a cell than a carry takes away.
const _: () = assert!(64 * 255 < CARRY);

#[derive(Default)]
pub(super) struct Buffers([Counts; 2]);

pub(super) fn count_hits<B: Slabs, const PAIRS: usize, const WIDTH: usize>(
    table: Table<B, PAIRS, WIDTH>,
    blocks: &[Block; WIDTH],
    mut queries: &[Placement],
    cells: &mut Cells,
    Buffers(counts): &mut Buffers,
    fallback: &mut sparse::Kept,
) {
    while let Some(&first) = queries.first() {
        let strip = label(first) / STRIP;
        let (used, saturated) = count_strip(table, queries, strip, counts);
        if saturated {
            sparse::count_hits(table, blocks, &queries[..used], cells, fallback);
        } else {
            for (block, counts) in blocks.iter().zip(counts.iter_mut()) {
                if fold(table.backend, counts, block, cells.strip_mut(strip)) {
                    cells.carry_strip(strip);
                }
            }
        }
        queries = &queries[used..];
    }
}

/// Returns how many of the queries belong to the strip, and whether a byte saturated.
fn count_strip<B: Slabs, const PAIRS: usize, const WIDTH: usize>(
    table: Table<B, PAIRS, WIDTH>,
    queries: &[Placement],
    strip: usize,
    counts: &mut [Counts; 2],
) -> (usize, bool) {
    let b = table.backend;
    b.enable(
        #[inline(always)]
        move || {
            let mut rest = queries;
            let highest_exact = b.splat(cast([u8::MAX - 1; 8]));
            let mut peak = highest_exact;
            #[allow(clippy::needless_range_loop, reason = "it is the second index")]
            for x in 0..STRIP {
                let next_label = ((strip * STRIP + x + 1) as u64) << LABEL_SHIFT;
                let mut sums = [b.splat(0); WIDTH];
                if !B::NATIVE_POPCOUNT {
                    sums = count_by_fours(table, &mut rest, next_label);
                }
                while let [query, tail @ ..] = rest
                    && *query < next_label
                {
                    let hits = table.hits(*query);
                    for w in 0..WIDTH {
                        sums[w] = b.add_bytes(sums[w], b.popcount_bytes(hits[w]));
                    }
                    rest = tail;
                }
                for w in 0..WIDTH {
                    peak = b.max_bytes(peak, sums[w]);
                    counts[w][x] = b.store(sums[w]);
                }
            }
            (queries.len() - rest.len(), b.any(b.xor(peak, highest_exact)))
        },
    )
}

/// Takes the queries of a label four at a time through carry-save adders, which leave one slab to
/// count in place of four.
#[inline(always)]
fn count_by_fours<B: Slabs, const PAIRS: usize, const WIDTH: usize>(
    table: Table<B, PAIRS, WIDTH>,
    rest: &mut &[Placement],
    next_label: Placement,
) -> [B::V; WIDTH] {
    let b = table.backend;
    let [mut ones, mut twos, mut sums] = [[b.splat(0); WIDTH]; 3];
    if rest.get(7).is_none_or(|&eighth| eighth >= next_label) {
        return sums;
    }
    while let Some((four, tail)) = rest.split_first_chunk::<4>()
        && four[3] < next_label
    {
        let mut carries = [[b.splat(0); WIDTH]; 2];
        for half in 0..2 {
            let (first, second) = (table.hits(four[2 * half]), table.hits(four[2 * half + 1]));
            for w in 0..WIDTH {
                [ones[w], carries[half][w]] = b.add_bits(first[w], second[w], ones[w]);
            }
        }
        for w in 0..WIDTH {
            let fours;
            [twos[w], fours] = b.add_bits(carries[0][w], carries[1][w], twos[w]);
            sums[w] = b.add_bytes(sums[w], b.popcount_bytes(fours));
        }
        *rest = tail;
    }
    for w in 0..WIDTH {
        sums[w] = b.add_bytes(b.add_bytes(sums[w], sums[w]), b.popcount_bytes(twos[w]));
        sums[w] = b.add_bytes(b.add_bytes(sums[w], sums[w]), b.popcount_bytes(ones[w]));
    }
    sums
}

/// Adds each byte's counts to the cells of its label. Returns whether a cell needs a carry.
///
/// `counts` has a slab for each of 32 X, and the cells a slab for each Y. The transposition goes in
/// three steps: halves within quarters, then quarters between slabs, then each half into its bytes.
fn fold<B: Slabs>(
    b: B,
    counts: &mut Counts,
    block: &Block,
    (cells, step): (&mut [Slab], usize),
) -> bool {
    b.enable(
        #[inline(always)]
        move || {
            for eight in counts.as_chunks_mut::<8>().0 {
                b.transpose_halves(eight);
            }
            let mut seen = b.splat(0);
            for half in 0..8 {
                for quarter in 0..4 {
                    let from = |eight: usize| counts[8 * eight + half].quarter(quarter);
                    let both = b.load_quarters([from(0), from(1), from(2), from(3)]);
                    for (high, counts) in b.split_halves(both).into_iter().enumerate() {
                        let byte = 16 * quarter + 2 * half + high;
                        let slab = &mut cells[usize::from(block.labels[8 * byte]) * step];
                        let sum = b.add_halves(b.load(slab), counts);
                        *slab = b.store(sum);
                        seen = b.or(seen, sum);
                    }
                }
            }
            b.any(b.and(seen, b.splat(cast([CARRY; 4]))))
        },
    )
}
