//! The writing end of a checkpoint. Each save opens the file, appends, syncs and closes it.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::disk;
use super::entry::{Codec, Entry};
use super::header::NEWEST_FORMAT;
use super::heartbeat::Heartbeat;
use super::ledger::{Ledger, Position};
use super::lines::Ending;
use super::load::report_damage;
use super::lock::Lock;
use super::reader::{Reader, refusal};
use super::request::Request;
use crate::error::{CheckpointFault, Error};
use crate::event::{Event, Observer, Progress};
use crate::job::Shard;
use crate::origin::Run;
use crate::stop::Stop;

/// Keeps one file up to date with one ledger.
pub(crate) struct Writer {
    path: PathBuf,
    /// Taken on opening or, failing that, by the first save.
    lock: Option<Lock>,
    /// The ledger's records before this belong in other files.
    own_from: Position,
    /// What we know the file to be. It is read again whenever its length says otherwise.
    file: Contents,
}

#[derive(Default)]
struct Contents {
    bytes: u64,
    ending: Ending,
    /// An older file keeps its version, since the checksums of its lines rest on that.
    format: Option<u64>,
    shards: BTreeSet<Shard>,
    request: Option<Request>,
    /// The run that the file's last `run` line names. `None` if that line is not ours.
    run: Option<Option<Run>>,
    /// It holds the ledger's records up to here. `None` if we cannot say.
    saved: Option<Position>,
}

impl Writer {
    /// A writer that touches nothing until its first save.
    pub fn new(path: &Path) -> Writer {
        let (own_from, file) = Default::default();
        Writer { path: path.into(), lock: None, own_from, file }
    }

    /// The same, for only those records that the ledger gains from now on.
    pub fn of_new_records(path: &Path, ledger: &Ledger) -> Writer {
        Writer { own_from: ledger.position(), ..Writer::new(path) }
    }

    /// A writer of the same records to another file.
    pub fn redirected(&self, path: &Path) -> Writer {
        Writer { own_from: self.own_from.clone(), ..Writer::new(path) }
    }

