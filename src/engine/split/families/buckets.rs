//! Files nodes by the odd columns that they leave free.
//!
//! Here a node is one u64: its falling diagonals in the low half, and its rising ones in the high.

use bytemuck::cast_slice_mut;

use super::grow::Pile;
use crate::bits::members;
use crate::simd::slabs::Slab;

/// The nodes in a full bucket.
pub(super) const FULL: usize = 64;

/// A bucket has a spare slab, into which it may overflow for a moment. That also keeps buckets from
/// all competing for the same lines of a cache.
pub(super) const BUCKET_SLABS: usize = FULL / 8 + 1;

/// A node that has taken every diagonal, and so counts for nothing.
const DEAD: u64 = u64::MAX;

/// Where a bucket's next node goes, times 256, plus the nodes that it has. A phase has at most
/// 2,048 buckets, so this is below 2^26.
#[derive(Clone, Copy, Default)]
struct Cursor(u32);

impl Cursor {
    fn new(bucket: usize, len: usize) -> Cursor {
        Cursor(((bucket * BUCKET_SLABS * 8 + len) << 8 | len) as u32)
    }

    fn position(self) -> usize {
        self.0 as usize >> 8
    }

    fn len(self) -> usize {
        usize::from(self.0 as u8)
    }

    fn advanced(self) -> Cursor {
        Cursor(self.0 + 257)
    }
}

/// By [`index`].
type Cursors = [Cursor; 1 << 15];

pub(super) struct Buckets {
    slabs: Vec<Slab>,
    cursors: Box<Cursors>,
}

/// Tells apart the sets of one size, in a table that is half as large as all sets would need.
fn index(free: u16) -> usize {
    usize::from(free >> 1)
}

impl Default for Buckets {
    fn default() -> Buckets {
        let cursors = vec![Cursor::default(); 1 << 15].try_into().ok();
        Buckets { slabs: Vec::new(), cursors: cursors.expect("the lengths agree") }
    }
}

impl Buckets {
    /// Makes an empty bucket for each of these sets of free columns, numbered in their order.
    pub fn start(&mut self, sets: impl ExactSizeIterator<Item = u16>) {
        self.slabs.resize(self.slabs.len().max(sets.len() * BUCKET_SLABS), Slab::default());
        sets.enumerate()
            .for_each(|(bucket, free)| self.cursors[index(free)] = Cursor::new(bucket, 0));
    }

    /// Each bucket has [`BUCKET_SLABS`] of these.
    pub fn slabs(&self) -> &[Slab] {
        &self.slabs
    }

    /// Files a pile's nodes. Each bucket that gets full goes to `count`, with all the slabs, and is
    /// then emptied.
    #[inline(always)]
    pub fn file(&mut self, pile: &Pile, mut count: impl FnMut(&[Slab], u16)) {
        let (falling, falling_rest) = pile.falling[..pile.len].as_chunks::<4>();
        let (rising, rising_rest) = pile.rising[..pile.len].as_chunks::<4>();
        let (columns, columns_rest) = pile.columns[..pile.len].as_chunks::<4>();
        let (slabs, cursors) = (&mut self.slabs[..], &mut *self.cursors);
        for ((falling, rising), columns) in falling.iter().zip(rising).zip(columns) {
            if file_some(cast_slice_mut(slabs), cursors, [falling, rising, columns]) {
                take_full(slabs, cursors, columns, &mut count);
            }
        }
        for ((&falling, &rising), &columns) in
            falling_rest.iter().zip(rising_rest).zip(columns_rest)
        {
            if file_some(cast_slice_mut(slabs), cursors, [&[falling], &[rising], &[columns]]) {
                take_full(slabs, cursors, &[columns], &mut count);
            }
        }
    }

    /// Fills up a bucket's last word of `word` nodes, and returns how many words it has.
    #[inline(always)]
    pub fn close(&mut self, free: u16, word: usize) -> usize {
        let cursor = self.cursors[index(free)];
        // A fixed length needs no branch, and the spare slab has room for it.
        let dead = if word == 8 { 8 } else { (FULL - cursor.len()) % word };
        cast_slice_mut(&mut self.slabs)[cursor.position()..][..dead].fill(DEAD);
        cursor.len().div_ceil(word)
    }
}

/// Files a few nodes, and returns whether a bucket is full.
///
/// All cursors move before any node is stored. Otherwise the processor makes each cursor wait for
/// the address of the node before, in case they are the same, and that takes twice as long.
#[inline(always)]
fn file_some<const N: usize>(
    nodes: &mut [u64],
    cursors: &mut Cursors,
    [falling, rising, columns]: [&[u32; N]; 3],
) -> bool {
    let (indices, mut before, mut lens) =
        (columns.map(|free| index(free as u16)), [Cursor(0); N], 0);
    for (before, index) in before.iter_mut().zip(indices) {
        *before = cursors[index];
        cursors[index] = before.advanced();
        lens |= before.advanced().len();
    }
    for i in 0..N {
        nodes[before[i].position()] = u64::from(falling[i]) | u64::from(rising[i]) << 32;
    }
    lens & FULL != 0
}

#[inline(always)]
fn take_full(
    slabs: &mut [Slab],
    cursors: &mut Cursors,
    columns: &[u32],
    count: &mut impl FnMut(&[Slab], u16),
) {
    let is_full =
        |(i, &free): (usize, &u32)| u32::from(cursors[index(free as u16)].len() >= FULL) << i;
    for i in members(columns.iter().enumerate().map(is_full).sum()) {
        let cursor = &mut cursors[index(columns[i] as u16)];
        // Two of the nodes may have gone to the same bucket.
        if let Some(overflow) = cursor.len().checked_sub(FULL) {
            let bucket = cursor.position() / (BUCKET_SLABS * 8);
            count(slabs, bucket as u16);
            slabs[bucket * BUCKET_SLABS] = slabs[bucket * BUCKET_SLABS + FULL / 8];
            *cursor = Cursor::new(bucket, overflow);
        }
    }
}
