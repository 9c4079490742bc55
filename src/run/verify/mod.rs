//! The audit: counts recorded units again, by code that the counters do not share.
//!
//! A checksum shows that a line is as it was written. Only this shows that it was right.

mod execute;
mod findings;
mod queue;
mod sample;

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

pub use findings::{Verified, WrongUnit};
pub use sample::Sample;
use sample::Which;

use super::count::Saving;
use crate::error::Error;
use crate::event::Event;
use crate::job::{Method, Shard};
use crate::simd::Simd;
use crate::stop::Stop;

/// Checks the counts in checkpoints of one job, by counting units again in another way.
///
/// ```
/// use nq_par::{Count, Sample, Verify};
///
/// let directory = tempfile::tempdir()?;
/// let file = directory.path().join("10.ckpt");
/// Count::new(10).checkpoint(&file).run()?;
/// let verified = Verify::new([&file]).sample(Sample::All).run()?;
/// assert!(verified.finished && verified.wrong.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Verify {
    paths: Vec<PathBuf>,
    which: Which,
    seed: Option<u64>,
    method: Option<Method>,
    shard: Option<Shard>,
    saving: Saving,
    rescue_paths: Vec<PathBuf>,
    simd: Option<Simd>,
    threads: Option<usize>,
    stop: Stop,
}

impl Verify {
    /// A check of these files, for about a minute. They may hold several counts for one unit: any
    /// random sample then checks that unit too, and [`WrongUnit::right_in`] says which is right.
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Verify {
        Verify {
            paths: paths.into_iter().map(Into::into).collect(),
            which: Sample::Timed(Duration::from_secs(60)).into(),
            seed: None,
            method: None,
            shard: None,
            saving: Saving::Never,
            rescue_paths: Vec::new(),
            simd: None,
            threads: None,
            stop: Stop::new(),
        }
    }

    /// Which units to check.
    pub fn sample(mut self, sample: Sample) -> Self {
        self.which = sample.into();
        self
    }

    /// Checks these units in place of a sample. The files must hold them all.
    pub fn units(mut self, units: impl IntoIterator<Item = RangeInclusive<usize>>) -> Self {
        self.which = Which::Listed(units.into_iter().collect());
        self
    }

    /// The same seed and files give the same random units. The default is a fresh seed, or 0 with
    /// a [`shard`](Self::shard) or a [`checkpoint`](Self::checkpoint), whose runs must agree.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = Some(seed);
        self
    }

    /// The default is the fastest method that the files' plan has.
    pub fn method(mut self, method: Method) -> Self {
        self.method = Some(method);
        self
    }

    /// Checks only one of several parts of the sample, which cost about the same. All of them must
    /// be given the same files, sample and seed.
    pub fn shard(mut self, shard: Shard) -> Self {
        self.shard = Some(shard);
        self
    }

    /// Saves each second count to this file, and goes on from those that it holds. It is an audit's
    /// own file, and cannot be one of a count.
    pub fn checkpoint(mut self, path: impl Into<PathBuf>) -> Self {
        self.saving = Saving::Always(path.into());
        self
    }

    /// As [`Count::autosave`](crate::Count::autosave). To go on from that file, give it to
    /// [`checkpoint`](Self::checkpoint), with the [`seed`](Verified::seed) of this run.
    pub fn autosave(mut self, path: impl Into<PathBuf>, after: Duration) -> Self {
        self.saving = Saving::After(after, path.into());
        self
    }

    /// As [`Count::rescue_to`](crate::Count::rescue_to).
    pub fn rescue_to(mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.rescue_paths = paths.into_iter().map(Into::into).collect();
        self
    }

    /// The vector instructions of the search. The default is [`Simd::best`].
    pub fn simd(mut self, simd: Simd) -> Self {
        self.simd = Some(simd);
        self
    }

    /// The default is [`available_threads`](crate::available_threads).
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads);
        self
    }

    /// Lets `stop` end the check early, with what it has found so far.
    pub fn stop(mut self, stop: &Stop) -> Self {
        self.stop = stop.clone();
        self
    }

    /// Checks in silence.
    pub fn run(&self) -> Result<Verified, Error> {
        self.run_with(|_| {})
    }

    /// Checks, and tells `observe` of progress, of saving and of damaged lines, on the calling
    /// thread.
    pub fn run_with(&self, mut observe: impl FnMut(Event<'_>)) -> Result<Verified, Error> {
        execute::run(self, &mut observe)
    }
}
