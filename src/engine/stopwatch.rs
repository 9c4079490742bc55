//! The processor time of one thread, which other load on its core does not lengthen.

use std::marker::PhantomData;
use std::time::Duration;

/// A reading is a system call, so time only work of tens of microseconds or more.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stopwatch {
    started: Duration,
    /// Each thread has its own clock, so a stopwatch cannot be sent to another.
    thread: PhantomData<*const ()>,
}

impl Stopwatch {
    pub fn start() -> Stopwatch {
        Stopwatch { started: thread_time(), thread: PhantomData }
    }

    pub fn elapsed(&self) -> Duration {
        thread_time().saturating_sub(self.started)
    }
}

#[cfg(any(target_os = "linux", target_os = "macos", target_os = "freebsd"))]
fn thread_time() -> Duration {
    use rustix::time::{ClockId, clock_gettime};
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

/// The wall clock. Windows keeps a thread's time in ticks of 16 ms, longer than many probes.
#[cfg(not(any(target_os = "linux", target_os = "macos", target_os = "freebsd")))]
fn thread_time() -> Duration {
    use std::{sync::LazyLock, time::Instant};
    static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
    EPOCH.elapsed()
}
