//! Times the parts of real blocks, for `cargo bench --bench tiles`.

use std::ops::Range;

use super::Way;
use super::counter::{FamilyCounter, USUAL_BLOCK};
use crate::engine::split::plan::split_2::Units;
use crate::engine::{Counter, Stopwatch};
use crate::simd::{AnyBackend, Simd};
use crate::stop::Stop;

/// The processor time of one block, on one thread.
#[derive(Debug)]
pub struct TileTimes {
    /// How many units it has.
    pub units: usize,
    /// How many parts it has. On large boards each is one tile.
    pub parts: usize,
    /// The seconds before any part can begin.
    pub opening: f64,
    /// The seconds of some parts, each from the middle of an equal share of them.
    pub samples: Vec<f64>,
}

/// Opens the blocks that so many threads would make of these units of `split-2`, and times up to
/// `samples` parts of each. It panics if the units do not exist, or if memory runs out.
pub fn tile_times(n: usize, units: Range<u32>, threads: usize, samples: usize) -> Vec<TileTimes> {
    let (plan, stop, pending) = (Units::new(n), Stop::new(), Vec::from_iter(units));
    assert!(pending.iter().all(|&unit| (unit as usize) < plan.len()), "there is no such unit");
    let counter = FamilyCounter::new(&plan, AnyBackend::new(Simd::best()), threads, Way::Usual);
    let (mut pending, mut blocks) = (&pending[..], Vec::new());
    while !pending.is_empty() {
        let (units, watch) = (counter.block_len(pending, USUAL_BLOCK), Stopwatch::start());
        let block = counter.open(&pending[..units], &stop).expect("nothing stops it");
        let (opening, parts) = (watch.elapsed().as_secs_f64(), block.parts());
        let samples = samples.min(parts);
        let time = |sample: usize| {
            let (part, watch) = ((2 * sample + 1) * parts / (2 * samples), Stopwatch::start());
            block.count(part, &(&stop).into()).expect("a tile fits in memory");
            watch.elapsed().as_secs_f64()
        };
        blocks.push(TileTimes { units, parts, opening, samples: (0..samples).map(time).collect() });
        pending = &pending[units..];
    }
    blocks
}
