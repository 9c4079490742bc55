//! The one parallel loop: workers take numbered tasks in order, and the caller watches.
//!
//! One shared cursor, and not a split of the range, because neighbouring units share lists and
//! heavy units must start first. A task costs two atomic operations and wakes nobody.

use std::convert::Infallible;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use rayon::ThreadPool;

use crate::stop::Stopped;

const TICK: Duration = Duration::from_millis(100);

/// So that workers with tiny tasks cannot keep the caller from ever finishing a batch.
const LARGEST_BATCH: usize = 1 << 20;

/// Runs `work` on tasks `0..tasks`. Once a task is stopped, no more are begun.
///
/// `watch` runs on the calling thread with the new results: every tick, and as soon as the last
/// worker has ended.
pub(crate) fn drive<T: Send>(
    pool: &ThreadPool,
    workers: usize,
    tasks: usize,
    work: impl Fn(usize) -> Result<T, Stopped> + Sync,
    mut watch: impl FnMut(Vec<T>),
) {
    let cursor = Cursor { next: AtomicUsize::new(0), tasks };
    let (results, finished) = mpsc::channel();
    // Nothing is ever sent here. The channel closes when the last worker drops its end.
    let (alive, all_ended) = mpsc::channel::<Infallible>();

    pool.in_place_scope(|scope| {
        for _ in 0..workers {
            let (cursor, work, results, alive) = (&cursor, &work, &results, alive.clone());
            scope.spawn(move |_| {
                let _alive = alive;
                let _end = EndOnDrop(cursor);
                while let Some(Ok(result)) = cursor.take().map(work) {
                    let _ = results.send(result);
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
