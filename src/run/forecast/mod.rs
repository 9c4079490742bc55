//! How long work will take.
//!
//! | here | its job |
//! |---|---|
//! | `pace.rs` | the one model of the time left, and what finished units say of it |
//! | `lookahead.rs` | probes the work ahead of a running count, until its finished units can tell |
//! | `sampling.rs` | probes a whole plan for an estimate, and says how sure that is |

mod lookahead;
mod pace;
mod sampling;

pub(super) use lookahead::{LOOK_AHEAD_AFTER, Lookahead};
pub(super) use pace::{Evidence, Stretches, core_time_left, on_cores, saturating_seconds};
pub use sampling::{Measured, Sampling};
pub(super) use sampling::{Sampled, fresh_seed, sample};
