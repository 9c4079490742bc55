//! Counts hits one by one, where they are few.
//!
//! ```text
//! for each batch of queries:
//!     keep those that have a hit, without a branch, since hits come at random
//!     for each one kept, and each of its hits:  cells[its label, the slot's label] += 1
//! ```

use super::cells::Cells;
use super::patterns::Block;
use super::placement::{Placement, label};
use super::table::Table;
use crate::bits::members;
use crate::simd::slabs::{Slab, Slabs};

const BATCH: usize = 256;

pub(super) struct Kept([Placement; BATCH]);

impl Default for Kept {
    fn default() -> Kept {
        Kept([0; BATCH])
    }
}

pub(super) fn count_hits<B: Slabs, const PAIRS: usize, const WIDTH: usize>(
    table: Table<B, PAIRS, WIDTH>,
    blocks: &[Block; WIDTH],
    queries: &[Placement],
    cells: &mut Cells,
    Kept(kept): &mut Kept,
) {
    for batch in queries.chunks(BATCH) {
        let len = keep_with_hits(table, batch, kept);
        if len > 0 {
            count(table, blocks, &kept[..len], cells);
        }
    }
}

fn keep_with_hits<B: Slabs, const PAIRS: usize, const WIDTH: usize>(
    table: Table<B, PAIRS, WIDTH>,
    batch: &[Placement],
    kept: &mut [Placement; BATCH],
) -> usize {
    let b = table.backend;
    b.enable(
        #[inline(always)]
        move || {
            let mut len = 0;
            for &query in batch {
                let hits = table.hits(query);
                kept[len % BATCH] = query;
                len += usize::from(b.any(b.or(hits[0], hits[WIDTH - 1])));
            }
            len
        },
    )
}

fn count<B: Slabs, const PAIRS: usize, const WIDTH: usize>(
    table: Table<B, PAIRS, WIDTH>,
    blocks: &[Block; WIDTH],
    queries: &[Placement],
    cells: &mut Cells,
) {
    let b = table.backend;
    b.enable(
        #[inline(always)]
        move || {
            for &query in queries {
                let hits = table.hits(query);
                let (mut slabs, mut words) = ([Slab::default(); WIDTH], 0);
                for w in 0..WIDTH {
                    slabs[w] = b.store(hits[w]);
                    words |= u32::from(b.nonzero_words(hits[w])) << (8 * w);
                }
                for word in members(words) {
                    let (w, word) = (word / 8 % WIDTH, word % 8);
                    let mut slots = slabs[w].0[word];
                    while slots != 0 {
                        let y = blocks[w].labels[64 * word + slots.trailing_zeros() as usize];
                        cells.increment(y.into(), label(query));
                        slots &= slots - 1;
                    }
                }
            }
        },
    )
}
