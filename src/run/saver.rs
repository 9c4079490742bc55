//! Decides when a running count is saved, and keeps it running when a save fails.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::checkpoint::{Header, Journal, Record};
use crate::error::Error;
use crate::event::{Event, Observer};
use crate::job::Shard;

/// The longest wait between saves. A young run saves more often, so that one that is killed again
/// and again still gets on.
const SAVE_INTERVAL: Duration = Duration::from_secs(2);

pub(super) struct Saver {
    journal: Journal,
    header: Header,
    shards: BTreeSet<Shard>,
    /// All of them, and not only the unsaved ones, so that a lost file can be written again.
    records: Vec<Record>,
    started: Instant,
    next_save: Duration,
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
        }
    }

    /// Leaves the disk alone for this long.
    pub fn after(self, wait: Duration) -> Self {
        Saver { state: State::Waiting, next_save: wait, ..self }
    }

    pub fn push(&mut self, record: Record) {
        self.records.push(record);
    }

    /// Saves now. Before the work starts, this proves that the file can be written.
    pub fn write(&mut self, observe: Observer) -> Result<(), Error> {
        self.journal.save(&self.header, &self.shards, &self.records, observe)
    }

    pub fn save_if_due(&mut self, observe: Observer) {
        let has_news = !matches!(self.state, State::Saved(saved) if saved == self.records.len());
        if !has_news || self.started.elapsed() < self.next_save {
            return;
        }
        if matches!(self.state, State::Waiting) {
            // If this fails, the save fails too and says why.
            let _ = self.journal.path().parent().map(fs::create_dir_all);
            observe(Event::Autosaving { path: self.journal.path() });
        }
        self.save(observe);
        if let State::Failed(error) = &self.state {
            observe(Event::SaveFailed(error));
        }
        let age = self.started.elapsed();
        self.next_save = age + SAVE_INTERVAL.min(age / 4);
    }

    /// Saves for the last time. Gives the file, unless its time never came, and any failure.
    pub fn finish(mut self, observe: Observer) -> (Option<PathBuf>, Option<Error>) {
        if matches!(self.state, State::Waiting) {
            return (None, None);
        }
        self.save(observe);
        let error = if let State::Failed(error) = self.state { Some(error) } else { None };
        (Some(self.journal.path().into()), error)
    }

    fn save(&mut self, observe: Observer) {
        let saved = self.write(observe);
        if saved.is_ok() && matches!(self.state, State::Failed(_)) {
            observe(Event::SaveRecovered);
        }
        self.state = saved.map_or_else(State::Failed, |()| State::Saved(self.records.len()));
    }
}
