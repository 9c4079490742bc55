//! Predicts a count's time and its result from small random pieces of it.
//!
//! Each probe is an unbiased estimate of the whole. Probes spread evenly along the plan are far
//! more precise than independent ones, but their own scatter then overstates the error. So they
//! form several series: each steps by the golden ratio from a random start, and the error comes
//! from how the series differ.

use std::time::{Duration, Instant};

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::count::Count;
use super::drive::drive;
use super::execute::choose_plan;
use super::forecast::{on_cores, saturating_seconds};
use super::needs::{Needs, overhead};
use super::scout::SCOUT_AFTER;
use crate::engine::{Halt, Probe};
use crate::error::Error;
use crate::event::{Event, Progress, Stage};
use crate::job::Engine;
use crate::pool::{available_threads, thread_pool};
use crate::simd::Simd;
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
        let probes = (probes_done, least_probes.max(probes_due as usize));
        Progress::steady(Stage::Estimate, probes, fraction, elapsed)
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

/// A prediction for a whole count.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// The engine that would count.
    pub engine: Engine,
    /// The name and version of its plan.
    pub plan: String,
    /// The instructions that were sampled.
    pub simd: Simd,
    /// The threads that the prediction is for.
    pub threads: usize,
    /// The units of the plan.
    pub units: usize,
    /// The time on that many threads, each with a core like those that were sampled.
    pub seconds: Measured,
    /// The time on one thread.
    pub core_seconds: Measured,
    /// The part of `core_seconds` that goes into lists.
    pub list_seconds: Measured,
    /// The steps of the engine's inner loop. They do not depend on the machine.
    pub steps: Measured,
    /// The number of solutions.
    pub count: Measured,
    /// About how much memory that many threads take when they may have all that they can use.
    pub memory_bytes: u64,
    /// The least memory with which they can count, perhaps more slowly.
    pub least_memory_bytes: u64,
    /// How many probes were made.
    pub probes: usize,
    /// The seed that chose them.
    pub seed: u64,
}

/// A seed that is short enough to type, and that JSON readers do not round.
pub(crate) fn fresh_seed() -> u64 {
    use std::hash::{BuildHasher, RandomState};
    RandomState::new().hash_one(()) >> 32
}

impl Count {
    /// Predicts the whole count, whatever shard, checkpoint or time limit is set. The threads may
    /// be more than this machine has: it samples on as many as fit its CPUs and the memory budget.
    ///
    /// ```
    /// use nq_par::{Count, Sampling};
    ///
    /// let estimate = Count::new(14).threads(64).estimate(Sampling::Probes(256), Some(1))?;
    /// assert!((estimate.count.value - 365_596.0).abs() < 5.0 * estimate.count.error);
    /// # Ok::<(), nq_par::Error>(())
    /// ```
    pub fn estimate(&self, sampling: Sampling, seed: Option<u64>) -> Result<Estimate, Error> {
        self.estimate_with(sampling, seed, |_| {})
    }

