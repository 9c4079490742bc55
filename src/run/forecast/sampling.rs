//! Measures a plan's time and its result from small random pieces of it.
//!
//! Each probe is an unbiased estimate of the whole. Probes spread evenly along the plan are far
//! more precise than independent ones, but their own scatter then overstates the error. So they
//! form several series: each steps by the golden ratio from a random start, and the error comes
//! from how the series differ.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::ThreadPool;

use super::pace::saturating_seconds;
use crate::engine::{Probe, Sampler};
use crate::error::Error;
use crate::event::{Event, Observer, Progress, Stage};
use crate::run::workers::run_workers;
use crate::stop::Stop;

const SERIES: usize = 16;

/// 2^64 divided by the golden ratio.
pub(super) const GOLDEN_STEP: u64 = 0x9e37_79b9_7f4a_7c15;

/// Timed sampling ends early once the time and the count are both known this well.
const GOOD_ENOUGH: f64 = 0.01;

const MAX_PROBES: usize = 1 << 30;

/// How long an estimate samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sampling {
    /// For about this time: less if the errors are tiny by then, more if 16 probes take longer.
    Timed(Duration),
    /// This many probes, and at least 2. With a seed, the count and the steps then repeat.
    Probes(usize),
}

impl Sampling {
    fn progress(self, probes_done: usize, elapsed: Duration) -> Progress {
        let (least_probes, of_time) = match self {
            Sampling::Probes(probes) => (probes.clamp(2, MAX_PROBES), 1.0),
            Sampling::Timed(time) => (SERIES, elapsed.div_duration_f64(time).min(1.0)),
        };
        let fraction = of_time.min(probes_done as f64 / least_probes as f64);
        let probes_due = if fraction > 0.0 { (probes_done as f64 / fraction).round() } else { 0.0 };
        let seconds_left = elapsed.as_secs_f64() * (1.0 - fraction) / fraction;
        Progress {
            stage: Stage::Estimate,
            units_done: probes_done,
            units_total: least_probes.max(probes_due as usize),
            fraction,
            elapsed,
            remaining: (fraction > 0.0).then(|| saturating_seconds(seconds_left)),
            remaining_at_least: Duration::ZERO,
            share_of_cores: None,
        }
    }
}

/// A sampled value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measured {
    /// The mean.
    pub value: f64,
    /// One standard error.
    pub error: f64,
}

/// A seed that is short enough to type, and that JSON readers do not round.
pub(in crate::run) fn fresh_seed() -> u64 {
    use std::hash::{BuildHasher, RandomState};
    RandomState::new().hash_one(()) >> 32
}

/// Probes a plan that has some units, on all threads of the pool.
pub(in crate::run) fn sample(
    sampler: &dyn Sampler,
    sampling: Sampling,
    seed: u64,
    pool: &ThreadPool,
    stop: &Stop,
    observe: Observer,
) -> Result<Sampled, Error> {
    let (probes, time) = match sampling {
        Sampling::Probes(probes) => (probes.clamp(2, MAX_PROBES), None),
        Sampling::Timed(time) => (MAX_PROBES, Some(time)),
    };
    let (design, next, precise) = (Design::new(seed), AtomicUsize::new(0), Stop::new());
    let (mut sampled, started) = (Sampled::default(), Instant::now());
    // Probes in flight always finish: dropping the slow ones would bias the time.
    let probe = |_worker| {
        stop.check()?;
        let index = next.fetch_add(1, Relaxed);
        let is_over = |time| started.elapsed() >= time || precise.is_requested();
        if index >= probes || (index >= SERIES && time.is_some_and(is_over)) {
            return Ok(None);
        }
        let (position, seed) = design.probe(index);
        Ok(Some((index, sampler.probe(position, seed, stop)?)))
    };
    observe(Event::Began(Stage::Estimate));
    run_workers(pool, probe, |finished| {
        finished.iter().for_each(|(index, probe)| sampled.add(*index, probe));
        if sampled.is_precise() {
            precise.request();
        }
        observe(Event::Progress(sampling.progress(sampled.probes(), started.elapsed())));
        Ok(())
    })?;
    if stop.is_requested() { Err(Error::Stopped) } else { Ok(sampled) }
}

/// Where each probe goes. It depends on the seed and the probe's number alone.
struct Design {
    starts: [u64; SERIES],
    first_seed: u64,
}

impl Design {
    fn new(seed: u64) -> Design {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        Design { starts: random.random(), first_seed: random.random() }
    }

    /// A position in [0, 1), and a seed for the probe's own choices.
    fn probe(&self, index: usize) -> (f64, u64) {
        let offset = GOLDEN_STEP.wrapping_mul((index / SERIES) as u64);
        let top_bits = self.starts[index % SERIES].wrapping_add(offset) >> 11;
        (top_bits as f64 / (1u64 << 53) as f64, self.first_seed.wrapping_add(index as u64))
    }
}

/// For each series, the number and the sum of its probes.
#[derive(Default)]
pub(in crate::run) struct Sampled([(usize, Probe); SERIES]);

impl Sampled {
    fn add(&mut self, index: usize, probe: &Probe) {
        let (probes, sum) = &mut self.0[index % SERIES];
        *probes += 1;
        sum.count += probe.count;
        sum.seconds += probe.seconds;
        sum.list_seconds += probe.list_seconds;
        sum.steps += probe.steps;
    }

    pub fn probes(&self) -> usize {
        self.0.iter().map(|(probes, _)| probes).sum()
    }

    pub fn measure(&self, field: impl Fn(&Probe) -> f64) -> Measured {
        let begun = self.0.iter().filter(|(probes, _)| *probes > 0);
        let resources: Vec<f64> = begun.map(|(probes, sum)| field(sum) / *probes as f64).collect();
        if resources.len() < 2 {
            return Measured { value: resources.first().copied().unwrap_or(0.0), error: 0.0 };
        }
        let series = resources.len() as f64;
        let value = resources.iter().sum::<f64>() / series;
        let squares: f64 = resources.iter().map(|mean| (mean - value).powi(2)).sum();
        Measured { value, error: (squares / (series - 1.0) / series).sqrt() }
    }

    fn is_precise(&self) -> bool {
        let is_close = |measured: Measured| measured.error < GOOD_ENOUGH * measured.value;
        self.probes() >= 4 * SERIES
            && is_close(self.measure(|probe| probe.seconds))
            && is_close(self.measure(|probe| probe.count))
    }
}
