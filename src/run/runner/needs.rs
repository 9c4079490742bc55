//! The memory that a job needs, and how it shares out its budget.

use crate::checkpoint::Record;
use crate::engine::Plan;
use crate::error::Error;
use crate::pool::useful_threads;
use crate::run::options::Resources;

/// What the runner keeps for a unit: its places among the pending ones and in the queue, and its
/// record in a vector that grows by doubling. The ledger's index takes less than that vector's slack.
const BYTES_PER_UNIT: u64 = (2 * size_of::<u32>() + 2 * size_of::<Record>()) as u64;

/// The program itself, its buffers and the allocator's slack.
const FIXED_BYTES: u64 = 8 << 20;

/// The memory that a run with so many records takes besides its threads' and its engine's.
pub(in crate::run) fn overhead(records: usize) -> u64 {
    FIXED_BYTES + records as u64 * BYTES_PER_UNIT
}

/// Whether so many records may be read. A small file always may, since a finished one needs no more.
pub(super) fn holds_records(resources: &Resources, records: usize) -> bool {
    overhead(records) <= resources.memory.max(2 * FIXED_BYTES)
}

/// A run that counts by a plan, and holds so many records in the end.
pub(in crate::run) struct Needs<'a> {
    pub plan: &'a dyn Plan,
    pub records: usize,
    pub resources: &'a Resources<'a>,
}

impl Needs<'_> {
    /// The least memory with which `threads` threads can count.
    pub fn least(&self, threads: usize) -> u64 {
        self.plan.memory(threads).saturating_add(self.besides_the_engine(threads))
    }

    /// How many threads to start for some pending units. Threads beyond one for each unit only
    /// share the parts of long ones, so the budget may leave those out.
    pub(super) fn workers(&self, pending: usize) -> Result<usize, Error> {
        let threads = useful_threads(self.resources.threads);
        let fewest = threads.min(pending);
        let fits = |&workers: &usize| self.least(workers) <= self.resources.memory;
        (fewest..=threads).rfind(fits).ok_or_else(|| self.refusal(fewest))
    }

    /// Says what `threads` threads would need, and how many would do with the budget.
    pub(super) fn refusal(&self, threads: usize) -> Error {
        let (needed, allowed) = (self.least(threads), self.resources.memory);
        let threads_that_fit = (1..threads).rfind(|&fewer| self.least(fewer) <= allowed);
        Error::NotEnoughMemory { needed, allowed, threads, threads_that_fit }
    }

    /// The memory for the counter of `threads` threads, which fit, and that for the sampler of the
    /// time left. The sampler gets only what the count has no use for.
    pub(super) fn divide(&self, threads: usize) -> (u64, Option<u64>) {
        let free = self.resources.memory - self.besides_the_engine(threads);
        let for_sampler = self.plan.probe_memory(1);
        let rest = free.saturating_sub(for_sampler + self.resources.stack);
        if self.resources.options.forecast && rest >= self.plan.ample_memory(threads) {
            (rest, Some(for_sampler))
        } else {
            (free, None)
        }
    }

    fn besides_the_engine(&self, threads: usize) -> u64 {
        overhead(self.records) + self.resources.stack * threads as u64
    }
}
