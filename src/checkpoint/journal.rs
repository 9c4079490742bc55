//! The writing end of a checkpoint. Each save opens the file, appends, syncs and closes it.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::format::{Entry, Header, Record};
use super::ledger::Ledger;
use super::lock::Lock;
use super::pulse::Pulse;
use super::read::{Ending, Reader, refusal};
use crate::error::{CheckpointFault, Error};
use crate::event::{Event, Observer, Progress};
use crate::job::Shard;
use crate::stop::Stop;

pub(crate) struct Journal {
    path: PathBuf,
    /// Taken on opening or, failing that, by the first save.
    lock: Option<Lock>,
    /// What we know the file to be. It is read again whenever its length says otherwise.
    disk: Disk,
}

#[derive(Default)]
struct Disk {
    bytes: u64,
    ending: Ending,
    shards: BTreeSet<Shard>,
    /// How many of the caller's records it holds, from the first on.
    records: usize,
}

impl Journal {
    /// A journal that touches nothing until its first save.
    pub fn new(path: &Path) -> Journal {
        Journal { path: path.into(), lock: None, disk: Disk::default() }
    }

    /// Claims a file and reads what it holds: nothing, if it is empty or absent. Later saves must
    /// list the ledger's records first.
    pub fn open(
        path: &Path,
        stop: &Stop,
        observe: Observer,
    ) -> Result<(Journal, Option<Ledger>), Error> {
        let mut journal = Journal::new(path);
        journal.length()?;
        match journal.claim(observe) {
            // A finished checkpoint can give its answer from a place that cannot be written.
            Ok(()) | Err(CheckpointFault::Write(_)) => {}
            Err(fault) => return Err(fault.at(path)),
        }
        let ledger = journal.read(stop, observe)?;
        Ok((journal, ledger))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Makes the file hold `records` and `shards`. From one call to the next, `records` may only
    /// grow at its end. After a failure the file is still sound, and the call can be repeated.
    pub fn save(
        &mut self,
        header: &Header,
        shards: &BTreeSet<Shard>,
        records: &[Record],
        observe: Observer,
    ) -> Result<(), Error> {
        self.claim(observe).map_err(|fault| fault.at(&self.path))?;

        // Somebody may have deleted, cut or replaced the file, and then it needs older records too.
        let mut found = None;
        if self.length()? != self.disk.bytes {
            found = self.read(&Stop::new(), observe)?;
            self.disk.records = 0;
            if let Some(Err(fault)) = found.as_ref().map(|found| found.header.expect(header)) {
                self.disk = Disk::default();
                return Err(fault.at(&self.path));
            }
        }
        let is_missing = |record: &&Record| {
            let held = found.as_ref().and_then(|found| found.get(record.unit));
            held.is_none_or(|held| held.count != record.count)
        };
        let entries = (shards.difference(&self.disk.shards).copied().map(Entry::Shard)).chain(
            records[self.disk.records..].iter().filter(is_missing).copied().map(Entry::Unit),
        );

        let bytes = self.append(header, entries);
        let bytes = bytes.map_err(|error| CheckpointFault::Write(error).at(&self.path))?;
        self.disk.bytes = bytes;
        self.disk.ending = Ending { sound_bytes: bytes, needs_line_feed: false };
        self.disk.shards.extend(shards);
        self.disk.records = records.len();
        Ok(())
    }

    /// Tells whoever looks at the file's lock how far the run is.
    pub fn post(&mut self, progress: &Progress) {
        if let Some(lock) = &mut self.lock {
            lock.post(&Pulse::new(progress));
        }
    }

    fn claim(&mut self, observe: Observer) -> Result<(), CheckpointFault> {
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
        self.disk = Disk::default();
        let bytes = self.length()?;
        let reader = if bytes == 0 { Ok(None) } else { Reader::open(&self.path, stop) };
        let Some(reader) = reader.map_err(|fault| refusal(fault, &self.path))? else {
            return Ok(None);
        };
        let mut ledger = Ledger::new(reader.header().clone());
        let ending = ledger.absorb(&self.path, reader, observe)?;
        let (shards, records) = (ledger.shards.clone(), ledger.records().len());
        self.disk = Disk { bytes, ending, shards, records };
        Ok(Some(ledger))
    }

    /// Writes all of the entries or none, and gives the file's new length.
    fn append(&self, header: &Header, entries: impl Iterator<Item = Entry>) -> io::Result<u64> {
        let Ending { sound_bytes, needs_line_feed } = self.disk.ending;
        let file = File::options()
            .write(true)
            .create(sound_bytes == 0)
            .truncate(false)
            .open(&self.path)?;
        let write = || {
            if sound_bytes != self.disk.bytes {
                file.set_len(sound_bytes)?;
            }
            let mut out = BufWriter::with_capacity(1 << 16, &file);
            out.seek(SeekFrom::Start(sound_bytes))?;
            if sound_bytes == 0 {
                out.write_all(header.text().as_bytes())?;
            } else if needs_line_feed {
                out.write_all(b"\n")?;
            }
            let codec = header.codec();
            for entry in entries {
                out.write_all(codec.line(entry).as_bytes())?;
            }
            out.flush()?;
            sync(&file)?;
            out.stream_position()
        };
        let bytes = write().inspect_err(|_| _ = file.set_len(sound_bytes))?;
        if sound_bytes == 0 {
            sync_directory_of(&self.path);
        }
        Ok(bytes)
    }
}

/// Syncs as well as the file system can. One that cannot at all still keeps what was written.
#[cfg(unix)]
pub(super) fn sync(file: &File) -> io::Result<()> {
    use rustix::io::Errno;
    let is_unsupported = |error: &io::Error| {
        let refusals = [Errno::INVAL, Errno::NOSYS, Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOTTY];
        Errno::from_io_error(error).is_some_and(|errno| refusals.contains(&errno))
    };
    // On macOS `sync_all` asks for F_FULLFSYNC, which SMB lacks although it has fsync.
    let mut synced = file.sync_all();
    if synced.as_ref().is_err_and(is_unsupported) {
        synced = rustix::fs::fsync(file).map_err(io::Error::from);
    }
    synced.or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

#[cfg(not(unix))]
fn sync(file: &File) -> io::Result<()> {
    file.sync_all()
}

/// Makes a new file's name survive a power cut, on the systems that can sync a directory.
fn sync_directory_of(path: &Path) {
    if let Some(directory) = fs::canonicalize(path).ok().as_deref().and_then(Path::parent) {
        let _ = File::open(directory).and_then(|directory| directory.sync_all());
    }
}
