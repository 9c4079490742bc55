//! The things that a caller runs: a count, an estimate, a merge and a verification.
//!
//! [`Count`] gathers the settings. `execute` turns them into a plan and a list of pending units,
//! `drive` hands those to the workers, and the calling thread tallies and saves what comes back.

mod count;
mod deal;
mod drive;
mod estimate;
mod execute;
mod memory;
mod merge;
mod meter;
mod saver;
mod tally;
#[cfg(test)]
mod tests;
mod verify;

pub use count::{Count, Outcome};
pub use estimate::{Estimate, Measured, Sampling};
pub use merge::{Merge, Merged};
pub use tally::{Check, CrossCheck, Quantity, Tally, Unique, Verdict};
pub use verify::{Sample, Verified, Verify, WrongUnit};
