//! Drops the queries that a group's shared queens attack, one queen at a time.

use bytemuck::{cast_slice, cast_slice_mut};

use super::diagonals::Diagonals;
use super::patterns::Group;
use super::placement::{MAX_QUEENS, Placement};
use crate::simd::slabs::{Slab, Slabs};

const WORDS: usize = 8;

/// The queries that are left at each depth on the way to the current group.
#[derive(Default)]
pub(super) struct Sieve([Layer; MAX_QUEENS + 1]);

#[derive(Default)]
struct Layer {
    queries: Vec<Slab>,
    /// The diagonals of each query, filled only if the group is divided further. Words of all ones
    /// pad the last slab, and so are dropped by any queen.
    diagonals: Vec<Slab>,
    len: usize,
}

impl Layer {
    fn make_room(&mut self, len: usize) {
        let slabs = len / WORDS + 2;
        for buffer in [&mut self.queries, &mut self.diagonals] {
            if buffer.len() < slabs {
                buffer.reserve_exact(slabs - buffer.len());
                buffer.resize(slabs, Slab::default());
            }
        }
    }

    fn end_at(&mut self, len: usize) {
        self.len = len;
        cast_slice_mut(&mut self.diagonals)[len..][..WORDS].fill(u64::MAX);
    }
}

impl Sieve {
    /// Each layer is as long as its parent's survivors, of which there are at most about half.
    pub const BYTES_PER_QUERY: u64 = 3 * 16;

    /// `diagonals` are needed only if the patterns are divided into groups.
    pub fn start(&mut self, queries: &[Placement], diagonals: Option<&Diagonals>) {
        let all = &mut self.0[0];
        all.make_room(queries.len());
        cast_slice_mut(&mut all.queries)[..queries.len()].copy_from_slice(queries);
        if let Some(diagonals) = diagonals {
            diagonals.of_each(queries, cast_slice_mut(&mut all.diagonals));
        }
        all.end_at(queries.len());
    }

    /// Sieves the queries of the group's parent, and returns how many are left.
    pub fn enter<B: Slabs>(&mut self, backend: B, group: &Group) -> usize {
        if let [.., parent, layer] = &mut self.0[..=group.depth] {
            layer.make_room(parent.len);
            let len = if group.blocks.is_empty() {
                sieve::<B, true>(backend, parent, group.shared, layer)
            } else {
                sieve::<B, false>(backend, parent, group.shared, layer)
            };
            layer.end_at(len);
        }
        self.0[group.depth].len
    }

    pub fn left(&self, depth: usize) -> &[Placement] {
        &cast_slice(&self.0[depth].queries)[..self.0[depth].len]
    }
}

fn sieve<B: Slabs, const WITH_DIAGONALS: bool>(
    backend: B,
    from: &Layer,
    taken: u64,
    to: &mut Layer,
) -> usize {
    backend.enable(
        #[inline(always)]
        move || {
            let slabs = from.len.div_ceil(WORDS);
            let queries: &mut [u64] = cast_slice_mut(&mut to.queries);
            let diagonals: &mut [u64] = &mut cast_slice_mut(&mut to.diagonals)[..queries.len()];
            let last_start = queries.len().checked_sub(WORDS).expect("room was made");
            let mut len = 0;
            for (query, used) in from.queries[..slabs].iter().zip(&from.diagonals[..slabs]) {
                assert!(len <= last_start);
                // Both calls below make the same test. With local copies, the compiler can see
                // that the first call changes neither, and makes it only once.
                let (query, used) = (&{ *query }, &{ *used });
                if WITH_DIAGONALS {
                    backend.keep_words(used, used, taken, slab_at(diagonals, len));
                }
                len += backend.keep_words(query, used, taken, slab_at(queries, len));
            }
            len
        },
    )
}

#[inline(always)]
fn slab_at(words: &mut [u64], start: usize) -> &mut [u64; WORDS] {
    words[start..].first_chunk_mut().expect("room was made")
}
