//! What an engine is: a plan of numbered, independent units, and a way to count one.
//!
//! An engine knows nothing of threads, files or terminals. The engines share no search code,
//! because their agreement is the evidence that a count is right.

mod auditor;
mod backtrack;
mod block;
mod choice;
mod recount;
mod reference;
mod running_costs;
mod split;
mod stopwatch;
mod tables;
mod theorem;
mod watch;

use std::ops::AddAssign;
use std::time::Duration;

pub(crate) use auditor::{Auditor, Recounter};
pub(crate) use block::{Block, in_one_part, in_parts, sum_of};
pub(crate) use choice::Wanted;
pub use split::tile_times;
pub(crate) use stopwatch::Stopwatch;
pub(crate) use watch::{Gauge, Watch};

use crate::job::{Method, PlanName};
use crate::simd::Simd;
use crate::stop::{Stop, Stopped};

/// A stop loses the unfinished units, so none should take longer than this.
const LONGEST_UNIT: Duration = Duration::from_secs(600);

/// A unit that is expected to take longer than this is cut into parts for threads to share.
const SHARED_FROM_SECONDS: f64 = 1.0;

/// Cuts a problem into units whose counts add up to its answer.
///
/// `name`, `units`, `cost` and each unit's count depend on the problem alone. Checkpoints and
/// shards rest on them, so they never change under a released name. The other methods belong to
/// the code that counts, and are free to change.
pub(crate) trait Plan: Send + Sync {
    fn name(&self) -> PlanName;

    /// Units are numbered in the order in which they should run: heavy ones early, and those
    /// that share lists side by side. There may be none.
    fn units(&self) -> usize;

    /// The modelled cost of a unit: at least 1, and the sum of all fits in 63 bits.
    fn cost(&self, unit: usize) -> u64;

    /// The least memory, in bytes, with which `threads` threads can count.
    fn memory(&self, threads: usize) -> u64;

    /// About what they take when memory is no object. With less they may be slower.
    fn ample_memory(&self, threads: usize) -> u64 {
        self.memory(threads)
    }

    /// The least with which they can [`probe`](Sampler::probe).
    fn probe_memory(&self, threads: usize) -> u64 {
        self.memory(threads)
    }

    /// About how long its longest unit takes on one core, by a model that is quick and gives the
    /// same on every machine. It is 0 where there is nothing to model.
    fn longest_unit_seconds(&self) -> f64 {
        0.0
    }

    /// The same, if that is over ten minutes.
    fn overlong_unit(&self) -> Option<Duration> {
        let longest = Duration::try_from_secs_f64(self.longest_unit_seconds());
        Some(longest.unwrap_or(Duration::MAX)).filter(|&longest| longest > LONGEST_UNIT)
    }

    /// Adds a unit's result to the answer, which has [`Problem::numbers_in_answer`] numbers. Only
    /// the plan of a table has more than one.
    ///
    /// [`Problem::numbers_in_answer`]: crate::job::Problem::numbers_in_answer
    fn add_to(&self, answer: &mut [u128], _unit: usize, result: &[u128]) {
        answer.iter_mut().zip(result).for_each(|(sum, number)| *sum += number);
    }

    /// What the threads of one run share. `simd` is available, and `memory` at least what
    /// their work asks for.
    fn counter(&self, simd: Simd, threads: usize, memory: u64) -> Box<dyn Sampler + '_>;

    /// A counter whose `threads` only probe, to predict a count on `_counting_threads`.
    fn sampler(
        &self,
        simd: Simd,
        threads: usize,
        memory: u64,
        _counting_threads: usize,
    ) -> Box<dyn Sampler + '_> {
        self.counter(simd, threads, memory)
    }

    /// The same kernel, set to reach each unit's result along another way, at about the same price.
    /// A fault of the hardware is then most unlikely to give the same wrong number twice.
    fn rerun(&self, simd: Simd, threads: usize, memory: u64) -> Box<dyn Counter + '_>;

    /// What counts its units again, by code that the counter does not share. `simd` is available.
    fn auditor(&self, method: Method, simd: Simd) -> Box<dyn Auditor + '_>;
}

/// Counts the units of one plan, on any number of threads at once. Each method notices a
/// [`Stop`] within a fraction of a second.
///
/// The runner takes units from the front of those that are pending, as many as `block_len` says,
/// and opens them as one [`Block`]. Its threads then share that block's parts. A thread that finds
/// no part to take opens the next block, so several may be open at once.
pub(crate) trait Counter: Send + Sync {
    /// The instructions that it really uses.
    fn simd(&self) -> Simd;

    /// May put the pending units, which are in ascending order, into one that makes better blocks.
    fn arrange(&self, _pending: &mut [u32]) {}

    /// How many of the first `pending` units to count together, and at least one. They should take
    /// all threads no longer than `within`, since a stop loses an unfinished block. This is called
    /// under a lock, so it must be quick. The units come as `arrange` has left them, but an
    /// audit's sample may come in any order.
    fn block_len(&self, _pending: &[u32], _within: Duration) -> usize {
        1
    }

    /// Prepares the count of some units that `block_len` has put together.
    fn open(&self, units: &[u32], stop: &Stop) -> Result<Box<dyn Block + '_>, Halt>;

    /// The work done so far.
    fn work(&self) -> Work {
        Work::default()
    }

    /// One unit's count, on this thread.
    #[cfg(test)]
    fn count(&self, unit: usize, watch: &Watch) -> Result<u128, Halt> {
        Ok(self.open(&[unit as u32], watch.stop)?.count_alone(watch)?[0])
    }
}

/// A counter that can also predict the whole job.
pub(crate) trait Sampler: Counter {
    /// Does a small piece of the job and scales it up to the whole.
    ///
    /// `position`, in [0, 1), picks the piece along the plan's cost, and `seed` makes any further
    /// choice. Over uniform positions and seeds, the mean of the probes is the true total.
    fn probe(&self, position: f64, seed: u64, stop: &Stop) -> Result<Probe, Halt>;
}

/// Why a piece of work gave no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    Stopped,
    /// The system refused this many bytes.
    OutOfMemory {
        bytes: u64,
    },
}

impl From<Stopped> for Halt {
    fn from(_: Stopped) -> Halt {
        Halt::Stopped
    }
}

/// Makes room for `more` items, where growing the vector by itself would abort on a refusal.
pub(crate) fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result<(), Halt> {
    let bytes = more.saturating_mul(size_of::<T>()) as u64;
    items.try_reserve_exact(more).map_err(|_| Halt::OutOfMemory { bytes })
}

/// Makes `items` at least so long. What they held is lost, so that two copies never coexist.
pub(crate) fn grow_to<T: Clone + Default>(items: &mut Vec<T>, len: usize) -> Result<(), Halt> {
    if items.len() < len {
        *items = Vec::new();
        reserve(items, len)?;
        items.resize(len, T::default());
    }
    Ok(())
}

/// One estimate of the whole job.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Probe {
    pub count: f64,
    /// On one thread, lists included, by a [`Stopwatch`].
    pub seconds: f64,
    /// The part of `seconds` that goes into lists.
    pub list_seconds: f64,
    /// As in [`Work::steps`].
    pub steps: f64,
}

/// What a counter has done.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Work {
    /// Steps of the engine's inner loop. They depend on which units are counted together, but not
    /// on the machine.
    pub steps: u64,
    /// Time spent building lists, over all threads.
    pub list_time: Duration,
}

impl AddAssign for Work {
    fn add_assign(&mut self, more: Work) {
        self.steps += more.steps;
        self.list_time += more.list_time;
    }
}
