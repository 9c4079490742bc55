//! Counts and tables, and what else can be done with a count's settings.
//!
//! | here | its job |
//! |---|---|
//! | `settings.rs` | [`Count`], as a caller builds it |
//! | `run.rs` | runs it |
//! | `passes.rs` | the further passes of a unique count and of a cross-check |
//! | `estimate.rs`, `bench.rs` | predict it, and time it on more and more threads |
//! | `checkpoint.rs` | makes it from a file alone |

mod bench;
mod checkpoint;
mod estimate;
mod passes;
mod run;
mod settings;

pub use bench::Scaling;
pub use checkpoint::Checkpoint;
pub use estimate::Estimate;
pub(super) use passes::{check_request, count_passes, extra_passes, tally_of};
pub use run::Outcome;
pub use settings::Count;
