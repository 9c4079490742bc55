//! The one parallel loop: workers take numbered tasks in order, and the caller watches.
//!
//! One shared cursor, and not a split of the range, because neighbouring units share lists and
//! heavy units must start first. A task costs two atomic operations and wakes nobody.

use std::convert::Infallible;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use rayon::ThreadPool;

use crate::engine::Halt;
use crate::error::Error;

const TICK: Duration = Duration::from_millis(100);

/// So that workers with tiny tasks cannot keep the caller from ever finishing a batch.
const LARGEST_BATCH: usize = 1 << 20;

/// Runs `work` on tasks `0..tasks`. Once a task halts, no more are begun, but those in flight
/// go on. A stop is no error.
///
/// `watch` runs on the calling thread with the new results: every tick, and as soon as the last
/// worker has ended.
pub(crate) fn drive<T: Send>(
    pool: &ThreadPool,
    workers: usize,
    tasks: usize,
    work: impl Fn(usize) -> Result<T, Halt> + Sync,
    mut watch: impl FnMut(Vec<T>),
) -> Result<(), Error> {
    let cursor = Cursor { next: AtomicUsize::new(0), tasks };
    let failure = OnceLock::new();
    let (results, finished) = mpsc::channel();
    // Nothing is ever sent here. The channel closes when the last worker drops its end.
    let (alive, all_ended) = mpsc::channel::<Infallible>();

    pool.in_place_scope(|scope| {
        for _ in 0..workers {
            let (cursor, work, results, alive) = (&cursor, &work, &results, alive.clone());
            let failure = &failure;
            scope.spawn(move |_| {
                let _alive = alive;
                let _end = EndOnDrop(cursor);
                while let Some(task) = cursor.take() {
                    match work(task) {
                        Ok(result) => _ = results.send(result),
                        Err(Halt::Stopped) => break,
                        Err(Halt::OutOfMemory { bytes }) => {
                            let _ = failure.set(Error::OutOfMemory { bytes });
                            break;
                        }
                    }
                }
            });
        }
        drop(alive);

        let _end = EndOnDrop(&cursor);
        while all_ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            watch(finished.try_iter().take(LARGEST_BATCH).collect());
        }
        watch(finished.try_iter().collect());
    });
    failure.into_inner().map_or(Ok(()), Err)
}

struct Cursor {
    next: AtomicUsize,
    tasks: usize,
}

impl Cursor {
    fn take(&self) -> Option<usize> {
        Some(self.next.fetch_add(1, Ordering::Relaxed)).filter(|&task| task < self.tasks)
    }
}

/// Withdraws the tasks that are left, so that a panic on any thread surfaces now and not in hours.
struct EndOnDrop<'a>(&'a Cursor);

impl Drop for EndOnDrop<'_> {
    fn drop(&mut self) {
        self.0.next.fetch_max(self.0.tasks, Ordering::Relaxed);
    }
}
