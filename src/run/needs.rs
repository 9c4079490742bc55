//! The memory that a count needs, and how it shares out its budget.

use super::count::Setup;
use crate::checkpoint::Record;
use crate::engine::Plan;
use crate::error::Error;

/// What the run itself keeps for a unit: its place in the queue, and its record in a vector that
/// grows by doubling. While a checkpoint is read, its index takes less than that vector's slack.
const BYTES_PER_UNIT: u64 = (size_of::<u32>() + 2 * size_of::<Record>()) as u64;

/// The program itself, its buffers and the allocator's slack.
const FIXED_BYTES: u64 = 8 << 20;

/// The memory that a run of `units` units takes besides its threads' and its engine's.
pub(super) fn overhead(units: usize) -> u64 {
    FIXED_BYTES + units as u64 * BYTES_PER_UNIT
}

/// Whether so many records may be read. A small file always may, since a finished one needs no more.
pub(super) fn holds_records(setup: &Setup, records: usize) -> bool {
    overhead(records) <= setup.memory.max(2 * FIXED_BYTES)
}

/// A run that keeps the records of `units` units of a plan.
pub(super) struct Needs<'a> {
    pub plan: &'a dyn Plan,
    pub units: usize,
    pub setup: &'a Setup,
}

impl Needs<'_> {
    /// The least memory with which `threads` threads can count.
    pub fn least(&self, threads: usize) -> u64 {
        self.plan.memory(threads).saturating_add(self.besides_the_engine(threads))
    }

    /// Says what `threads` threads would need, and how many would do with the budget.
    pub fn refusal(&self, threads: usize) -> Error {
        let (needed, allowed) = (self.least(threads), self.setup.memory);
        let threads_that_fit = (1..threads).rfind(|&fewer| self.least(fewer) <= allowed);
        Error::NotEnoughMemory { needed, allowed, threads, threads_that_fit }
    }

    /// The memory for the counter of `threads` threads, which fit, and that for a scout. A scout
    /// gets only what the count has no use for.
    pub fn divide(&self, threads: usize) -> (u64, Option<u64>) {
        let free = self.setup.memory - self.besides_the_engine(threads);
        let for_scout = self.plan.probe_memory(1);
        let rest = free.saturating_sub(for_scout + self.setup.stack);
        if self.setup.forecast && rest >= self.plan.ample_memory(threads) {
            (rest, Some(for_scout))
        } else {
            (free, None)
        }
    }

    fn besides_the_engine(&self, threads: usize) -> u64 {
        overhead(self.units) + self.setup.stack * threads as u64
    }
}
