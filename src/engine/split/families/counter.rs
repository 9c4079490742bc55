//! The kernel as a [`Counter`]: the size of its blocks, their parts, and the threads' memory.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::block::Tiles;
use super::cells::Cells;
use super::colour::{Way, choose};
use super::cover::{Budget, MOST_BATCHES};
use super::tile::{Done, Workspace};
use super::{grouping, sample};
use crate::engine::split::plan::sizes::Sizes;
use crate::engine::split::plan::split_2::Units;
use crate::engine::split::timing::family_seconds_per_cost;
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
        let slower = match self.backend.simd() {
            Simd::Avx512 => 1.0,
            Simd::Avx2 => 1.7,
            Simd::Neon | Simd::Portable => 5.0,
        };
        self.units.cost(unit) as f64 * family_seconds_per_cost(self.units.n()) * slower
    }

    /// How many units like this one all threads count within that time.
    fn units_within(&self, time: Duration, unit: usize) -> usize {
        (time.as_secs_f64() * self.threads as f64 / self.seconds(unit)) as usize
    }

    fn tiles(&self, block: &[u32], budget: Budget) -> Tiles {
        let units = Vec::from_iter(block.iter().map(|&unit| self.units.unit(unit as usize)));
        Tiles::new(self.backend, self.way, &units, budget)
    }

    /// One estimate of a block.
    pub(super) fn estimate(&self, block: &[u32], seed: u64, stop: &Stop) -> Result<Probe, Halt> {
        let opening = Stopwatch::start();
        let tiles = self.tiles(block, Budget::QUICK);
        let opened = opening.elapsed().as_secs_f64();
        let filled = self.with_workspace(|space| sample::estimate(&tiles, seed, space, stop))?;
        Ok(Probe { seconds: opened + filled.seconds, ..filled })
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

    fn arrange(&self, pending: &mut [u32]) {
        grouping::arrange(self.units, pending);
    }

    fn block_len(&self, pending: &[u32], within: Duration) -> usize {
        let most = self.units_within(within, pending[0] as usize);
        grouping::first_block_len(self.units, pending, most)
    }

    fn open(&self, block: &[u32], stop: &Stop) -> Result<Box<dyn Block + '_>, Halt> {
        stop.check()?;
        let tiles = self.tiles(block, Budget::FULL);
        let seconds = self.seconds(block[0] as usize) * block.len() as f64;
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
        let block = grouping::block_around(self.units, unit, self.units_within(USUAL_BLOCK, unit));
        let own = self.estimate(&block, seed, stop)?;
        // Neighbours have the same cost, so the position was as likely to pick any of them.
        let scale = scale / block.len() as f64;
        Ok(Probe {
            count: scale * own.count,
            seconds: scale * own.seconds,
            list_seconds: 0.0,
            steps: scale * own.steps,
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
