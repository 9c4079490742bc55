//! The one loop of every long job: pending units in; results, progress and saves out.
//!
//! | here | its job |
//! |---|---|
//! | `run.rs` | the loop itself. Start here |
//! | `resume.rs` | finds what earlier runs have saved |
//! | `assignment.rs` | one series of units to count, and who counts them |
//! | `needs.rs` | the memory that this takes |
//! | `queue.rs` | hands the parts of blocks to the workers |
//! | `collector.rs` | adds those parts up to finished units |
//! | `progress.rs` | says how far the work is |
//! | `saver.rs` | decides when to save, and rescues the work if the last save fails |

mod assignment;
mod collector;
mod needs;
mod progress;
mod queue;
mod resume;
mod run;
mod saver;

pub(super) use assignment::{Assignment, CountedBy};
pub(super) use needs::{Needs, overhead};
pub(super) use resume::Saved;
pub use run::Effort;
pub(super) use run::{Ended, Runner};
