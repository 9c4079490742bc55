//! Why a count could not be made. Each message names the cause and, where there is one, the remedy.

use crate::run::MAX_THREADS;

/// What can go wrong with a count, an estimate or a checkpoint.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The number of threads is 0, or above [`MAX_THREADS`].
    #[error("{0} is not a usable number of threads; choose 1 to {MAX_THREADS}")]
    ThreadsOutOfRange(usize),

    /// The system would not start the threads.
    #[error("cannot start {threads} threads: {reason}\nuse fewer, or raise the limit (ulimit -u)")]
    ThreadsRefused {
        /// How many were asked for.
        threads: usize,
        /// What the system said.
        reason: String,
    },
}
