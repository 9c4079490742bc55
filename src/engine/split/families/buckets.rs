//! Files nodes by the odd columns that they leave free.
//!
//! Each bucket of a phase has a *tray*, in which its nodes wait until they are enough to count.

use bytemuck::{Zeroable, cast_slice_mut, zeroed_box};

use super::columns::{Bucket, MOST_BUCKETS};
use super::grow::{Finished, SWEEP};
use crate::bits::low_bits;
use crate::simd::lanes::{Lanes, MAX_WIDTH};
use crate::simd::prefetch;
use crate::simd::slabs::Slab;

/// The nodes in a full tray.
const FULL: usize = 384;

/// So many nodes are filed between two looks for full trays.
const GROUP: usize = 8;

/// The slabs of eight nodes in a tray. Those beyond a full one's take the rest of a group, or the
/// dead nodes. An odd number keeps the trays from all competing for the same lines of a cache.
const TRAY: usize = FULL / 8 + 5;

/// At the end of a phase, trays of fewer words than this are counted by size.
const FEW_WORDS: usize = 5;

/// The slabs before the first tray. A cursor points at the latest node, so that of an empty tray
/// points before it.
const MARGIN: usize = 1;

/// Room for the nodes of all trays.
const NODES: usize = 1 << 19;
const _: () = assert!((MARGIN + MOST_BUCKETS * TRAY + 8) * 8 <= NODES && FULL.is_multiple_of(32));

/// A node that has taken every diagonal, and so counts for nothing.
const DEAD: u64 = u64::MAX;

fn first_slab(tray: usize) -> usize {
    MARGIN + tray * TRAY
}

/// A bucket's state in one word, so that one addition moves it on. The low bits say where its
/// latest node lies. The high bits count its nodes, from a start that sets the top bit when the tray
/// is full.
#[derive(Clone, Copy, Zeroable)]
struct Cursor(u32);

impl Cursor {
    const IS_FULL: u32 = 1 << 31;

    fn new(tray: usize, nodes: usize) -> Cursor {
        let empty = Self::IS_FULL as usize - FULL * NODES + first_slab(tray) * 8 - 1;
        Cursor((empty + nodes * (NODES + 1)) as u32)
    }

    fn advanced(self) -> Cursor {
        Cursor(self.0 + (NODES + 1) as u32)
    }

    fn position(self) -> usize {
        self.0 as usize % NODES
    }

    fn tray(self) -> usize {
        (self.position() + 1 - self.nodes() - MARGIN * 8) / (TRAY * 8)
    }

    fn nodes(self) -> usize {
        (self.0 - Cursor::new(0, 0).0) as usize / NODES
    }
}

/// Turns a set of outer columns into the index of its cursor, by closing the gap that the central
/// columns leave. With the gap, all cursors would compete for a few lines of the first cache.
#[derive(Clone, Copy, Default)]
struct Index {
    below_gap: u32,
    gap: u32,
}

impl Index {
    /// All sets of a phase have one size, so the lowest column tells nothing, and is left out.
    #[inline(always)]
    fn of(self, free: u32) -> usize {
        ((free & self.below_gap | free >> self.gap & !self.below_gap) >> 1) as usize
    }

    #[inline(always)]
    fn of_each<L: Lanes>(self, l: L, free: L::Vector) -> L::Vector {
        let below = l.splat(self.below_gap);
        let above = l.without(l.shift_right(free, l.splat(self.gap % 32)), below);
        l.shift_down(l.or(l.and(free, below), above))
    }
}

/// The nodes of one sweep, on their way into the trays.
#[derive(Zeroable)]
#[repr(C, align(64))]
struct Arrivals {
    nodes: [u64; SWEEP + MAX_WIDTH],
    /// Of each node's cursor.
    indices: [u32; SWEEP + MAX_WIDTH],
}

/// Where a grower puts them.
pub(super) struct Entrance<'a> {
    arrivals: &'a mut Arrivals,
    index: Index,
}

impl Finished for Entrance<'_> {
    #[inline(always)]
    fn put<L: Lanes>(&mut self, l: L, at: usize, [falling, rising, free]: [L::Vector; 3]) {
        // The remainder changes no position. It spares the hot loop its bounds checks.
        let (at, [low, high]) = (at % SWEEP, l.zip(falling, rising));
        let halves: &mut [u32] = cast_slice_mut(&mut self.arrivals.nodes);
        l.store(low, &mut halves[2 * at..]);
        l.store(high, &mut halves[2 * at + L::WIDTH..]);
        l.store(self.index.of_each(l, free), &mut self.arrivals.indices[at..]);
    }
}

/// Some nodes of one bucket, which are ready to be counted.
pub(super) struct Tray<'a> {
    /// Its position in the phase.
    pub bucket: usize,
    /// The nodes come first. Dead ones fill up their last word, and what follows means nothing.
    pub slabs: &'a [Slab],
    pub nodes: usize,
}

/// What takes the trays.
pub(super) trait Receiver {
    fn receive(&mut self, tray: Tray);
}

struct Trays {
    slabs: Box<[Slab; NODES / 8]>,
    cursors: Box<[Cursor; 1 << 16]>,
}

