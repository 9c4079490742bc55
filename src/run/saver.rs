//! Decides when a running count is saved, and keeps it running when a save fails.

use std::collections::BTreeSet;
use std::fs::{self, DirBuilder};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::checkpoint::{Header, Journal, Record};
use crate::error::Error;
use crate::event::{Event, Observer, Progress};
use crate::job::Shard;

/// The longest wait between saves. A young run saves more often, so that one that is killed again
/// and again still gets on.
const SAVE_INTERVAL: Duration = Duration::from_secs(2);

/// How often the lock file is told of progress.
const PULSE_INTERVAL: Duration = Duration::from_secs(5);

/// Where a run's work is in the end.
#[derive(Default)]
pub(super) struct Kept {
    /// The file that it saved to, or tried to.
    pub path: Option<PathBuf>,
    pub error: Option<Error>,
    /// The file that took the work after that error.
    pub rescued: Option<PathBuf>,
}

pub(super) struct Saver {
    journal: Journal,
    header: Header,
    shards: BTreeSet<Shard>,
    /// All of them, and not only the unsaved ones, so that a lost file can be written again.
    records: Vec<Record>,
    started: Instant,
    next_save: Duration,
    next_pulse: Duration,
    /// A directory that the user named is not made again: its mount may only be away.
    makes_directory: bool,
    is_hurried: bool,
    state: State,
}

enum State {
    /// An autosave whose time has not come.
    Waiting,
    /// The file holds this many records.
    Saved(usize),
    Failed(Error),
}

impl Saver {
    /// `records` are those that the journal's file holds.
    pub fn new(
        journal: Journal,
        header: &Header,
        shard: Option<Shard>,
        records: Vec<Record>,
    ) -> Self {
        Saver {
            journal,
            header: header.clone(),
            shards: shard.into_iter().collect(),
            state: State::Saved(records.len()),
            records,
            started: Instant::now(),
            next_save: Duration::ZERO,
            next_pulse: Duration::ZERO,
            makes_directory: false,
            is_hurried: false,
        }
    }

    /// Leaves the disk alone for this long, and then makes the directory if need be.
    pub fn after(self, wait: Duration) -> Self {
        Saver { state: State::Waiting, next_save: wait, makes_directory: true, ..self }
    }

    pub fn push(&mut self, record: Record) {
        self.records.push(record);
    }

    /// Saves now. Before the work starts, this proves that the file can be written.
    pub fn write(&mut self, observe: Observer) -> Result<(), Error> {
        if self.makes_directory {
            make_directory_of(self.journal.path());
        }
        self.journal.save(&self.header, &self.shards, &self.records, observe)
    }

    /// For a run that was told to stop, and may be killed before its workers have: from now on
    /// each finished unit is due at once.
    pub fn hurry(&mut self) {
        self.is_hurried = true;
    }

    /// Now and then, lets `status` see how far the run is.
    pub fn post(&mut self, progress: &Progress) {
        let age = self.started.elapsed();
        if age >= self.next_pulse {
            self.journal.post(progress);
            self.next_pulse = age + PULSE_INTERVAL.min(age / 4);
        }
    }

    pub fn save_if_due(&mut self, observe: Observer) {
        let has_news = !matches!(self.state, State::Saved(saved) if saved == self.records.len());
        let is_urgent = self.is_hurried && matches!(self.state, State::Saved(_));
        if !has_news || (!is_urgent && self.started.elapsed() < self.next_save) {
            return;
        }
        if matches!(self.state, State::Waiting) {
            observe(Event::Autosaving { path: self.journal.path() });
        }
        self.save(observe);
        if let State::Failed(error) = &self.state {
            observe(Event::SaveFailed(error));
        }
        let age = self.started.elapsed();
        self.next_save = age + SAVE_INTERVAL.min(age / 4);
    }

    /// Saves for the last time. If that fails, the first of `rescue_paths` that can be written
    /// takes the work.
    pub fn finish(mut self, rescue_paths: &[PathBuf], observe: Observer) -> Kept {
        if matches!(self.state, State::Waiting) {
            return Kept::default();
        }
        self.save(observe);
        let path = Some(self.journal.path().into());
        let State::Failed(error) = self.state else { return Kept { path, ..Kept::default() } };
        let save = |path: &Path| {
            Journal::new(path).save(&self.header, &self.shards, &self.records, &mut |_| {})
        };
        Kept { path, error: Some(error), rescued: rescue(rescue_paths, save, observe) }
    }

    fn save(&mut self, observe: Observer) {
        let saved = self.write(observe);
        if saved.is_ok() && matches!(self.state, State::Failed(_)) {
            observe(Event::SaveRecovered);
        }
        self.state = saved.map_or_else(State::Failed, |()| State::Saved(self.records.len()));
    }
}

/// Tries `save` on each path in turn, and gives the one that took it.
pub(super) fn rescue(
    paths: &[PathBuf],
    save: impl Fn(&Path) -> Result<(), Error>,
    observe: Observer,
) -> Option<PathBuf> {
    let path = paths.iter().find(|path| {
        let is_new = !path.exists();
        make_directory_of(path);
        let is_saved = save(path).is_ok();
        if is_new && !is_saved {
            let _ = fs::remove_file(path);
        }
        is_saved
    })?;
    observe(Event::Rescued { path });
    Some(path.clone())
}

/// For the owner alone, as XDG asks of a state directory. If it fails, the save fails and says why.
fn make_directory_of(path: &Path) {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    let _ = path.parent().map(|directory| builder.recursive(true).create(directory));
}