    /// Estimates, and tells `observe` of progress, on the calling thread.
    pub fn estimate_with(
        &self,
        sampling: Sampling,
        seed: Option<u64>,
        mut observe: impl FnMut(Event<'_>),
    ) -> Result<Estimate, Error> {
        let setup = self.setup()?;
        let (header, plan) = choose_plan(&setup, None)?;
        let needs =
            |threads| plan.probe_memory(threads) + overhead(0) + setup.stack * threads as u64;
        let fits = |&threads: &usize| needs(threads) <= setup.memory;
        let samplers = (1..=setup.threads.min(available_threads())).rfind(fits);
        let samplers = samplers.ok_or(Error::NotEnoughMemory {
            needed: needs(1),
            allowed: setup.memory,
            threads: 1,
            threads_that_fit: None,
        })?;
        let pool = thread_pool(samplers)?;
        let counter = plan.counter(
            setup.simd,
            samplers,
            setup.memory - overhead(0) - setup.stack * samplers as u64,
        );

        let seed = seed.unwrap_or_else(fresh_seed);
        let design = Design::new(seed);
        let (probes, time) = match sampling {
            _ if header.units == 0 => (0, None),
            Sampling::Probes(probes) => (probes.clamp(2, MAX_PROBES), None),
            Sampling::Timed(time) => (MAX_PROBES, Some(time)),
        };
        let mut sums = Sums::default();
        let precise = Stop::new();
        let started = Instant::now();
        // Probes in flight always finish: dropping the slow ones would bias the time.
        let probe = |index| {
            self.stop.check()?;
            let is_over = |time| started.elapsed() >= time || precise.is_requested();
            if index >= SERIES && time.is_some_and(is_over) {
                return Err(Halt::Stopped);
            }
            let (position, seed) = design.probe(index);
            Ok((index, counter.probe(position, seed, &self.stop)?))
        };
        observe(Event::Began(Stage::Estimate));
        drive(&pool, samplers, probes, probe, |finished| {
            finished.iter().for_each(|(index, probe)| sums.add(*index, probe));
            if sums.is_precise() {
                precise.request();
            }
            observe(Event::Progress(sampling.progress(sums.probes(), started.elapsed())));
        })?;
        if self.stop.is_requested() {
            return Err(Error::Stopped);
        }

        let heaviest = (0..header.units).map(|unit| plan.cost(unit)).max().unwrap_or(0);
        let share = on_cores(1.0, heaviest as f64 / header.cost as f64, setup.threads);
        let core_seconds = sums.measure(|probe| probe.seconds);
        let workers = setup.threads.min(header.units).max(1);
        let least_memory_bytes =
            Needs { plan: &*plan, units: header.units, setup: &setup }.least(workers);
        let is_scouted = saturating_seconds(core_seconds.value * share) > SCOUT_AFTER;
        let spare = plan.ample_memory(workers) - plan.memory(workers)
            + if is_scouted { plan.probe_memory(1) } else { 0 };
        Ok(Estimate {
            engine: header.plan.engine(),
            plan: header.plan.to_string(),
            simd: counter.simd(),
            threads: setup.threads,
            units: header.units,
            seconds: Measured {
                value: core_seconds.value * share,
                error: core_seconds.error * share,
            },
            core_seconds,
            list_seconds: sums.measure(|probe| probe.list_seconds),
            steps: sums.measure(|probe| probe.steps),
            count: sums.measure(|probe| probe.count),
            memory_bytes: least_memory_bytes + spare,
            least_memory_bytes,
            probes: sums.probes(),
            seed,
        })
    }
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
struct Sums([(usize, Probe); SERIES]);

impl Sums {
    fn add(&mut self, index: usize, probe: &Probe) {
        let (probes, sum) = &mut self.0[index % SERIES];
        *probes += 1;
        sum.count += probe.count;
        sum.seconds += probe.seconds;
        sum.list_seconds += probe.list_seconds;
        sum.steps += probe.steps;
    }

    fn probes(&self) -> usize {
        self.0.iter().map(|(probes, _)| probes).sum()
    }

    fn measure(&self, field: impl Fn(&Probe) -> f64) -> Measured {
        let begun = self.0.iter().filter(|(probes, _)| *probes > 0);
        let means: Vec<f64> = begun.map(|(probes, sum)| field(sum) / *probes as f64).collect();
        if means.len() < 2 {
            return Measured { value: means.first().copied().unwrap_or(0.0), error: 0.0 };
        }
        let series = means.len() as f64;
        let value = means.iter().sum::<f64>() / series;
        let squares: f64 = means.iter().map(|mean| (mean - value).powi(2)).sum();
        Measured { value, error: (squares / (series - 1.0) / series).sqrt() }
    }

    fn is_precise(&self) -> bool {
        let is_close = |measured: Measured| measured.error < GOOD_ENOUGH * measured.value;
        self.probes() >= 4 * SERIES
            && is_close(self.measure(|probe| probe.seconds))
            && is_close(self.measure(|probe| probe.count))
    }
}
