//! The settings that every long job has: where it saves, and the threads, memory and time that it
//! may use.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::memory;
use crate::error::Error;
use crate::pool::{available_threads, check_threads};
use crate::simd::Simd;
use crate::stop::Stop;

/// As the caller gave them.
#[derive(Clone, Debug, Default)]
pub(super) struct Options {
    pub destination: Destination,
    /// Where the work goes if the last save fails, best place first.
    pub rescue_paths: Vec<PathBuf>,
    pub threads: Option<usize>,
    pub simd: Option<Simd>,
    pub memory: Option<u64>,
    pub time_limit: Option<Duration>,
    pub stop: Stop,
    /// Whether the work ahead may be sampled, to know the time left early.
    pub forecast: bool,
}

/// Where a job's finished units are kept.
#[derive(Clone, Debug, Default)]
pub(super) enum Destination {
    #[default]
    Nowhere,
    /// A file from which the job also goes on.
    Checkpoint(PathBuf),
    /// A new file, once the job has lasted so long or is stopped.
    Autosave(Duration, PathBuf),
    /// A new file in this directory. The job goes on from all the others there.
    Campaign(PathBuf),
}

impl Destination {
    pub fn is_campaign(&self) -> bool {
        matches!(self, Destination::Campaign(_))
    }
}

/// The options of a job that has begun, checked and with their defaults filled in.
pub(super) struct Resources<'a> {
    pub options: &'a Options,
    pub simd: Simd,
    pub threads: usize,
    pub memory: u64,
    /// The part of `memory` that each thread's stack takes.
    pub stack: u64,
    /// The caller's stop, which now also comes with the time limit.
    pub stop: Stop,
    pub started: Instant,
}

impl Options {
    /// For work that takes no time limit.
    pub fn resources(&self) -> Result<Resources<'_>, Error> {
        let simd = self.simd.unwrap_or_else(Simd::best);
        if !simd.is_available() {
            return Err(Error::SimdUnavailable(simd));
        }
        Ok(Resources {
            options: self,
            simd,
            threads: check_threads(self.threads.unwrap_or_else(available_threads))?,
            memory: self.memory.unwrap_or_else(memory::default_budget),
            stack: memory::per_thread(),
            stop: self.stop.clone(),
            started: Instant::now(),
        })
    }

    /// Runs a job, and stops it at the time limit.
    pub fn run<T>(&self, job: impl FnOnce(&Resources) -> Result<T, Error>) -> Result<T, Error> {
        let resources = self.resources()?;
        let Some(limit) = self.time_limit else { return job(&resources) };
        (self.stop.within(limit, |stop| job(&Resources { stop: stop.clone(), ..resources })))
            .map_err(|error| Error::ThreadsRefused { threads: 1, reason: error.to_string() })?
    }
}

impl Resources<'_> {
    /// When the time limit comes.
    pub fn deadline(&self) -> Option<Instant> {
        self.started.checked_add(self.options.time_limit?)
    }
}
