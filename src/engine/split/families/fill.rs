//! The cells of one family, for every wanted Y, with the rows and columns of the X side fixed.
//!
//! ```text
//! for each part of the X side's placements:
//!     for each set T of the central odd columns:                                    (a phase)
//!         for each way to fill the stem with queens in T and in outer columns:      (a node)
//!             file its diagonals in the bucket of its odd columns S
//!             if that fills a tray, and for each tray that is left at the end of the phase:
//!                 turn its nodes over, into a plane of bits for each diagonal
//!                 for each batch of row sets, in all its lanes at once:
//!                     for each column c outside S:
//!                         first[c]  = the nodes that spare c in the lane's first row
//!                         second[c] = the nodes that spare c in the lane's second row
//!                     for each two such columns c and d:
//!                         cells[S + c + d] += popcount(first[c] & second[d])
//! ```
//!
//! A row set has two lanes, one for each order of its two last rows. A lane whose rows lie as far
//! apart as c and d adds nothing. A phase has only a few hundred buckets, so they stay in the core's
//! own caches however large the board is.

use super::buckets::{Buckets, MOST_WORDS, Tray, tray_words};
use super::cells::{Cells, empty, times_full};
use super::colour::Colour;
use super::columns::{Columns, Free};
use super::cover::Family;
use super::grow::Grower;
use super::last_two::LastTwo;
use super::nodes::{Layers, List};
use crate::bits::low_bits;
use crate::engine::split::plan::sets::subsets;
use crate::engine::{Halt, grow_to};
use crate::simd::Backend;
use crate::simd::planes::Counts;
use crate::stop::Stop;

/// The placements of an X side are taken in parts of about this many.
const PART: usize = 1 << 15;

/// One thread's buffers.
#[derive(Default)]
pub(super) struct Buffers {
    x_side: Grower,
    layers: Layers,
    phase: PhaseBuffers,
}

#[derive(Default)]
struct PhaseBuffers {
    grower: Grower,
    buckets: Buckets,
    /// How many trays each bucket has filled since the counts were emptied.
    times_full: Vec<u16>,
    /// The trays that are left at the end, by the words that they have.
    by_words: [Vec<Tray>; MOST_WORDS + 1],
    /// By batch and label: what has not yet been added to the cells. All zero between fills.
    counts: Vec<Counts>,
}

/// What stays the same for all fills of one colour in one unit.
pub(super) struct Filler<B> {
    pub backend: B,
    pub colour: Colour,
    pub columns: Columns,
}

impl<B: Backend> Filler<B> {
    /// Fills `cells`, by batch and label, for an X side with these rows and columns. Returns the
    /// nodes that it filed.
    pub fn fill(
        &self,
        [rows, columns]: [u32; 2],
        family: &Family,
        cells: &mut [Cells],
        Buffers { x_side, layers, phase: buffers }: &mut Buffers,
        stop: &Stop,
    ) -> Result<u64, Halt> {
        let (b, mut nodes, mut seeds) = (self.backend, 0, List::EMPTY_BOARD);
        cells.fill(Cells::default());
        x_side.start(self.colour, 0, rows, columns);
        if self.colour.queens[1] < 2 {
            return Ok(self.fill_one_by_one(x_side, family, cells));
        }
        grow_to(&mut buffers.counts, cells.len())?;
        let mut last_two = LastTwo::new(b, self.colour, &self.columns, &family.added);
        while layers.take_roots(b, x_side, &mut seeds, PART) {
            for phase in &self.columns.phases {
                stop.check().inspect_err(|_| buffers.counts.clear())?;
                let lists = layers.with_columns(b, self.colour, family.stem, phase.taken);
                if !phase.free.is_empty() {
                    nodes += self.count_phase(lists, &phase.free, &mut last_two, buffers, cells);
                }
            }
            b.enable(
                #[inline(always)]
                || empty(&mut buffers.counts[..cells.len()], cells, self.columns.cells()),
            );
        }
        Ok(nodes)
    }

    /// Finishes the stem in the outer columns, below each list, and counts the last two queens.
    /// A list comes with the rows of the stem that it has left.
    fn count_phase<'a>(
        &self,
        lists: impl Iterator<Item = (u32, List<'a>)>,
        free: &[Free],
        last_two: &mut LastTwo<B>,
        PhaseBuffers { grower, buckets, times_full: times, by_words, counts }: &mut PhaseBuffers,
        cells: &mut [Cells],
    ) -> u64 {
        let (full_words, most_times) = (tray_words::<B>(), times_full::<B>(self.colour.queens[1]));
        let outer_columns = low_bits(self.colour.columns(1)) ^ self.columns.central;
        buckets.start::<B>(free.iter().map(|free| free.set), self.columns.central);
        times.clear();
        times.resize(free.len(), 0);
        let (mut nodes, counts) = (0, &mut counts[..cells.len()]);
        self.backend.enable(
            #[inline(always)]
            || {
                for (rows, mut seeds) in lists {
                    grower.start(self.colour, 1, rows, outer_columns);
                    while let Some(pile) = grower.next(self.backend, &mut seeds) {
                        nodes += pile.len as u64;
                        let (slabs, full) = buckets.file(self.backend, pile);
                        for &tray in full {
                            last_two.count(slabs, free, &[tray], full_words, counts);
                            times[usize::from(tray.bucket)] += 1;
                            if usize::from(times[usize::from(tray.bucket)]) == most_times {
                                times.fill(0);
                                empty(counts, cells, self.columns.cells());
                            }
                        }
                    }
                }

                // Trays of one size go together, since their size decides which code runs.
                by_words.iter_mut().for_each(Vec::clear);
                for (bucket, free) in (0..).zip(free) {
                    let (tray, words) = buckets.close::<B>(bucket, free.set);
                    by_words[words].push(tray);
                }
                for (words, alike) in by_words.iter().enumerate().take(full_words + 1).skip(1) {
                    last_two.count(buckets.slabs(), free, alike, words, counts);
                }
            },
        );
        nodes
    }

    /// For the small boards on which a Y side can have fewer than two queens.
    fn fill_one_by_one(&self, x_side: &mut Grower, family: &Family, cells: &mut [Cells]) -> u64 {
        let (mut nodes, mut seeds) = (0, List::EMPTY_BOARD);
        while let Some(pile) = x_side.next(self.backend, &mut seeds) {
            nodes += pile.len as u64;
            for y in subsets(self.colour.columns(1), self.colour.queens[1]) {
                let label = usize::from(self.columns.label(y));
                let batches = cells[label..].iter_mut().step_by(self.columns.cells());
                for (cell, rows) in batches.flatten().zip(&family.added) {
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
