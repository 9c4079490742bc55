//! The commands that count, and those that work on their checkpoints.

mod autosave;
mod count;
mod estimate;
mod job;
mod merge;
mod progress;
mod report;
mod resume;
mod table;
mod verify;

pub use count::CountArgs;
pub use estimate::EstimateArgs;
pub use merge::MergeArgs;
pub use verify::VerifyArgs;
