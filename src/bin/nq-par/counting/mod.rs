//! The commands that count, and those that work on their checkpoints.
//!
//! Each command has a file or a folder of its name. These are what they share:
//!
//! | here | its job |
//! |---|---|
//! | `job.rs`, `saving.rs` | the flags that say what to count, and where to save it |
//! | `autosave.rs` | where a run saves if nobody said |
//! | `progress.rs` | shows what a running job reports |
//! | `report.rs`, `answer.rs`, `rows.rs` | put a result in words and fields, and print those |
//! | `ending.rs` | what a run says of its saved work, and of failed checks, when it ends |

mod answer;
mod autosave;
mod bench;
mod count;
mod ending;
mod estimate;
mod job;
mod mend;
mod merge;
mod progress;
mod publish;
mod report;
mod rows;
mod saving;
mod set_if;
mod status;
mod verify;

pub use bench::BenchArgs;
pub use count::CountArgs;
pub use estimate::EstimateArgs;
pub use mend::MendArgs;
pub use merge::MergeArgs;
pub use publish::PublishArgs;
pub use status::StatusArgs;
pub use verify::VerifyArgs;
