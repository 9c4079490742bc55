//! Turns signals and the time limit into a [`Stop`], and remembers which of them came.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use nq_par::{Error, Stop};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::exit::{Failure, Status};
use crate::out_of_memory;

pub struct Interrupt {
    stop: Stop,
    /// The latest signal, or 0.
    signal: Arc<AtomicUsize>,
    deadline: Option<Instant>,
}

impl Interrupt {
    /// From here on a signal no longer ends the process, however often it comes: the work must
    /// watch [`stop`](Self::stop).
    pub fn watch(time_limit: Option<Duration>) -> Result<Interrupt, Failure> {
        let raised = Arc::new(AtomicBool::new(false));
        let signal = Arc::new(AtomicUsize::new(0));
        for number in stopping_signals() {
            flag::register_usize(number, Arc::clone(&signal), number as usize)?;
            flag::register(number, Arc::clone(&raised))?;
        }
        // A file size limit should fail a write, as a full disk does, and not end the process.
        #[cfg(unix)]
        flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
        #[cfg(unix)]
        get_notice_of_the_cpu_limit();

        let stop = Stop::from(raised);
        out_of_memory::let_save(&stop);
        let deadline = time_limit.and_then(|limit| Instant::now().checked_add(limit));
        if let Some(limit) = time_limit {
            let stop = stop.clone();
            let timer = thread::Builder::new().spawn(move || {
                thread::sleep(limit);
                stop.request();
            });
            timer.map_err(|error| {
                Failure::new(format_args!(
                    "cannot start a thread for --time-limit: {error}\nraise the limit (ulimit -u)"
                ))
            })?;
        }
        Ok(Interrupt { stop, signal, deadline })
    }

    /// The library sizes its blocks of work by this, so that the time limit finds few unfinished.
    pub fn time_left(&self) -> Option<Duration> {
        Some(self.deadline?.saturating_duration_since(Instant::now()))
    }

    /// Whether the time limit has come, and no signal has.
    pub fn is_by_the_time_limit(&self) -> bool {
        self.time_left() == Some(Duration::ZERO) && self.status() == Status::Unfinished
    }

    pub fn stop(&self) -> &Stop {
        &self.stop
    }

    /// A stop that cut the reading of a file short ends the command as any other stop does.
    pub fn explain(&self, error: Error) -> Failure {
        if matches!(error, Error::Stopped) { Failure::Stopped(self.status()) } else { error.into() }
    }

    /// How a command ends whose work was stopped.
    pub fn status(&self) -> Status {
        match self.signal.load(Ordering::SeqCst) {
            0 => Status::Unfinished,
            signal => Status::Signalled(signal as u8),
        }
    }
}

/// XCPU comes at the soft limit on processor time, and KILL at the hard one. `ulimit -t` makes the
/// two equal, so the soft one is brought forward to leave every CPU two seconds.
#[cfg(unix)]
fn get_notice_of_the_cpu_limit() {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    let Rlimit { current: Some(soft), maximum: Some(hard) } = getrlimit(Resource::Cpu) else {
        return;
    };
    let notice = (2 * nq_par::available_threads() as u64).min(hard / 2);
    let current = Some(soft.min(hard - notice));
    let _ = setrlimit(Resource::Cpu, Rlimit { current, maximum: Some(hard) });
}

/// All that a terminal, a scheduler or a resource limit sends before it kills.
#[cfg(unix)]
fn stopping_signals() -> Vec<c_int> {
    use signal_hook::consts::{SIGALRM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGXCPU};
    let mut signals = vec![SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, SIGALRM];
    // Where the system does not say, go by the sign of nohup: it takes the terminal away.
    let under_nohup =
        is_ignored(SIGHUP).unwrap_or_else(|| !std::io::IsTerminal::is_terminal(&std::io::stderr()));
    if !under_nohup {
        signals.push(SIGHUP);
    }
    signals
}

#[cfg(not(unix))]
fn stopping_signals() -> Vec<c_int> {
    vec![SIGINT, SIGTERM]
}

/// Whether the parent left this signal ignored. Only Linux tells that to safe code.
#[cfg(unix)]
fn is_ignored(signal: c_int) -> Option<bool> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    Some(u128::from_str_radix(mask.trim(), 16).ok()? >> (signal - 1) & 1 == 1)
}
