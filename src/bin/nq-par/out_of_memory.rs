//! Makes a lack of memory an error and not an abort. It is a matter for the whole process, so the
//! library cannot see to it. This is the program's only unsafe code.

#![allow(unsafe_code)]

use std::sync::OnceLock;

use nq_par::Stop;

static SAVING: OnceLock<Stop> = OnceLock::new();

/// Names the stop of work that should get the time to save, if memory runs out.
pub fn let_save(stop: &Stop) {
    SAVING.get_or_init(|| stop.clone());
}

/// Call it before any thread is started.
pub fn prepare() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    limit_arenas();
    #[cfg(unix)]
    // SAFETY: the action only uses atomics, `errno`, `write`, `nanosleep` and `_exit`, all of which
    // a signal handler may. It neither allocates nor panics.
    let _ = unsafe { signal_hook::low_level::register(signal_hook::consts::SIGABRT, on_abort) };
}

/// glibc reserves 64 MiB of addresses for each thread that allocates, which soon uses up
/// `ulimit -v`. Under that limit the threads share a few arenas instead.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn limit_arenas() {
    use rustix::process::{Resource, getrlimit};
    const ADDRESSES_PER_ARENA: u64 = 2 << 30;
    if let Some(limit) = getrlimit(Resource::As).current {
        let arenas = (limit / ADDRESSES_PER_ARENA).clamp(1, 1024) as libc::c_int;
        // SAFETY: it takes no pointers, and no other thread is in the allocator yet.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, arenas) };
    }
}

/// The large allocations fail softly. When a small one fails, in Rust or in libc, the thread aborts
/// with `ENOMEM` still set. Any other abort takes its course.
#[cfg(unix)]
fn on_abort() {
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::{io, thread, time::Duration};

    const MESSAGE: &[u8] = b"error: the system refused more memory; what was saved is safe\n\
        use fewer threads or a smaller --memory, or raise the limit (ulimit -v)\n";
    static IS_TOLD: AtomicBool = AtomicBool::new(false);

    if io::Error::last_os_error().kind() != io::ErrorKind::OutOfMemory {
        return;
    }
    if !IS_TOLD.swap(true, Ordering::Relaxed) {
        let _ = rustix::io::write(rustix::stdio::stderr(), MESSAGE);
    }
    // This thread cannot go on, but the one that saves can.
    if let Some(stop) = SAVING.get() {
        stop.request();
        thread::sleep(Duration::from_secs(1));
    }
    signal_hook::low_level::exit(2);
}
