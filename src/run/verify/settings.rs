//! The settings of an audit.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use super::sample::{Sample, Which};
use crate::job::{Method, Shard};
use crate::run::options::{Destination, Options};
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
    pub(super) paths: Vec<PathBuf>,
    pub(super) which: Which,
    pub(super) seed: Option<u64>,
    pub(super) method: Option<Method>,
    pub(super) shard: Option<Shard>,
    pub(super) options: Options,
}

impl Verify {
    /// A check of these files or directories, for about a minute.
    /// They may hold several counts for one unit: any
    /// random sample then checks that unit too, and [`WrongUnit::right_in`](crate::WrongUnit::right_in)
    /// says which is right.
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Verify {
        Verify {
            paths: paths.into_iter().map(Into::into).collect(),
            which: Sample::Timed(Duration::from_secs(60)).into(),
            seed: None,
            method: None,
            shard: None,
            options: Options::default(),
        }
    }

    /// A check of a campaign's counts. It goes on from the audits in that directory, and saves
    /// to a new file there, so it can be sharded and cut anew as the count can.
    pub fn campaign(directory: impl Into<PathBuf>) -> Verify {
        let directory = directory.into();
        let mut verify = Verify::new([&directory]);
        verify.options.destination = Destination::Campaign(directory);
        verify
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

    /// Checks all the units that the machine of this name counted, in place of a sample.
    pub fn counted_on(mut self, host: impl Into<String>) -> Self {
        self.which = Which::CountedOn(host.into());
        self
    }

    /// The same seed and files give the same random units. The default is the seed that the audit's
    /// own files keep, or else [`Digest::seed`](crate::Digest::seed). A timed sample that has no
    /// shard and no file of its own takes a fresh one, so that it checks other units each time.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = Some(seed);
        self
    }

    /// The default is the fastest method that shares no code with the count.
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
        self.options.destination = Destination::Checkpoint(path.into());
        self
    }

    /// As [`Count::autosave`](crate::Count::autosave). To go on from that file, give it to
    /// [`checkpoint`](Self::checkpoint).
    pub fn autosave(mut self, path: impl Into<PathBuf>, after: Duration) -> Self {
        self.options.destination = Destination::Autosave(after, path.into());
        self
    }

    /// As [`Count::rescue_to`](crate::Count::rescue_to).
    pub fn rescue_to(mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.options.rescue_paths = paths.into_iter().map(Into::into).collect();
        self
    }

    /// The vector instructions of the search. The default is [`Simd::best`].
    pub fn simd(mut self, simd: Simd) -> Self {
        self.options.simd = Some(simd);
        self
    }

    /// The default is [`available_threads`](crate::available_threads).
    pub fn threads(mut self, threads: usize) -> Self {
        self.options.threads = Some(threads);
        self
    }

    /// Ends the check after this time, as a [`stop`](Self::stop) would.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.options.time_limit = Some(limit);
        self
    }

    /// Lets `stop` end the check early, with what it has found so far.
    pub fn stop(mut self, stop: &Stop) -> Self {
        self.options.stop = stop.clone();
        self
    }
}
