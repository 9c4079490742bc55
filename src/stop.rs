//! Cancellation, shared by every search.

use std::convert::Infallible;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{io, thread};

/// Asks running work to end early. Clones share one flag, so any thread may keep one.
#[derive(Clone, Debug, Default)]
pub struct Stop {
    flag: Arc<AtomicBool>,
    /// Flags that also end the work, but which a request here leaves alone.
    outer: Vec<Arc<AtomicBool>>,
}

/// The work was abandoned because a [`Stop`] was requested.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stopped;

impl Stop {
    /// A flag that nobody has raised yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks all work that holds this flag to end.
    pub fn request(&self) {
        self.flag.store(true, Ordering::Relaxed);
    }

    /// Whether [`request`](Self::request) has been called.
    #[inline]
    pub fn is_requested(&self) -> bool {
        let is_raised = |flag: &Arc<AtomicBool>| flag.load(Ordering::Relaxed);
        is_raised(&self.flag) || self.outer.iter().any(is_raised)
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<(), Stopped> {
        if self.is_requested() { Err(Stopped) } else { Ok(()) }
    }

    /// A stop that follows this one, and can also be requested alone.
    pub(crate) fn inner(&self) -> Stop {
        Stop {
            flag: Arc::default(),
            outer: self.outer.iter().chain([&self.flag]).cloned().collect(),
        }
    }

    /// Runs `work` with an [`inner`](Self::inner) stop that comes after `limit`. It fails only if
    /// the timer's thread cannot start.
    pub(crate) fn within<R>(
        &self,
        limit: Duration,
        work: impl FnOnce(&Stop) -> R,
    ) -> io::Result<R> {
        let inner = &self.inner();
        // The timer's thread could start too late for a limit that has all but passed.
        if limit < Duration::from_millis(1) {
            inner.request();
        }
        thread::scope(|scope| {
            // Nothing is ever sent. The channel closes when the work ends, which frees the timer.
            let (_working, ended) = mpsc::channel::<Infallible>();
            thread::Builder::new().spawn_scoped(scope, move || {
                let _ = ended.recv_timeout(limit);
                inner.request();
            })?;
            Ok(work(inner))
        })
    }
}

/// Watches a flag that something else raises, such as a signal handler.
impl From<Arc<AtomicBool>> for Stop {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Stop { flag, outer: Vec::new() }
    }
}
