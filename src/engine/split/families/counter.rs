//! The kernel as a [`Counter`]: the size of its blocks, their parts, and the threads' memory.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::block::Tiles;
use super::cells::Cells;
use super::colour::{Way, choose};
use super::cover::{Effort, MOST_BATCHES};
use super::sample;
use super::tile::{Done, Workspace};
use crate::engine::split::plan::sizes::Sizes;
use crate::engine::split::plan::split_2::Units;
use crate::engine::{Block, Counter, Halt, Probe, Sampler, Stopwatch, Watch, Work};
use crate::simd::planes::PAIRS;
use crate::simd::{AnyBackend, Simd};
use crate::stop::Stop;

/// Small tiles are handed out together, so that a part takes at least about this long.
const LEAST_PART_SECONDS: f64 = 0.005;

/// An estimate is for blocks that take all threads this long.
pub(super) const USUAL_BLOCK: Duration = Duration::from_secs(60);

pub(crate) struct FamilyCounter<'a> {
    units: &'a Units,
    backend: AnyBackend,
    threads: usize,
    way: Way,
    idle: Mutex<Vec<Workspace>>,
    steps: AtomicU64,
}

/// The most memory that one thread takes in a level.
pub(crate) fn thread_memory(sizes: Sizes) -> u64 {
    /// The layers, an open block's tables and families, and the allocator's slack.
    const FIXED: usize = 15 << 20;
    let labels = choose(sizes.n / 2, sizes.odd) + 1;
    let cells = MOST_BATCHES * PAIRS * MOST_BATCHES * labels * size_of::<Cells>();
    // One colour can have two images, on a board of even size, but which one varies.
    let images = 2 - sizes.n % 2;
    (FIXED + 2 * images * cells) as u64
}

impl<'a> FamilyCounter<'a> {
    pub fn new(units: &'a Units, backend: AnyBackend, threads: usize, way: Way) -> Self {
        FamilyCounter { units, backend, threads, way, idle: Mutex::default(), steps: 0.into() }
    }

    /// About how long a unit takes on one core. It sizes blocks and parts, so it may be rough.
    fn seconds(&self, unit: usize) -> f64 {
        // Fitted to n = 24 to 30 with AVX-512, on a core of 3 GHz.
        let for_each_cost = 4.5e-7 * 2f64.powi(self.units.n().div_ceil(2) as i32 - 12);
        let slower = match self.backend.simd() {
            Simd::Avx512 => 1.0,
            Simd::Avx2 => 1.7,
            Simd::Neon | Simd::Portable => 5.0,
        };
        self.units.cost(unit) as f64 * for_each_cost * slower
    }

    /// How many of `len` neighbours go into their first block. The blocks are of equal size, so that
    /// none is left with a few units and small families.
    fn first_block_len(&self, unit: usize, len: usize, within: Duration) -> usize {
        let most = within.as_secs_f64() * self.threads as f64 / self.seconds(unit);
        len.div_ceil(len.div_ceil((most as usize).max(1)))
    }

    /// The block that has this unit, in a count of the whole board.
    fn block_around(&self, unit: usize) -> Range<usize> {
        let Range { mut start, end } = self.units.neighbours(unit);
        loop {
            let block = start..start + self.first_block_len(unit, end - start, USUAL_BLOCK);
            if block.contains(&unit) {
                return block;
            }
            start = block.end;
        }
    }

    fn with_workspace<R>(&self, work: impl FnOnce(&mut Workspace) -> R) -> R {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = idle().pop();
        let mut space = kept.unwrap_or_default();
        let result = work(&mut space);
        idle().push(space);
        result
    }
}

impl Counter for FamilyCounter<'_> {
    fn simd(&self) -> Simd {
        self.backend.simd()
    }

    fn block_len(&self, pending: &[u32], within: Duration) -> usize {
        let first = pending[0] as usize;
        let neighbours = self.units.neighbours(first);
        let len = pending.iter().take_while(|&&unit| neighbours.contains(&(unit as usize))).count();
        self.first_block_len(first, len, within)
    }

    fn open(&self, numbers: &[u32], stop: &Stop) -> Result<Box<dyn Block + '_>, Halt> {
        stop.check()?;
        let units = Vec::from_iter(numbers.iter().map(|&unit| self.units.unit(unit as usize)));
        let tiles = Tiles::new(self.backend, self.way, &units, Effort::FULL);
        let seconds = self.seconds(numbers[0] as usize) * units.len() as f64;
        let parts = tiles.len().min((seconds / LEAST_PART_SECONDS) as usize).max(1);
        Ok(Box::new(OpenBlock { counter: self, tiles, parts }))
    }

    fn work(&self) -> Work {
        Work { steps: self.steps.load(Relaxed), ..Work::default() }
    }
}

impl Sampler for FamilyCounter<'_> {
    fn probe(&self, position: f64, seed: u64, stop: &Stop) -> Result<Probe, Halt> {
        let (unit, scale) = self.units.unit_at(position);
        let opening = Stopwatch::start();
        let units = Vec::from_iter(self.block_around(unit).map(|unit| self.units.unit(unit)));
        let tiles = Tiles::new(self.backend, self.way, &units, Effort::QUICK);
        let opened = opening.elapsed().as_secs_f64();
        let block = self.with_workspace(|space| sample::estimate(&tiles, seed, space, stop))?;
        // Neighbours have the same cost, so the position was as likely to pick any of them.
        let scale = scale / units.len() as f64;
        Ok(Probe {
            count: scale * block.count,
            seconds: scale * (opened + block.seconds),
            list_seconds: 0.0,
            steps: scale * block.steps,
        })
    }
}

struct OpenBlock<'a> {
    counter: &'a FamilyCounter<'a>,
    tiles: Tiles,
    parts: usize,
}

impl Block for OpenBlock<'_> {
    fn parts(&self) -> usize {
        self.parts
    }

    fn count(&self, part: usize, watch: &Watch) -> Result<Vec<u128>, Halt> {
        let (mut counts, mut steps) = (vec![0; self.tiles.units], 0);
        self.counter.with_workspace(|space| {
            (part..self.tiles.len()).step_by(self.parts).try_for_each(|tile| {
                self.tiles.tile(tile).count(&mut counts, space, watch.stop, |done| {
                    if let Done::Fills { nodes, .. } = done {
                        steps += nodes;
                    }
                })
            })
        })?;
        self.counter.steps.fetch_add(steps, Relaxed);
        #[cfg(test)]
        crate::planted::in_total(&mut counts[0]);
        Ok(counts)
    }
}
