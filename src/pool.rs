//! Each job gets a thread pool of its own, so that rayon's global one stays the caller's.

use std::thread::available_parallelism;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::Error;
use crate::limits::MAX_THREADS;

/// The size that Rust gives a thread's stack by default. All of it counts against `ulimit -v`.
pub(crate) const STACK_BYTES: usize = 2 << 20;

/// More threads on one CPU count no faster, and a stop has to wait until each has had its turn.
const MOST_THREADS_PER_CPU: usize = 32;

/// The number of CPUs that this process may use, after its affinity mask and cgroup quotas.
pub fn available_threads() -> usize {
    // num_cpus reads the quota of the process's own cgroup, and std those of its ancestors too.
    let within_quotas = available_parallelism().map_or(usize::MAX, usize::from);
    num_cpus::get().min(within_quotas).clamp(1, MAX_THREADS)
}

/// How many of the threads that were asked for are started.
pub(crate) fn useful_threads(threads: usize) -> usize {
    if threads <= MOST_THREADS_PER_CPU {
        return threads;
    }
    threads.min(MOST_THREADS_PER_CPU * available_threads())
}

pub(crate) fn check_threads(threads: usize) -> Result<usize, Error> {
    let is_usable = (1..=MAX_THREADS).contains(&threads);
    if is_usable { Ok(threads) } else { Err(Error::ThreadsOutOfRange(threads)) }
}

pub(crate) fn thread_pool(threads: usize) -> Result<ThreadPool, Error> {
    ThreadPoolBuilder::new()
        .num_threads(useful_threads(check_threads(threads)?))
        .thread_name(|index| format!("nq-par-{index}"))
        .build()
        .map_err(|error| Error::ThreadsRefused { threads, reason: error.to_string() })
}
