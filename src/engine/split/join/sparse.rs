//! Counts hits one by one, where they are few.
//!
//! ```text
//! for each query:  keep its hits if there are any
//! now and then:    list the words of those hits that are not zero
//!                  take one bit from each word, and list the word again if it has more
//! ```
//!
//! Hits come at random, so no step branches on them: each writes its result in any case, and
//! moves on in its list only if the result counts.

use super::table::Table;
use crate::engine::split::cells::{CARRY, Cells, STRIP};
use crate::engine::split::list::{Placement, label};
use crate::engine::split::patterns::{Block, LANES};
use crate::simd::lines::{Backend, Line};

/// Queries between two looks at how many have hits.
const BATCH: usize = 32;
/// Room for queries with hits.
const SLOTS: usize = 2 * BATCH;
const WORDS: usize = SLOTS * 2 * 8;

// One round adds at most this much to a cell.
const _: () = assert!(WORDS < CARRY as usize);

pub(super) struct Buffers {
    hits: [Line; SLOTS * 2],
    owners: [Placement; SLOTS],
    /// The words that have hits left, each with the cell and lane at which it starts.
    words: [Line; WORDS / 8 + 1],
    origins: [Line; WORDS / 8 + 1],
}

impl Default for Buffers {
    fn default() -> Buffers {
        let line = Line::default();
        Buffers { hits: [line; _], owners: [0; _], words: [line; _], origins: [line; _] }
    }
}

pub(super) fn tally<B: Backend, const PAIRS: usize, const WIDTH: usize>(
    table: Table<B, PAIRS, WIDTH>,
    blocks: &[Block; WIDTH],
    mut queries: &[Placement],
    cells: &mut Cells,
    buffers: &mut Buffers,
) {
    while !queries.is_empty() {
        let found = find(table, &mut queries, buffers);
        if found > 0 {
            count(table.backend, blocks, found, cells, buffers);
        }
    }
}

/// Takes queries until the slots are at least half full, and returns how many are.
fn find<B: Backend, const PAIRS: usize, const WIDTH: usize>(
    table: Table<B, PAIRS, WIDTH>,
    queries: &mut &[Placement],
    buffers: &mut Buffers,
) -> usize {
    let b = table.backend;
    b.enable(
        #[inline(always)]
        move || {
            let mut found = 0;
            while found <= SLOTS - BATCH && !queries.is_empty() {
                let batch;
                (batch, *queries) = queries.split_at(BATCH.min(queries.len()));
                for &query in batch {
                    let hits = table.hits(query);
                    let mut either = b.splat(0);
                    for w in 0..WIDTH {
                        buffers.hits[found % SLOTS * WIDTH + w] = b.store(hits[w]);
                        either = b.or(either, hits[w]);
                    }
                    buffers.owners[found % SLOTS] = query;
                    found += usize::from(b.any(either));
                }
            }
            found
        },
    )
}

fn count<B: Backend, const WIDTH: usize>(
    b: B,
    blocks: &[Block; WIDTH],
    found: usize,
    cells: &mut Cells,
    buffers: &mut Buffers,
) {
    b.enable(
        #[inline(always)]
        move || {
            let Buffers { hits, owners, words, origins } = buffers;
            let words: &mut [u64] = bytemuck::cast_slice_mut(words);
            let origins: &mut [u64] = bytemuck::cast_slice_mut(origins);
            let mut len = 0;
            for (hits, &owner) in hits.as_chunks::<WIDTH>().0.iter().zip(&owners[..found]) {
                let cell = b.splat((cells.start_of(label(owner)) as u64) << 32);
                for w in 0..WIDTH {
                    let lanes = Line(std::array::from_fn(|i| (w * LANES + 64 * i) as u64));
                    let origin = b.store(b.or(cell, b.load(&lanes)));
                    let keep = b.nonzero_words(b.load(&hits[w]));
                    b.compress_words(
                        &hits[w],
                        keep,
                        words[len % WORDS..].first_chunk_mut().unwrap(),
                    );
                    b.compress_words(
                        &origin,
                        keep,
                        origins[len % WORDS..].first_chunk_mut().unwrap(),
                    );
                    len += keep.count_ones() as usize;
                }
            }
            while len > 0 {
                let all = cells.all_mut();
                let (mut kept, mut seen) = (0, 0);
                for i in 0..len.min(WORDS) {
                    let (word, origin) = (words[i], origins[i]);
                    let lane = (origin as usize | word.trailing_zeros() as usize) % (WIDTH * LANES);
                    let y = usize::from(blocks[lane / LANES].labels[lane % LANES]);
                    let cell = &mut all[(origin >> 32) as usize + y * STRIP];
                    *cell += 1;
                    seen |= *cell;
                    let rest = word & word.wrapping_sub(1);
                    (words[kept % WORDS], origins[kept % WORDS]) = (rest, origin);
                    kept += usize::from(rest != 0);
                }
                if seen >= CARRY {
                    cells.carry(label(owners[0]) / STRIP..label(owners[found - 1]) / STRIP + 1);
                }
                len = kept;
            }
        },
    )
}
