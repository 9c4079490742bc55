//! The commands that count, and those that work on their checkpoints.

mod autosave;
mod bench;
mod breakdown;
mod count;
mod estimate;
mod job;
mod merge;
mod progress;
mod report;
mod resume;
mod saving;
mod status;
mod table;
mod verify;

pub use bench::BenchArgs;
pub use count::CountArgs;
pub use estimate::EstimateArgs;
pub use merge::MergeArgs;
pub use status::StatusArgs;
pub use verify::VerifyArgs;
