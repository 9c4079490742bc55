//! Files nodes by the odd columns that they leave free.
//!
//! Here a node is one u64: its falling diagonals in the low half, and its rising ones in the high.
//! A bucket keeps its nodes in a *tray*. When that is full, it gets an empty one.

use bytemuck::{Zeroable, cast_slice_mut, zeroed_box};

use super::columns::MOST_BUCKETS;
use super::grow::{Pile, SWEEP};
use crate::bits::low_bits;
use crate::simd::lanes::{Lanes, MAX_WIDTH};
use crate::simd::planes::Planes;
use crate::simd::slabs::Slab;

/// The words in a full tray. They must stay in registers while they are counted.
pub(super) const fn tray_words<P: Planes>() -> usize {
    if P::SLABS == 1 { MOST_WORDS } else { 4 }
}

pub(super) const MOST_WORDS: usize = 8;

/// The nodes in a full tray: 64 or 128.
pub(super) const fn tray_nodes<P: Planes>() -> usize {
    tray_words::<P>() * P::SLABS * 8
}

/// A tray's spare slab keeps trays from all competing for the same lines of a cache.
const fn tray_slabs<P: Planes>() -> usize {
    tray_nodes::<P>() / 8 + 1
}

/// Each bucket has a tray, and each node of a pile may fill one.
const TRAYS: usize = MOST_BUCKETS + SWEEP;

/// Room for the nodes of all trays.
const NODES: usize = 1 << 19;

/// A node that has taken every diagonal, and so counts for nothing.
const DEAD: u64 = u64::MAX;

/// Where a bucket's next node goes, times 256, plus the nodes in its tray. That is below 2^27.
#[derive(Clone, Copy, Zeroable)]
struct Cursor(u32);

impl Cursor {
    fn new<P: Planes>(tray: u16) -> Cursor {
        const { assert!(tray_nodes::<P>() < 256 && TRAYS * tray_slabs::<P>() * 8 <= NODES) };
        Cursor(((usize::from(tray) * tray_slabs::<P>() * 8) << 8) as u32)
    }

    fn advanced(self) -> Cursor {
        Cursor(self.0 + 257)
    }

    /// The remainder changes nothing. It spares the hot loop a bounds check.
    fn position(self) -> usize {
        (self.0 as usize >> 8) % NODES
    }

    fn len(self) -> usize {
        usize::from(self.0 as u8)
    }

    fn tray<P: Planes>(self) -> u16 {
        (self.position() / (tray_slabs::<P>() * 8)) as u16
    }
}

/// By [`Index`].
type Cursors = [Cursor; 1 << 16];

#[derive(Clone, Copy)]
pub(super) struct Tray {
    pub bucket: u16,
    number: u16,
}

impl Tray {
    pub fn first_slab<P: Planes>(self) -> usize {
        usize::from(self.number) * tray_slabs::<P>()
    }
}

/// Where each tray is.
#[derive(Default)]
struct Trays {
    /// The bucket of each tray that is in use.
    owners: Vec<u16>,
    /// The last to be emptied is the first to be used again, while it is still in a cache.
    empty: Vec<u16>,
    full: Vec<Tray>,
}

impl Trays {
    /// Turns a node's [`Index`] into its bucket's cursor, and moves that on.
    #[inline(always)]
    fn reserve<P: Planes>(&mut self, cursors: &mut Cursors, place: &mut u32) {
        let cursor = &mut cursors[usize::from(*place as u16)];
        (*place, *cursor) = (cursor.0, cursor.advanced());
        if cursor.len() & tray_nodes::<P>() != 0 {
            *cursor = self.replace::<P>(*cursor);
        }
    }

    /// Puts a full tray aside, and returns the start of its bucket's next one.
    #[cold]
    #[inline(always)]
    fn replace<P: Planes>(&mut self, full: Cursor) -> Cursor {
        let (old, new) = (full.tray::<P>(), self.empty.pop().expect("each node has a spare tray"));
        let bucket = self.owners[usize::from(old)];
        self.owners[usize::from(new)] = bucket;
        self.full.push(Tray { bucket, number: old });
        Cursor::new::<P>(new)
    }
}

/// Numbers sets of outer columns, of one size, by closing the gap that the central ones leave.
/// With the gap, all cursors would compete for a few lines of the first cache.
#[derive(Clone, Copy, Default)]
struct Index {
    below: u32,
    gap: u32,
}

impl Index {
    #[inline(always)]
    fn of_each<L: Lanes>(self, l: L, free: L::Vector) -> L::Vector {
        let below = l.splat(self.below);
        let above = l.shift_right(l.without(free, below), l.splat(self.gap));
        l.shift_down(l.or(l.and(free, below), above))
    }

