//! Times the parts of real blocks, for `cargo bench --bench tiles`.

use super::Way;
use super::counter::{FamilyCounter, USUAL_BLOCK};
use crate::engine::split::plan::split_2::Units;
use crate::engine::{Counter, Halt, Stopwatch};
use crate::simd::{AnyBackend, Simd};
use crate::stop::Stop;

/// The processor time of one block, on one thread.
#[derive(Debug)]
pub struct TileTimes {
    /// Its units.
    pub units: Vec<u32>,
    /// How many parts it has. On large boards each is one tile.
    pub parts: usize,
    /// The seconds before any part can begin.
    pub opening: f64,
    /// The seconds of some parts, each from the middle of an equal share of them.
    pub samples: Vec<f64>,
    /// The seconds of the whole block by single probes of `estimate`, made between those parts.
    pub estimates: Vec<f64>,
}

/// The most probes of one block.
const PROBES: usize = 40;

/// Opens the blocks that so many threads would make of these units of `split-2`, and times up to
/// `samples` parts of each. It panics if the units do not exist, or if memory runs out.
pub fn tile_times(
    n: usize,
    mut pending: Vec<u32>,
    simd: Simd,
    threads: usize,
    samples: usize,
) -> Vec<TileTimes> {
    let plan = Units::new(n);
    assert!(pending.iter().all(|&unit| (unit as usize) < plan.len()), "there is no such unit");
    let counter = FamilyCounter::new(&plan, AnyBackend::new(simd), threads, Way::Usual);
    counter.arrange(&mut pending);
    let mut blocks = Vec::new();
    while !pending.is_empty() {
        let units = pending.drain(..counter.block_len(&pending, USUAL_BLOCK)).collect();
        blocks.push(time_block(&counter, units, samples).expect("a tile fits in memory"));
    }
    blocks
}

fn time_block(counter: &FamilyCounter, units: Vec<u32>, samples: usize) -> Result<TileTimes, Halt> {
    let (stop, watch) = (Stop::new(), Stopwatch::start());
    let block = counter.open(&units, &stop)?;
    let (opening, parts) = (watch.elapsed().as_secs_f64(), block.parts());
    let mut times = TileTimes { units, parts, opening, samples: vec![], estimates: vec![] };
    let samples = samples.min(parts);
    for sample in 0..samples {
        let (part, watch) = ((2 * sample + 1) * parts / (2 * samples), Stopwatch::start());
        block.count(part, &(&stop).into())?;
        times.samples.push(watch.elapsed().as_secs_f64());
        if sample % samples.div_ceil(PROBES) == 0 {
            times.estimates.push(counter.estimate(&times.units, sample as u64, &stop)?.seconds);
        }
    }
    Ok(times)
}
