//! Counts the solutions of the N-Queens problem, exactly and in parallel.
//!
//! ```
//! let outcome = nq_par::Count::new(12).run()?;
//! assert_eq!(outcome.count(), Some(14_200));
//! # Ok::<(), nq_par::Error>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | count, with checkpoints, shards, progress and cancellation | [`Count`] |
//! | count leapers, the torus, symmetric solutions, or a table | [`Rules`], [`Count::symmetric`], [`Count::breakdown`] |
//! | predict the time and the result of a count | [`Count::estimate`] |
//! | go on from a checkpoint, whatever it is of | [`Checkpoint`] |
//! | count on many machines that come and go | [`Count::campaign`], [`Campaign`] |
//! | see how far runs are, and whether they are alive | [`Statuses`] |
//! | measure how a machine scales over threads | [`Count::bench`] |
//! | add up the checkpoints of shards | [`Merge`] |
//! | count a checkpoint's units again in another way | [`Verify`] |
//! | replace a campaign's wrong counts | [`Mend`] |
//! | write the folder that lets a stranger check a count | [`Publish`] |
//! | list, find, check, read and draw boards | [`board`] |
//!
//! The library never prints or exits, and leaves rayon's global pool alone. With
//! `default-features = false` it builds without the command line's dependencies.
//!
//! # Debug builds
//!
//! Without optimisation a count takes about 120 times as long. To optimise this crate in your
//! debug builds and tests too, put this in your workspace's `Cargo.toml`:
//!
//! ```toml
//! [profile.dev.package.nq-par]
//! opt-level = 3
//! ```

mod bits;
pub mod board;
mod checkpoint;
mod engine;
mod error;
mod event;
mod job;
mod known;
mod limits;
mod origin;
mod paths;
#[cfg(test)]
mod planted;
mod pool;
mod run;
mod simd;
mod stop;

pub use checkpoint::Digest;
/// Only for this crate's own benchmark. It may change in any release.
#[doc(hidden)]
pub use engine::tile_times;
pub use error::{CheckpointFault, Error};
pub use event::{Event, Progress, Stage};
pub use job::{By, Engine, Leaper, Method, PlanName, Problem, Rules, Shard, Turn};
pub use limits::{MAX_N, MAX_SYMMETRIC_N, MAX_THREADS};
pub use origin::{Counted, Run, VERSION, cpu_name};
pub use pool::available_threads;
pub use run::{
    AuditStatus, Breakdown, Campaign, CampaignStatus, Check, Checkpoint, Count, CrossCheck, Effort,
    Estimate, Measured, Mend, Mended, Merge, Merged, Outcome, Publish, Published, Quantity,
    Running, Sample, Sampling, Scaling, Status, Statuses, Suspect, Tally, Unique, Verdict,
    Verified, Verify, WrongUnit,
};
pub use simd::Simd;
pub use stop::Stop;

// Here, above both modules, since `board` rests on `error`.
impl From<board::Error> for Error {
    fn from(error: board::Error) -> Error {
        match error {
            board::Error::Stopped => Error::Stopped,
            other => Error::Board(Box::new(other)),
        }
    }
}

/// Makes the README's Rust example a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
