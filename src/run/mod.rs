//! The things that a caller runs. Each is thin, over the runner and the forecast.
//!
//! | here | its job |
//! |---|---|
//! | `count/`, `merge.rs`, `verify/` | the long jobs: each says which units it wants, and reports on them |
//! | `status/`, `publish/` | look at files, and count nothing |
//! | `runner/` | the one loop: pending units in; results, progress and saves out |
//! | `forecast/` | estimates, and the time left |
//! | `answer/` | adds up results, and checks the sum |
//! | `planned.rs`, `deal.rs` | a problem with its plan, and which of its units a shard gets |
//! | `options.rs`, `memory.rs`, `workers.rs` | the threads, memory and time that a job may use |

mod answer;
mod count;
mod deal;
mod forecast;
mod memory;
mod merge;
mod options;
mod planned;
mod publish;
mod runner;
mod status;
#[cfg(test)]
mod tests;
mod verify;
mod workers;

pub use answer::{Breakdown, Check, CrossCheck, Quantity, Tally, Unique, Verdict};
pub use count::{Checkpoint, Count, Estimate, Outcome, Scaling};
pub use forecast::{Measured, Sampling};
pub use merge::{Merge, Merged};
pub use publish::{Publish, Published};
pub use runner::Effort;
pub use status::{AuditStatus, Campaign, CampaignStatus, Running, Status, Statuses};
pub use verify::{Mend, Mended, Sample, Suspect, Verified, Verify, WrongUnit};
