//! Takes a unit through its tiles, or samples a corner of one.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::cells::Cells;
use super::colour::choose;
use super::cover::{Family, MOST_BATCHES};
use super::tile::{Done, Tile, Tiles, Workspace};
use crate::engine::split::plan::sizes::Sizes;
use crate::engine::split::plan::split_2::{Unit, Units};
use crate::engine::{Block, Counter, Halt, Probe, Sampler, Stopwatch, Watch, Work, in_one_part};
use crate::simd::planes::PAIRS;
use crate::simd::{AnyBackend, Backend, OnBackend, Simd};
use crate::stop::Stop;

pub(crate) struct FamilyCounter<'a> {
    units: &'a Units,
    backend: AnyBackend,
    idle: Mutex<Vec<Workspace>>,
    steps: AtomicU64,
}

/// The most memory that one thread takes in a level.
pub(crate) fn thread_memory(sizes: Sizes) -> u64 {
    /// The layers, buckets, tables, families and counts, and the allocator's slack.
    const FIXED: usize = 15 << 20;
    let labels = choose(sizes.n / 2, sizes.odd) + 1;
    let cells = MOST_BATCHES * PAIRS * MOST_BATCHES * labels * size_of::<Cells>();
    // One colour can have two images, on a board of even size, but which one varies.
    let images = 2 - sizes.n % 2;
    (FIXED + 2 * images * cells) as u64
}

impl<'a> FamilyCounter<'a> {
    pub fn new(units: &'a Units, backend: AnyBackend) -> Self {
        FamilyCounter { units, backend, idle: Mutex::default(), steps: 0.into() }
    }

    fn with_workspace<R>(
        &self,
        work: impl FnOnce(&mut Workspace) -> Result<R, Halt>,
    ) -> Result<R, Halt> {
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

    fn open(&self, units: &[u32], _stop: &Stop) -> Result<Box<dyn Block + '_>, Halt> {
        let unit = units[0] as usize;
        Ok(in_one_part(move |watch| {
            let unit = &self.units.unit(unit);
            let (count, steps) =
                self.with_workspace(|space| self.backend.run(Whole { unit, space, watch }))?;
            self.steps.fetch_add(steps, Relaxed);
            Ok(count)
        }))
    }

    fn work(&self) -> Work {
        Work { steps: self.steps.load(Relaxed), ..Work::default() }
    }
}

impl Sampler for FamilyCounter<'_> {
    fn probe(&self, position: f64, seed: u64, stop: &Stop) -> Result<Probe, Halt> {
        let (unit, scale) = self.units.unit_at(position);
        let (units, random) = (self.units, Xoshiro256PlusPlus::seed_from_u64(seed));
        let probe = self.with_workspace(|space| {
            self.backend.run(Corner { units, unit, random, space, stop })
        })?;
        let Probe { count, seconds, steps, .. } = probe;
        Ok(Probe { count: scale * count, seconds: scale * seconds, steps: scale * steps, ..probe })
    }
}

/// Gives a unit's count and its steps.
pub(super) struct Whole<'a> {
    pub unit: &'a Unit,
    pub space: &'a mut Workspace,
    pub watch: &'a Watch<'a>,
}

impl OnBackend for Whole<'_> {
    type Output = Result<(u128, u64), Halt>;

    fn run<B: Backend>(self, backend: B) -> Self::Output {
        let Whole { unit, space, watch } = self;
        let tiles = Tiles::new(backend, unit);
        let ([evens, odds], [a, b]) = (tiles.families(), &tiles.rows.halves);
        let (mut count, mut steps, mut row_sets) = (0, 0, 0);
        for even in &evens {
            for odd in &odds {
                let tile = Tile { families: [even, odd], rows: [&odd.members, &even.members] };
                tiles.count(tile, space, watch.stop, |done| match done {
                    Done::Fills { steps: more, .. } => steps += more,
                    Done::Products(sum) => count += sum,
                })?;
                row_sets += even.members.len() * odd.members.len();
                watch.report(row_sets as f64 / (a.len() * b.len()) as f64);
            }
        }
        Ok((count, steps))
    }
}

/// Estimates one unit from a few of the row sets of one tile. Each fill is a real one.
struct Corner<'a> {
    units: &'a Units,
    unit: usize,
    random: Xoshiro256PlusPlus,
    space: &'a mut Workspace,
    stop: &'a Stop,
}

impl OnBackend for Corner<'_> {
    type Output = Result<Probe, Halt>;

    fn run<B: Backend>(mut self, backend: B) -> Self::Output {
        let setting_up = Stopwatch::start();
        let unit = &self.units.unit(self.unit);
        let tiles = Tiles::new(backend, unit);
        let (families, lens) = (tiles.families(), tiles.rows.halves.each_ref().map(Vec::len));
        let mut probe = Probe { seconds: setting_up.elapsed().as_secs_f64(), ..Probe::default() };
        if unit.rows.iter().any(Vec::is_empty) {
            return Ok(probe);
        }

        // Each row set is as likely as any other to be in the sample.
        let tile = [0, 1].map(|parity| {
            let member = self.random.random_range(0..lens[1 - parity] as u32) as usize;
            let has_it = |family: &&Family| family.members.contains(&member);
            families[parity].iter().find(has_it).expect("the families cover the list")
        });
        // Small boards take more row sets, so that setting up is not most of a probe.
        let most = 2 << (28usize.saturating_sub(unit.sizes.n) / 2).min(4);
        let rows = [1, 0].map(|other| {
            tile[other].members.choose_multiple(&mut self.random, most).copied().collect::<Vec<_>>()
        });
        let stands_for = [0, 1].map(|half| lens[half] as f64 / rows[half].len() as f64);
        let tiles_across =
            [0, 1].map(|parity| lens[1 - parity] as f64 / tile[parity].members.len() as f64);

        let mut watch = Stopwatch::start();
        let corner = Tile { families: tile, rows: [&rows[0], &rows[1]] };
        tiles.count(corner, self.space, self.stop, |done| {
            let seconds = std::mem::replace(&mut watch, Stopwatch::start()).elapsed().as_secs_f64();
            match done {
                Done::Fills { parity, steps } => {
                    let scale = stands_for[parity] * tiles_across[parity];
                    probe.seconds += scale * seconds;
                    probe.steps += scale * steps as f64;
                }
                Done::Products(sum) => {
                    // They take as long as for the whole tile.
                    probe.seconds += tiles_across[0] * tiles_across[1] * seconds;
                    probe.count += stands_for[0] * stands_for[1] * sum as f64;
                }
            }
        })?;
        Ok(probe)
    }
}
