//! Joins the checkpoints of one job into its total, or into an account of what is missing.

use std::path::PathBuf;
use std::time::Duration;

use super::answer::Tally;
use super::count::{check_request, count_passes, extra_passes, tally_of};
use super::deal::Share;
use super::forecast::{Stretches, core_time_left};
use super::options::{Destination, Options, Resources};
use super::planned::Planned;
use super::runner::{Effort, Runner, Saved};
use crate::checkpoint::{Digest, Ledger, Loader, Request, Writer};
use crate::error::Error;
use crate::event::{Event, Observer};
use crate::job::Shard;
use crate::stop::Stop;

/// Adds up checkpoints, or the directories of a campaign. They may overlap, come from different
/// numbers of shards, or still be growing.
///
/// ```
/// use nq_par::{Count, Merge, Shard};
///
/// let directory = tempfile::tempdir()?;
/// let files = [directory.path().join("a.ckpt"), directory.path().join("b.ckpt")];
/// Count::new(10).shard(Shard::new(1, 2)?).checkpoint(&files[0]).run()?;
/// Count::new(10).shard(Shard::new(2, 2)?).checkpoint(&files[1]).run()?;
/// assert_eq!(Merge::new(&files).run()?.tally.count(), Some(724));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Merge {
    paths: Vec<PathBuf>,
    output: Option<PathBuf>,
    unique: bool,
    options: Options,
}

/// What a [`Merge`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Merged {
    /// The sum of the files' units.
    pub tally: Tally,
    /// Names the counts of those units.
    pub digest: Digest,
    /// The shards that still lack units, of the finest division that the files name. A campaign has
    /// no division of its own, so for one see [`Campaign::missing`](crate::Campaign::missing).
    pub missing_shards: Vec<Shard>,
    /// The time that the missing units would take on one thread, at the pace of the finished ones.
    /// `None` if none is missing, or the finished ones do not yet tell it within a factor of two.
    pub core_time_left: Option<Duration>,
    /// What the search for [`Merge::unique`] counted, and lost.
    pub effort: Effort,
    /// The file that this search saved to, or tried to. It holds all the merged units too.
    pub checkpoint: Option<PathBuf>,
    /// Why its last save failed, if it did.
    pub save_error: Option<String>,
    /// The file that took the work after that failure.
    pub rescued: Option<PathBuf>,
}

impl Merge {
    /// A merge of these files and directories.
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Merge {
        let paths = paths.into_iter().map(Into::into).collect();
        Merge { paths, output: None, unique: false, options: Options::default() }
    }

    /// Also saves all units to one checkpoint, from which a count can go on. If that file exists,
    /// it keeps its units, and they take part in the merge.
    pub fn output(mut self, path: impl Into<PathBuf>) -> Self {
        self.output = Some(path.into());
        self
    }

    /// As [`Count::unique`](crate::Count::unique), if no unit is missing. Its search saves to the
    /// [`output`](Self::output), and goes on from what any of the files holds of it.
    pub fn unique(mut self, unique: bool) -> Self {
        self.unique = unique;
        self
    }

    /// The threads for [`unique`](Self::unique). The default is
    /// [`available_threads`](crate::available_threads).
    pub fn threads(mut self, threads: usize) -> Self {
        self.options.threads = Some(threads);
        self
    }

    /// As [`Count::autosave`](crate::Count::autosave), for a search that has no output.
    pub fn autosave(mut self, path: impl Into<PathBuf>, after: Duration) -> Self {
        self.options.destination = Destination::Autosave(after, path.into());
        self
    }

    /// As [`Count::rescue_to`](crate::Count::rescue_to).
    pub fn rescue_to(mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.options.rescue_paths = paths.into_iter().map(Into::into).collect();
        self
    }

    /// Ends the merge after this time, as a [`stop`](Self::stop) would.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.options.time_limit = Some(limit);
        self
    }

    /// Lets `stop` end a long read, and the search for [`unique`](Self::unique).
    pub fn stop(mut self, stop: &Stop) -> Self {
        self.options.stop = stop.clone();
        self
    }

    /// Merges in silence.
    pub fn run(&self) -> Result<Merged, Error> {
        self.run_with(|_| {})
    }

    /// Merges, and tells `observe` of damaged lines and of the search's progress.
    pub fn run_with(&self, mut observe: impl FnMut(Event<'_>)) -> Result<Merged, Error> {
        let mut options = Options { forecast: true, ..self.options.clone() };
        if let Some(output) = &self.output {
            options.destination = Destination::Checkpoint(output.clone());
        }
        options.run(|resources| self.run_by(resources, &mut observe))
    }

    fn run_by(&self, resources: &Resources, observe: Observer) -> Result<Merged, Error> {
        let mut paths = self.paths.clone();
        let output = self.output.as_ref();
        paths.extend(output.filter(|path| path.is_file() && !self.paths.contains(path)).cloned());
        let mut ledger = Loader::new(&resources.stop, observe).counts(&paths)?;
        ledger.check_disputes(observe)?;
        let main = Planned::of(&ledger)?;
        let request = Request { unique: self.unique, ..Request::default() };
        check_request(&request, &main.header.problem)?;

        let is_campaign = paths.iter().any(|path| path.is_dir())
            || ledger.history.request.is_some_and(|asked| asked.in_campaign);
        if is_campaign {
            ledger.history.request = Some(Request::default());
        }
        if let Some(output) = output {
            Writer::new(output).save(&ledger, &mut |_| {})?;
        }

        let (share, extras) =
            (Share::whole(&main), extra_passes(&main.header, &request, Some(&ledger))?);
        let mut merged = Merged {
            tally: tally_of(&ledger, &main, &share, &extras),
            digest: Digest::of(&ledger),
            missing_shards: if is_campaign { Vec::new() } else { missing_shards(&ledger, &main) },
            core_time_left: core_time_left(&main, &Stretches::new(&main), &share, ledger.main()),
            effort: Effort::default(),
            checkpoint: None,
            save_error: None,
            rescued: None,
        };
        if merged.tally.stopped_in.is_some() {
            let runner = Runner::new(resources, Saved::elsewhere(ledger), &main.header);
            let ended = count_passes(runner, request, &main, &share, &extras, observe)?;
            merged.tally = tally_of(&ended.ledger, &main, &share, &extras);
            merged.effort = ended.effort;
            merged.checkpoint = ended.kept.path;
            merged.save_error = ended.kept.error.map(|error| error.to_string());
            merged.rescued = ended.kept.rescued;
        }
        Ok(merged)
    }
}

fn missing_shards(ledger: &Ledger, planned: &Planned) -> Vec<Shard> {
    let finest = ledger.history.shards.iter().map(|shard| shard.of()).max();
    let shares = finest.map(|shards| Share::all(shards, false, planned)).unwrap_or_default();
    shares
        .iter()
        .filter(|share| share.lacks_a_unit(ledger.main()))
        .filter_map(|it| it.shard)
        .collect()
}
