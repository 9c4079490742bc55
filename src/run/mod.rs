//! The things that a caller runs: a count, an estimate, a bench, a merge, a look at the status of
//! runs, and a verification.
//!
//! [`Count`] gathers the settings. `execute` turns them into a plan and a list of pending units,
//! `drive` hands those to the workers, and the calling thread tallies and saves what comes back.
//! `forecast` is the one model of the time left; `meter` and `scout` feed it during a count.

mod bench;
mod breakdown;
mod count;
mod deal;
mod drive;
mod estimate;
mod execute;
mod forecast;
mod memory;
mod merge;
mod meter;
mod needs;
mod resume;
mod saver;
mod scout;
mod status;
mod tally;
#[cfg(test)]
mod tests;
mod verify;

pub use bench::Scaling;
pub use breakdown::Breakdown;
pub use count::{Count, Outcome};
pub use estimate::{Estimate, Measured, Sampling};
pub use merge::{Merge, Merged};
pub use resume::Checkpoint;
pub use status::{Running, Status, Statuses};
pub use tally::{Check, CrossCheck, Quantity, Tally, Unique, Verdict};
pub use verify::{Sample, Verified, Verify, WrongUnit};
