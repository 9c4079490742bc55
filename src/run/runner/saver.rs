//! Decides when running work is saved, and keeps it running when a save fails.

use std::fs::{self, DirBuilder};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::checkpoint::{Ledger, Writer};
use crate::error::Error;
use crate::event::{Event, Observer, Progress};

/// The longest wait between saves. A young run saves more often, so that one that is killed again
/// and again still gets on.
const SAVE_INTERVAL: Duration = Duration::from_secs(2);

/// The longest wait between two reports of progress in the lock file.
const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(5);

/// Where a run's work is in the end.
#[derive(Default)]
pub(in crate::run) struct Kept {
    /// The file that it saved to, or tried to.
    pub path: Option<PathBuf>,
    pub error: Option<Error>,
    /// The file that took the work after that error.
    pub rescued: Option<PathBuf>,
}

pub(super) struct Saver {
    writer: Writer,
    started: Instant,
    next_save: Duration,
    next_heartbeat: Duration,
    /// A directory that the user named is not made again: its mount may only be away.
    makes_directory: bool,
    state: State,
}

enum State {
    /// An autosave whose time has not come.
    Waiting,
    Saving,
    Failed(Error),
}

impl Saver {
    /// Saves at once, which proves before the work starts that the file can be written.
    pub fn now(mut writer: Writer, ledger: &Ledger, observe: Observer) -> Result<Saver, Error> {
        writer.save(ledger, observe)?;
        Ok(Saver::new(writer, Duration::ZERO, State::Saving))
    }

    /// Leaves the disk alone for this long, and then makes the file's directory if need be.
    pub fn after(wait: Duration, path: &Path) -> Saver {
        Saver::new(Writer::new(path), wait, State::Waiting)
    }

    fn new(writer: Writer, next_save: Duration, state: State) -> Saver {
        let (started, makes_directory) = (Instant::now(), matches!(state, State::Waiting));
        Saver { writer, started, next_save, next_heartbeat: Duration::ZERO, makes_directory, state }
    }

    /// Saves if that is due, and now and then lets `status` see how far the run is. A run that
    /// `is_stopping` may be killed before its workers have ended, so each unit is then due at once.
    pub fn tick(
        &mut self,
        ledger: &Ledger,
        progress: &Progress,
        is_stopping: bool,
        observe: Observer,
    ) {
        let is_time = self.started.elapsed() >= self.next_save;
        let is_due = match self.state {
            State::Saving => (is_time || is_stopping) && self.writer.is_behind(ledger),
            State::Waiting | State::Failed(_) => is_time,
        };
        if is_due {
            if matches!(self.state, State::Waiting) {
                observe(Event::Autosaving { path: self.writer.path() });
            }
            self.save(ledger, observe);
            if let State::Failed(error) = &self.state {
                observe(Event::SaveFailed(error));
            }
            self.next_save = self.time_after(SAVE_INTERVAL);
        }
        if self.started.elapsed() >= self.next_heartbeat {
            self.writer.post(progress);
            self.next_heartbeat = self.time_after(HEARTBEAT_INTERVAL);
        }
    }

    /// Saves for the last time. An autosave that has not begun does so only if the run
    /// `leaves_work` to go on from. If the save fails, the first of `rescue_paths` that can be
    /// written takes the work.
    pub fn finish(
        mut self,
        ledger: &Ledger,
        leaves_work: bool,
        rescue_paths: &[PathBuf],
        observe: Observer,
    ) -> Kept {
        if matches!(self.state, State::Waiting) && !leaves_work {
            return Kept::default();
        }
        self.save(ledger, observe);
        let path = Some(self.writer.path().into());
        let State::Failed(error) = self.state else { return Kept { path, ..Kept::default() } };
        let rescued = rescue_paths.iter().find(|path| rescue(self.writer.redirected(path), ledger));
        if let Some(path) = rescued {
            observe(Event::Rescued { path });
        }
        Kept { path, error: Some(error), rescued: rescued.cloned() }
    }

    fn save(&mut self, ledger: &Ledger, observe: Observer) {
        if self.makes_directory {
            make_directory_of(self.writer.path());
        }
        let saved = self.writer.save(ledger, observe);
        if saved.is_ok() && matches!(self.state, State::Failed(_)) {
            observe(Event::SaveRecovered);
        }
        self.state = saved.map_or_else(State::Failed, |()| State::Saving);
    }

    /// The run's age after a wait of a quarter of its age so far, but no more than `longest`.
    fn time_after(&self, longest: Duration) -> Duration {
        let age = self.started.elapsed();
        age + longest.min(age / 4)
    }
}

/// Whether the writer's file took the work. One that did not is not left behind.
fn rescue(mut writer: Writer, ledger: &Ledger) -> bool {
    let is_new = !writer.path().exists();
    make_directory_of(writer.path());
    let is_saved = writer.save(ledger, &mut |_| {}).is_ok();
    if is_new && !is_saved {
        let _ = fs::remove_file(writer.path());
    }
    is_saved
}

/// For the owner alone, as XDG asks of a state directory. If it fails, the save fails and says why.
fn make_directory_of(path: &Path) {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    let _ = path.parent().map(|directory| builder.recursive(true).create(directory));
}