impl Trays {
    /// Files groups of nodes until one fills a tray. Returns how many groups it filed.
    ///
    /// A group's cursors all move before any of its nodes is stored. Otherwise the processor makes
    /// each cursor wait for the address of the node before, in case they are the same.
    /// Inlined into its caller, this loop runs out of registers.
    #[inline(never)]
    fn file<const N: usize>(&mut self, nodes: &[[u64; N]], indices: &[[u32; N]]) -> usize {
        let cursors = &mut *self.cursors;
        let all: &mut [u64] = &mut cast_slice_mut(&mut self.slabs[..])[..NODES];
        for (group, (nodes, indices)) in nodes.iter().zip(indices).enumerate() {
            let mut places = [Cursor(0); N];
            for (place, &index) in places.iter_mut().zip(indices) {
                let cursor = &mut cursors[usize::from(index as u16)];
                *cursor = cursor.advanced();
                *place = *cursor;
            }
            let is_full =
                places.iter().fold(0, |bits, place| bits | place.0) & Cursor::IS_FULL != 0;
            for (place, &node) in places.iter().zip(nodes) {
                all[place.position()] = node;
                // A store that misses the cache holds up all later ones.
                prefetch(all, place.position() + 8);
            }
            if is_full {
                return group + 1;
            }
        }
        nodes.len()
    }

    /// Files all these groups, and hands over each tray that gets full.
    #[inline(always)]
    fn file_all<const N: usize>(
        &mut self,
        mut nodes: &[[u64; N]],
        mut indices: &[[u32; N]],
        receiver: &mut impl Receiver,
    ) {
        while !nodes.is_empty() {
            let filed = self.file(nodes, indices);
            self.empty_full(&indices[filed - 1], receiver);
            (nodes, indices) = (&nodes[filed..], &indices[filed..]);
        }
    }

    /// Hands over those of these trays that are full, and keeps the few nodes beyond that.
    #[inline(always)]
    fn empty_full(&mut self, indices: &[u32], receiver: &mut impl Receiver) {
        for &index in indices {
            let cursor = &mut self.cursors[index as usize];
            if cursor.0 & Cursor::IS_FULL != 0 {
                let bucket = cursor.tray();
                let slabs = &mut self.slabs[first_slab(bucket)..];
                receiver.receive(Tray { bucket, slabs, nodes: FULL });
                slabs[0] = slabs[FULL / 8];
                *cursor = Cursor::new(bucket, cursor.nodes() - FULL);
            }
        }
    }
}

pub(super) struct Buckets {
    trays: Trays,
    index: Index,
    arrivals: Box<Arrivals>,
    /// The cursors that are left at the end of a phase, by the words in their trays.
    by_words: [Vec<Cursor>; FEW_WORDS + 1],
}

impl Default for Buckets {
    fn default() -> Buckets {
        let trays = Trays { slabs: zeroed_box(), cursors: zeroed_box() };
        Buckets {
            trays,
            index: Index::default(),
            arrivals: zeroed_box(),
            by_words: Default::default(),
        }
    }
}

impl Buckets {
    /// Gives each bucket of a phase an empty tray. The `central` columns are neighbours.
    pub fn start(&mut self, buckets: &[Bucket], central: u32) {
        assert!(buckets.len() <= MOST_BUCKETS);
        let below_gap = low_bits(central.trailing_zeros() as usize);
        self.index = Index { below_gap, gap: central.count_ones() };
        for (tray, bucket) in buckets.iter().enumerate() {
            self.trays.cursors[self.index.of(bucket.free_outer)] = Cursor::new(tray, 0);
        }
    }

    pub fn entrance(&mut self) -> Entrance<'_> {
        Entrance { arrivals: &mut self.arrivals, index: self.index }
    }

    /// Files so many nodes from the entrance, and hands over each tray that gets full.
    #[inline(always)]
    pub fn file(&mut self, len: usize, receiver: &mut impl Receiver) {
        let (groups, last_nodes) = self.arrivals.nodes[..len].as_chunks::<GROUP>();
        let (group_indices, last_indices) = self.arrivals.indices[..len].as_chunks::<GROUP>();
        self.trays.file_all(groups, group_indices, receiver);
        self.trays.file_all::<1>(last_nodes.as_chunks().0, last_indices.as_chunks().0, receiver);
    }

    /// Hands over what is left at the end of a phase. `word` is the number of nodes in a word.
    ///
    /// A tray's size decides which code counts it, and for a small tray a wrong guess at that costs
    /// much of its time. So small ones of one size go together.
    #[inline(always)]
    pub fn finish(&mut self, buckets: &[Bucket], word: usize, receiver: &mut impl Receiver) {
        let Trays { slabs, cursors } = &mut self.trays;
        self.by_words.iter_mut().for_each(Vec::clear);
        for bucket in buckets {
            let cursor = cursors[self.index.of(bucket.free_outer)];
            cast_slice_mut(&mut slabs[..])[cursor.position() + 1..][..word].fill(DEAD);
            self.by_words[cursor.nodes().div_ceil(word).min(FEW_WORDS)].push(cursor);
        }
        for cursor in self.by_words[1..].iter().flatten() {
            let (bucket, nodes) = (cursor.tray(), cursor.nodes());
            let slabs = &mut slabs[first_slab(bucket)..];
            #[cfg(test)]
            crate::planted::in_node(&mut cast_slice_mut(slabs)[0]);
            receiver.receive(Tray { bucket, slabs, nodes });
        }
    }
}
