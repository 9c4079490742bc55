//! Keeps the threads of a pool at work, while the calling thread watches.

use std::convert::Infallible;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use rayon::ThreadPool;

use crate::engine::Halt;
use crate::error::Error;

const TICK: Duration = Duration::from_millis(100);

/// So that workers with tiny tasks cannot keep the caller from ever finishing a batch.
const LARGEST_BATCH: usize = 1 << 20;

/// Calls `work` again and again on each thread of the pool, with that thread's number. Once a call
/// gives `None` or halts, no more are begun, but those in flight go on. A stop is no error.
///
/// `watch` runs on the calling thread with the new results: every tick, and as soon as the last
/// worker has ended. If it fails, the work ends in the same way.
pub(super) fn run_workers<T: Send>(
    pool: &ThreadPool,
    work: impl Fn(usize) -> Result<Option<T>, Halt> + Sync,
    mut watch: impl FnMut(Vec<T>) -> Result<(), Error>,
) -> Result<(), Error> {
    let (is_over, failure) = (AtomicBool::new(false), OnceLock::new());
    let (results, finished) = mpsc::channel();
    // Nothing is ever sent here. The channel closes when the last worker drops its end.
    let (alive, all_ended) = mpsc::channel::<Infallible>();

    pool.in_place_scope(|scope| {
        for worker in 0..pool.current_num_threads() {
            let (is_over, failure, work, results) = (&is_over, &failure, &work, &results);
            let alive = alive.clone();
            scope.spawn(move |_| {
                let (_alive, _end) = (alive, EndOnDrop(is_over));
                while !is_over.load(Relaxed) {
                    match work(worker) {
                        Ok(Some(result)) => _ = results.send(result),
                        Ok(None) | Err(Halt::Stopped) => break,
                        Err(Halt::OutOfMemory { bytes }) => {
                            let _ = failure.set(Error::OutOfMemory { bytes });
                            break;
                        }
                    }
                }
            });
        }
        drop(alive);

        let _end = EndOnDrop(&is_over);
        while all_ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            watch(finished.try_iter().take(LARGEST_BATCH).collect())?;
        }
        watch(finished.try_iter().collect())
    })?;
    failure.into_inner().map_or(Ok(()), Err)
}

/// Ends the work of all threads, so that a panic on any of them surfaces now and not in hours.
struct EndOnDrop<'a>(&'a AtomicBool);

impl Drop for EndOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}
