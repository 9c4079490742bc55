//! Puts the units of any plan on a thread pool: shards, cancellation, progress and saving.
//!
//! [`Count`] gathers the settings. `execute` turns them into a plan and a list of pending units,
//! `drive` hands those to the workers, and the calling thread tallies and saves what comes back.

mod count;
mod drive;
mod estimate;
mod event;
mod execute;
mod job;
mod memory;
mod meter;
mod pool;
mod saver;
mod shard;
mod tally;

pub use count::{Count, Outcome};
pub(crate) use drive::drive;
pub(crate) use estimate::fresh_seed;
pub use estimate::{Estimate, Measured, Sampling};
pub(crate) use event::Observer;
pub use event::{Event, Progress, Stage};
pub(crate) use job::Job;
pub(crate) use meter::saturating_seconds;
pub(crate) use pool::thread_pool;
pub use pool::{MAX_THREADS, available_threads};
pub use shard::Shard;
pub(crate) use shard::{MAX_SHARDS, deal};
pub use tally::{Check, CrossCheck, Quantity, Tally, Unique, Verdict};

#[cfg(test)]
mod tests;