    /// Claims a file and reads what it holds: nothing, if it is empty or absent. Later saves must
    /// be given that same ledger.
    pub fn open(
        path: &Path,
        stop: &Stop,
        observe: Observer,
    ) -> Result<(Writer, Option<Ledger>), Error> {
        let mut writer = Writer::new(path);
        writer.length()?;
        match writer.claim(observe) {
            // A finished checkpoint can give its answer from a place that cannot be written.
            Ok(()) | Err(CheckpointFault::Write(_)) => {}
            Err(fault) => return Err(fault.at(path)),
        }
        let ledger = writer.read(stop, observe)?;
        writer.file.saved = ledger.as_ref().map(Ledger::position);
        Ok((writer, ledger))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the ledger has gained records since the last save.
    pub fn is_behind(&self, ledger: &Ledger) -> bool {
        ledger.since(self.file.saved.as_ref().unwrap_or(&self.own_from)).next().is_some()
    }

    /// Makes the file hold the ledger. After a failure the file is still sound, and the call can be
    /// repeated.
    pub fn save(&mut self, ledger: &Ledger, observe: Observer) -> Result<(), Error> {
        self.claim(observe).map_err(|fault| fault.at(&self.path))?;

        // Somebody may have deleted, cut or replaced the file, and then it needs older records too.
        let mut found = None;
        if self.file.saved.is_none() || self.length()? != self.file.bytes {
            found = self.read(&Stop::new(), observe)?;
            found.as_ref().map_or(Ok(()), |found| found.expect(&ledger.header))?;
        }

        let format = self.file.format.unwrap_or(NEWEST_FORMAT);
        let start = match self.file.ending {
            Ending { sound_bytes: 0, .. } => Some(ledger.header.text(format)),
            Ending { needs_line_feed, .. } => needs_line_feed.then(|| "\n".into()),
        };
        let mut run = self.file.run.clone();
        let codec = Codec::new(&ledger.header, format);
        let entries = self.missing_entries(ledger, found.as_ref(), &mut run);
        let lines = start.into_iter().chain(entries.map(|entry| codec.line(&entry)));
        let bytes = disk::append(&self.path, self.file.ending.sound_bytes, lines)
            .map_err(|error| CheckpointFault::Write(error).at(&self.path))?;

        self.file.shards.extend(&ledger.history.shards);
        self.file = Contents {
            bytes,
            ending: Ending { sound_bytes: bytes, needs_line_feed: false },
            format: Some(format),
            shards: std::mem::take(&mut self.file.shards),
            request: ledger.history.request,
            run,
            saved: Some(ledger.position()),
        };
        Ok(())
    }

    /// The lines that the file lacks. `found` is what it holds, if it has just been read.
    fn missing_entries<'a>(
        &'a self,
        ledger: &'a Ledger,
        found: Option<&'a Ledger>,
        last_run: &'a mut Option<Option<Run>>,
    ) -> impl Iterator<Item = Entry> {
        let request = ledger.history.request.filter(|&asked| Some(asked) != self.file.request);
        let shards = ledger.history.shards.difference(&self.file.shards).copied();

        let records = ledger.since(self.file.saved.as_ref().unwrap_or(&self.own_from));
        let records = records.filter(move |&(pass, record)| {
            // A file that holds a unit's result beside a wrong one still needs to hear of a mending.
            let held = found.into_iter().flat_map(|found| found.results(pass).all_of(record.unit));
            let held = Vec::from_iter(held);
            let is_mended = ledger.run_of(record).is_some_and(|run| run.mending > 0);
            !held.iter().any(|it| it.result == record.result) || (is_mended && held.len() > 1)
        });
        let units = records.flat_map(move |(pass, record)| {
            let run = ledger.run_of(record);
            let is_named = last_run.as_ref().is_some_and(|last| last.as_ref() == run);
            let run_line = (!is_named).then(|| Entry::Run(last_run.insert(run.cloned()).clone()));
            let (unit, result, time) = (record.unit, record.result.clone(), record.time());
            run_line.into_iter().chain([Entry::Unit { pass, unit, result, time }])
        });
        request.map(Entry::Asked).into_iter().chain(shards.map(Entry::Shard)).chain(units)
    }

    /// Tells whoever looks at the file's lock how far the run is.
    pub fn post(&mut self, progress: &Progress) {
        if let Some(lock) = &mut self.lock {
            lock.post(&Heartbeat::new(progress.fraction, progress.remaining));
        }
    }

    fn claim(&mut self, observe: Observer) -> Result<(), CheckpointFault> {
        if self.lock.as_ref().is_some_and(Lock::is_out_of_reach) {
            let cause = "its directory is no longer the same one, as when a disk is unmounted";
            return Err(CheckpointFault::Write(io::Error::other(cause)));
        }
        self.lock.take_if(|lock| lock.is_lost());
        if self.lock.is_none() && !self.lock.insert(Lock::acquire(&self.path)?).is_held() {
            observe(Event::Unlocked { path: &self.path });
        }
        Ok(())
    }

    /// An absent file is as good as an empty one.
    fn length(&self) -> Result<u64, Error> {
        match fs::metadata(&self.path) {
            Ok(metadata) if metadata.is_file() => Ok(metadata.len()),
            Ok(_) => Err(CheckpointFault::NotAFile.at(&self.path)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(0),
            Err(error) => Err(CheckpointFault::Write(error).at(&self.path)),
        }
    }

    fn read(&mut self, stop: &Stop, observe: Observer) -> Result<Option<Ledger>, Error> {
        self.file = Contents::default();
        let bytes = self.length()?;
        let reader = if bytes == 0 { Ok(None) } else { Reader::open(&self.path, stop) };
        let Some(mut reader) = reader.map_err(|fault| refusal(fault, &self.path))? else {
            return Ok(None);
        };
        let ledger = Ledger::read(&self.path, &mut reader)?;
        report_damage(&self.path, &reader, false, observe);
        self.file = Contents {
            bytes,
            ending: reader.ending,
            format: Some(reader.format),
            shards: ledger.history.shards.clone(),
            request: ledger.history.request,
            run: None,
            saved: None,
        };
        Ok(Some(ledger))
    }
}
