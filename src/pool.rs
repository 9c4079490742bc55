//! Each job gets a thread pool of its own, so that rayon's global one stays the caller's.

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::Error;
use crate::limits::MAX_THREADS;

/// The number of CPUs that this process may use, after its affinity mask and cgroup quota.
pub fn available_threads() -> usize {
    num_cpus::get().clamp(1, MAX_THREADS)
}

pub(crate) fn check_threads(threads: usize) -> Result<usize, Error> {
    let is_usable = (1..=MAX_THREADS).contains(&threads);
    if is_usable { Ok(threads) } else { Err(Error::ThreadsOutOfRange(threads)) }
}

pub(crate) fn thread_pool(threads: usize) -> Result<ThreadPool, Error> {
    ThreadPoolBuilder::new()
        .num_threads(check_threads(threads)?)
        .thread_name(|index| format!("nq-par-{index}"))
        .build()
        .map_err(|error| Error::ThreadsRefused { threads, reason: error.to_string() })
}
