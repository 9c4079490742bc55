//! The cells of one family, for every wanted Y, with the rows and columns of the X side fixed.
//!
//! ```text
//! for each placement on the X side and the stem, as the u64 of its diagonals:
//!     file it in the bucket of its odd columns S
//!     if that bucket is full, and at the end if it is not empty:
//!         turn its nodes over, into a plane of bits for each diagonal
//!         for each batch of row sets, in all its lanes at once:
//!             for each column c outside S:
//!                 first[c], second[c] = the nodes that spare c in the lane's first, second row
//!             for each two such columns c and d:
//!                 cells[S + c + d] += popcount(first[c] & second[d])
//! ```
//!
//! A row set has two lanes, one for each order of its two last rows. A lane whose rows lie as far
//! apart as c and d adds nothing. Only the buckets and the cells outgrow the first cache, and their
//! size depends on the number of columns, not on the number of placements.

use bytemuck::{cast_slice, cast_slice_mut};

use super::colour::Colour;
use super::columns::{Columns, index};
use super::cover::Family;
use super::grow::{Grower, Pile};
use super::last_two::{LastTwo, MOST_NODES};
use crate::engine::split::plan::sets::subsets;
use crate::engine::{Halt, reserve};
use crate::simd::Backend;
use crate::simd::planes::{Block, Counts, PAIRS, Planes};
use crate::simd::slabs::Slab;
use crate::stop::Stop;

/// A bucket has a spare slab, so that buckets do not all compete for the same lines of a cache.
pub(super) const BUCKET_SLABS: usize = MOST_NODES / 8 + 1;

/// A node that has taken every diagonal, and so counts for nothing.
const DEAD: u64 = u64::MAX;

/// Counts have 16 bits, so they are emptied after this many buckets. The rest of their range is for
/// the buckets at the end of a fill, of which at most 120 feed one count.
const BUCKETS_PER_EMPTYING: usize = u16::MAX as usize / MOST_NODES - 120;

/// One cell for each row set of a batch.
pub(super) type Cells = [u32; PAIRS];

/// Where a bucket's next node goes, times 256, plus the room that it has left.
#[derive(Clone, Copy, Default)]
struct Cursor(u32);

impl Cursor {
    fn of_empty(bucket: usize) -> Cursor {
        Cursor(((bucket * BUCKET_SLABS * 8) << 8 | MOST_NODES) as u32)
    }

    #[inline(always)]
    fn position(self) -> usize {
        self.0 as usize >> 8
    }

    #[inline(always)]
    fn room(self) -> usize {
        usize::from(self.0 as u8)
    }

    #[inline(always)]
    fn advance(&mut self) {
        self.0 += 255;
    }
}

/// One thread's buffers.
pub(super) struct Buffers {
    grower: Grower,
    buckets: Vec<Slab>,
    /// By the [`index`] of a bucket's free columns.
    cursors: Box<[Cursor; 1 << 15]>,
    /// By batch and label: what has not yet been added to the cells.
    counts: Vec<Counts>,
}

impl Default for Buffers {
    fn default() -> Buffers {
        let cursors = vec![Cursor::default(); 1 << 15].try_into().ok().expect("the lengths agree");
        Buffers { grower: Grower::default(), buckets: Vec::new(), cursors, counts: Vec::new() }
    }
}

/// What stays the same for all fills of one colour in one unit.
pub(super) struct Filler<B> {
    backend: B,
    pub colour: Colour,
    pub columns: Columns,
}

impl<B: Backend> Filler<B> {
    pub fn new(backend: B, colour: Colour, columns: Columns) -> Self {
        Filler { backend, colour, columns }
    }

