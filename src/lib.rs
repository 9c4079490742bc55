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
//! | predict the time and the result of a count | [`Count::estimate`] |
//! | add up the checkpoints of shards | [`Merge`] |
//! | count a checkpoint's units again in another way | [`Verify`] |
//! | list, find, check, read and draw boards | [`board`] |
//!
//! The library never prints or exits, and leaves rayon's global pool alone. With
//! `default-features = false` it builds without the command line's dependencies.

pub mod board;
mod checkpoint;
mod engine;
mod error;
mod known;
mod run;
mod simd;
mod stop;
mod symmetric;

pub use checkpoint::{Merge, Merged, Sample, Verified, Verify, WrongUnit};
pub use engine::{Engine, MAX_N};
pub use error::{CheckpointFault, Error};
pub use run::{
    Check, Count, CrossCheck, Estimate, Event, MAX_THREADS, Measured, Outcome, Progress, Quantity,
    Sampling, Shard, Stage, Tally, Unique, Verdict, available_threads,
};
pub use simd::Simd;
pub use stop::Stop;

/// Makes the README's Rust example a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
