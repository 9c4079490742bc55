//! Predicts a count's time, its memory and its result from small random pieces of it.

use super::passes::extra_passes;
use super::settings::Count;
use crate::engine::Probe;
use crate::error::Error;
use crate::event::{Event, Observer};
use crate::job::{Engine, Problem};
use crate::pool::{available_threads, thread_pool};
use crate::run::forecast::{
    LOOK_AHEAD_AFTER, Measured, Sampled, Sampling, fresh_seed, on_cores, sample, saturating_seconds,
};
use crate::run::options::Resources;
use crate::run::planned::Planned;
use crate::run::runner::{Needs, overhead};
use crate::simd::Simd;

/// A prediction for a whole count.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// What would be counted.
    pub problem: Problem,
    /// The engine that would count.
    pub engine: Engine,
    /// The name and version of its plan.
    pub plan: String,
    /// The instructions that were sampled.
    pub simd: Simd,
    /// The threads that the prediction is for.
    pub threads: usize,
    /// The units of the plan, without those of any later stage.
    pub units: usize,
    /// The time on that many threads, each with a core like those that were sampled.
    pub seconds: Measured,
    /// The time on one thread.
    pub core_seconds: Measured,
    /// The part of `core_seconds` that goes into lists.
    pub list_seconds: Measured,
    /// The steps of the engine's inner loop. Under `split-2` they depend on the threads and the
    /// back end, and otherwise not on the machine.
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

impl Count {
    /// Predicts the whole count with all its stages, whatever shard, checkpoint or time limit is
    /// set. The threads may be more than this machine has: it samples on as many as fit its
    /// CPUs and the memory budget.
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
        let (problem, wanted) = self.checked()?;
        let resources = self.options.resources()?;
        let main = Planned::choose(&problem, wanted, None)?;
        let extras = extra_passes(&main.header, &self.request, None)?;
        let seed = seed.unwrap_or_else(fresh_seed);
        let sampling = match sampling {
            Sampling::Timed(time) => Sampling::Timed(time / (1 + extras.len() as u32)),
            probes => probes,
        };

        let mut estimate = predict(&main, &resources, sampling, seed, &mut observe)?;
        for extra in &extras {
            estimate.add_stage(&predict(&extra.planned, &resources, sampling, seed, &mut observe)?);
        }
        Ok(estimate)
    }
}

impl Estimate {
    /// Stages follow each other, so their times add up and their memory does not.
    fn add_stage(&mut self, stage: &Estimate) {
        let sum = |first: Measured, second: Measured| Measured {
            value: first.value + second.value,
            error: first.error.hypot(second.error),
        };
        self.seconds = sum(self.seconds, stage.seconds);
        self.core_seconds = sum(self.core_seconds, stage.core_seconds);
        self.memory_bytes = self.memory_bytes.max(stage.memory_bytes);
        self.least_memory_bytes = self.least_memory_bytes.max(stage.least_memory_bytes);
        self.probes += stage.probes;
    }
}

/// The estimate of one plan.
fn predict(
    planned: &Planned,
    resources: &Resources,
    sampling: Sampling,
    seed: u64,
    observe: Observer,
) -> Result<Estimate, Error> {
    let Planned { header, plan } = planned;
    let besides_probes = |threads| overhead(0) + resources.stack * threads as u64;
    let needs = |threads| plan.probe_memory(threads) + besides_probes(threads);
    let fits = |&threads: &usize| needs(threads) <= resources.memory;
    let samplers = (1..=resources.threads.min(available_threads())).rfind(fits);
    let samplers = samplers.ok_or(Error::NotEnoughMemory {
        needed: needs(1),
        allowed: resources.memory,
        threads: 1,
        threads_that_fit: None,
    })?;
    let memory = resources.memory - besides_probes(samplers);
    let sampler = plan.sampler(resources.simd, samplers, memory, resources.threads);
    let sampled = match header.units {
        0 => Sampled::default(),
        _ => sample(&*sampler, sampling, seed, &thread_pool(samplers)?, &resources.stop, observe)?,
    };

    let heaviest = planned.units().map(|unit| planned.cost(unit)).max().unwrap_or(0);
    let share = on_cores(1.0, heaviest as f64 / header.cost.max(1) as f64, resources.threads);
    let core_seconds = sampled.measure(|probe: &Probe| probe.seconds);
    let workers = resources.threads.min(header.units).max(1);
    let least_memory_bytes =
        Needs { plan: &**plan, records: header.units, resources }.least(workers);
    let looks_ahead = saturating_seconds(core_seconds.value * share) > LOOK_AHEAD_AFTER;
    let spare = plan.ample_memory(workers) - plan.memory(workers)
        + if looks_ahead { plan.probe_memory(1) } else { 0 };
    Ok(Estimate {
        problem: header.problem.clone(),
        engine: header.plan.engine(),
        plan: header.plan.to_string(),
        simd: sampler.simd(),
        threads: resources.threads,
        units: header.units,
        seconds: Measured { value: core_seconds.value * share, error: core_seconds.error * share },
        core_seconds,
        list_seconds: sampled.measure(|probe| probe.list_seconds),
        steps: sampled.measure(|probe| probe.steps),
        count: sampled.measure(|probe| probe.count),
        memory_bytes: least_memory_bytes + spare,
        least_memory_bytes,
        probes: sampled.probes(),
        seed,
    })
}
