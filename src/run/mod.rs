//! Puts the units of any plan on a thread pool.

mod pool;

pub(crate) use pool::thread_pool;
pub use pool::{MAX_THREADS, available_threads};