    #[inline(always)]
    fn of(self, free: u16) -> usize {
        let free = u32::from(free);
        usize::from(((free & self.below | (free & !self.below) >> self.gap) >> 1) as u16)
    }
}

/// A pile on its way into the trays.
#[derive(Zeroable)]
#[repr(C, align(64))]
struct Arrivals {
    nodes: [u64; SWEEP + MAX_WIDTH],
    /// First each node's [`Index`], and then its [`Cursor`].
    places: [u32; SWEEP + MAX_WIDTH],
}

impl Arrivals {
    #[inline(always)]
    fn take<L: Lanes>(&mut self, l: L, pile: &Pile, index: Index) {
        assert!(pile.len <= SWEEP);
        let halves: &mut [u32] = cast_slice_mut(&mut self.nodes);
        for at in (0..pile.len).step_by(L::WIDTH) {
            let [falling, rising, free] = pile.load(l, at);
            let [low, high] = l.zip(falling, rising);
            l.store(low, &mut halves[2 * at..]);
            l.store(high, &mut halves[2 * at + L::WIDTH..]);
            l.store(index.of_each(l, free), &mut self.places[at..]);
        }
    }
}

pub(super) struct Buckets {
    slabs: Box<[Slab; NODES / 8]>,
    cursors: Box<Cursors>,
    index: Index,
    trays: Trays,
    arrivals: Box<Arrivals>,
}

impl Default for Buckets {
    fn default() -> Buckets {
        Buckets {
            slabs: zeroed_box(),
            cursors: zeroed_box(),
            index: Index::default(),
            trays: Trays::default(),
            arrivals: zeroed_box(),
        }
    }
}

impl Buckets {
    /// Makes an empty bucket for each of these sets of free columns, numbered in their order. The
    /// `central` columns are neighbours, and in none of them.
    pub fn start<P: Planes>(&mut self, sets: impl ExactSizeIterator<Item = u16>, central: u32) {
        assert!(sets.len() <= MOST_BUCKETS);
        let below = low_bits(central.trailing_zeros() as usize);
        self.index = Index { below, gap: central.count_ones() };
        let (Trays { owners, empty, full }, spare) = (&mut self.trays, sets.len() as u16);
        owners.clear();
        owners.extend(0..spare + SWEEP as u16);
        empty.clear();
        empty.extend((spare..spare + SWEEP as u16).rev());
        full.clear();
        for (bucket, free) in (0..).zip(sets) {
            self.cursors[self.index.of(free)] = Cursor::new::<P>(bucket);
        }
    }

    pub fn slabs(&self) -> &[Slab] {
        &self.slabs[..]
    }

    /// Files a pile's nodes. Returns the trays that got full, which the next call uses again.
    ///
    /// All cursors move before any node is stored. Otherwise the processor makes each cursor wait
    /// for the address of the node before, in case they are the same, and that takes twice as long.
    #[inline(always)]
    pub fn file<B: Lanes + Planes>(&mut self, b: B, pile: &Pile) -> (&[Slab], &[Tray]) {
        let Buckets { slabs, cursors, index, trays, arrivals } = self;
        trays.empty.extend(trays.full.drain(..).map(|tray| tray.number));
        arrivals.take(b, pile, *index);
        let Arrivals { nodes, places } = &mut **arrivals;
        let (places, cursors) = (&mut places[..pile.len], &mut **cursors);
        // Written out, since the compiler would keep a loop of single steps.
        let (fours, rest) = places.as_chunks_mut();
        for [first, second, third, fourth] in fours {
            trays.reserve::<B>(cursors, first);
            trays.reserve::<B>(cursors, second);
            trays.reserve::<B>(cursors, third);
            trays.reserve::<B>(cursors, fourth);
        }
        rest.iter_mut().for_each(|place| trays.reserve::<B>(cursors, place));
        let all: &mut [u64] = &mut cast_slice_mut(&mut slabs[..])[..NODES];
        for (&place, &node) in places.iter().zip(&*nodes) {
            all[Cursor(place).position()] = node;
        }
        (&slabs[..], &trays.full)
    }

    /// Fills up a bucket's last word. Returns its tray, and how many words that has.
    #[inline(always)]
    pub fn close<P: Planes>(&mut self, bucket: u16, free: u16) -> (Tray, usize) {
        let (cursor, word) = (self.cursors[self.index.of(free)], 8 * P::SLABS);
        let (nodes, dead) =
            (cast_slice_mut(&mut self.slabs[..]), cursor.len().wrapping_neg() % word);
        // A fixed number of whole slabs needs no branch, and the spare slab has room for the excess.
        for slab in 0..P::SLABS {
            nodes[cursor.position() + dead.min(8 * slab)..][..8].fill(DEAD);
        }
        (Tray { bucket, number: cursor.tray::<P>() }, cursor.len().div_ceil(word))
    }
}