    /// Fills `cells`, by batch and label, for an X side with these rows and columns. Returns the
    /// nodes that it filed.
    pub fn fill(
        &self,
        x_side: [u32; 2],
        family: &Family,
        cells: &mut [Cells],
        Buffers { grower, buckets, cursors, counts }: &mut Buffers,
        stop: &Stop,
    ) -> Result<u64, Halt> {
        stop.check()?;
        cells.fill(Cells::default());
        grower.start(self.colour, x_side, family.stem);
        if self.colour.queens[1] < 2 {
            return Ok(self.fill_one_by_one(grower, family, cells));
        }

        let all_free = &self.columns.free;
        grow_to(buckets, all_free.len() * BUCKET_SLABS)?;
        for (bucket, free) in all_free.iter().enumerate() {
            cursors[index(free.set)] = Cursor::of_empty(bucket);
        }
        counts.clear();
        counts.resize(cells.len(), Counts::default());
        let mut last_two = LastTwo::new(self.backend, self.colour, &self.columns, &family.added);

        let (mut nodes, mut since_emptying) = (0, 0);
        self.backend.enable(
            #[inline(always)]
            || {
                while let Some(pile) = grower.next(self.backend) {
                    nodes += pile.len as u64;
                    let mut filed = 0;
                    while let Some(bucket) =
                        file(pile, &mut filed, cursors, cast_slice_mut(buckets))
                    {
                        cursors[index(all_free[bucket].set)] = Cursor::of_empty(bucket);
                        last_two.count(
                            blocks(buckets, bucket),
                            MOST_NODES,
                            &all_free[bucket],
                            counts,
                        );
                        since_emptying += 1;
                        if since_emptying == BUCKETS_PER_EMPTYING {
                            since_emptying = 0;
                            empty(counts, cells);
                            stop.check()?;
                        }
                    }
                }
                for (bucket, free) in all_free.iter().enumerate() {
                    let cursor = cursors[index(free.set)];
                    if cursor.room() < MOST_NODES {
                        pad::<B>(cast_slice_mut(buckets), cursor);
                        last_two.count(
                            blocks(buckets, bucket),
                            MOST_NODES - cursor.room(),
                            free,
                            counts,
                        );
                    }
                }
                empty(counts, cells);
                Ok::<(), Halt>(())
            },
        )?;
        // A node adds at most 2 to a cell. The largest boards stay below a tenth of this.
        assert!(nodes <= u64::from(u32::MAX / 2), "a cell may have overflowed");
        Ok(nodes)
    }

    /// For the small boards on which a Y side can have fewer than two queens.
    fn fill_one_by_one(&self, grower: &mut Grower, family: &Family, cells: &mut [Cells]) -> u64 {
        let mut nodes = 0;
        while let Some(pile) = grower.next(self.backend) {
            nodes += pile.len as u64;
            for y in subsets(self.colour.columns(1), self.colour.queens[1]) {
                let cells = &mut cells[usize::from(self.columns.label(y))];
                for (cell, rows) in cells.iter_mut().zip(&family.added) {
                    let row = rows.checked_ilog2().unwrap_or(0) as usize;
                    let [falling, rising] = self.colour.diagonals(1, row).map(|first| y << first);
                    let spares =
                        |&i: &usize| pile.falling[i] & falling | pile.rising[i] & rising == 0;
                    *cell += (0..pile.len).filter(spares).count() as u32;
                }
            }
        }
        nodes
    }
}

/// Makes `items` at least so long. What they held is lost, so that two copies never coexist.
pub(super) fn grow_to<T: Clone + Default>(items: &mut Vec<T>, len: usize) -> Result<(), Halt> {
    if items.len() < len {
        *items = Vec::new();
        reserve(items, len)?;
        items.resize(len, T::default());
    }
    Ok(())
}

/// Files the nodes from `filed` on, until a bucket is full. Returns that bucket.
#[inline(always)]
fn file(
    pile: &Pile,
    filed: &mut usize,
    cursors: &mut [Cursor; 1 << 15],
    buckets: &mut [u64],
) -> Option<usize> {
    let columns = &pile.columns[..pile.len];
    for i in *filed..columns.len() {
        let slot = &mut cursors[index(columns[i] as u16)];
        let mut cursor = *slot;
        buckets[cursor.position()] = u64::from(pile.falling[i]) | u64::from(pile.rising[i]) << 32;
        cursor.advance();
        *slot = cursor;
        if cursor.room() == 0 {
            *filed = i + 1;
            return Some(cursor.position() / (BUCKET_SLABS * 8));
        }
    }
    None
}

/// Fills up a bucket's last word.
#[inline(always)]
fn pad<P: Planes>(buckets: &mut [u64], cursor: Cursor) {
    // A fixed length needs no branch, and the spare slab has room for it.
    let dead = if P::NODES == 8 { 8 } else { cursor.room() % P::NODES };
    buckets[cursor.position()..][..dead].fill(DEAD);
}

#[inline(always)]
fn blocks(buckets: &[Slab], bucket: usize) -> &[Block; 2] {
    &cast_slice(&buckets[bucket * BUCKET_SLABS..][..MOST_NODES / 8])[0]
}

#[inline(always)]
fn empty(counts: &mut [Counts], cells: &mut [Cells]) {
    for (counts, cells) in counts.iter_mut().zip(cells) {
        let Counts([one, other]) = std::mem::take(counts);
        for pair in 0..PAIRS {
            cells[pair] += u32::from(one[pair]) + u32::from(other[pair]);
        }
    }
}
