//! Reads files, and directories of them, into ledgers.
//!
//! A file that the user named must be a sound checkpoint. A directory is a campaign, into which
//! many machines write and copy, so there a bad file costs only its own bad lines.

use std::fs;
use std::io::BufRead;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::directory::FileKind;
use super::header::Header;
use super::input::GRACE;
use super::ledger::Ledger;
use super::reader::{Reader, refusal};
use crate::error::{CheckpointFault, Error};
use crate::event::{Event, Observer};
use crate::job::Method;
use crate::stop::Stop;

/// Reads, and tells its observer of damage. A stop ends a long read with [`Error::Stopped`].
pub(crate) struct Loader<'a> {
    stop: &'a Stop,
    observe: Observer<'a>,
    started: Instant,
    /// Gives the header of the count that the caller is about to make, if it knows one.
    own_header: &'a dyn Fn() -> Option<Header>,
}

impl<'a> Loader<'a> {
    pub fn new(stop: &'a Stop, observe: Observer<'a>) -> Self {
        Loader { stop, observe, started: Instant::now(), own_header: &|| None }
    }

    /// Lets a campaign's files be salvaged even if none of them has a sound header.
    pub fn expecting(self, own_header: &'a dyn Fn() -> Option<Header>) -> Self {
        Loader { own_header, ..self }
    }

    /// One file. `None` if it is empty, as a run leaves it for a moment when it starts.
    pub fn file(&mut self, path: &Path) -> Result<Option<Ledger>, Error> {
        self.check_stop()?;
        let reader = Reader::open(path, self.stop).map_err(|fault| refusal(fault, path))?;
        reader.map(|mut reader| self.entries(path, &mut reader, false)).transpose()
    }

    /// The counts in files and directories that must all belong to one job.
    pub fn counts(&mut self, paths: &[PathBuf]) -> Result<Ledger, Error> {
        let mut all = None;
        for path in paths {
            let found =
                if path.is_dir() { self.campaign(path, |_, _| Ok(()))? } else { self.file(path)? };
            if let Some(found) = found {
                found.expect_a_count()?;
                gather(&mut all, found)?;
            }
        }
        all.ok_or_else(|| nothing_in(paths))
    }

    /// The counts of a campaign, if it has begun. `look_at` sees each file on its own first.
    pub fn campaign(
        &mut self,
        directory: &Path,
        mut look_at: impl FnMut(&Path, &Ledger) -> Result<(), Error>,
    ) -> Result<Option<Ledger>, Error> {
        let mut all = None;
        let own_header = self.own_header;
        let likely = || Vec::from_iter(own_header());
        self.each_file(directory, FileKind::Count, likely, |path, found| {
            look_at(path, &found)?;
            gather(&mut all, found)
        })?;
        Ok(all)
    }

    /// A campaign's audits of the count with this header: one ledger for each method.
    pub fn audits(
        &mut self,
        directory: &Path,
        count: &Header,
        mut look_at: impl FnMut(&Path, &Ledger) -> Result<(), Error>,
    ) -> Result<Vec<Ledger>, Error> {
        let mut audits: Vec<Ledger> = Vec::new();
        let likely = || Vec::from_iter(Method::ALL.iter().map(|&it| count.with_audit(Some(it))));
        self.each_file(directory, FileKind::Audit, likely, |path, found| {
            found.expect(&count.with_audit(found.header.audit))?;
            look_at(path, &found)?;
            gather_audit(&mut audits, found)
        })?;
        Ok(audits)
    }

    /// The counts and the audits in files and directories that must all belong to one job.
    pub fn counts_and_audits(&mut self, paths: &[PathBuf]) -> Result<(Ledger, Vec<Ledger>), Error> {
        let (mut counts, mut audits) = (None, Vec::new());
        for path in paths {
            let found = match path.is_dir() {
                true => self.campaign(path, |_, _| Ok(()))?,
                false => self.file(path)?,
            };
            match found {
                Some(found) if found.header.audit.is_some() => gather_audit(&mut audits, found)?,
                Some(found) => gather(&mut counts, found)?,
                None => {}
            }
        }
        let counts = counts.ok_or_else(|| nothing_in(paths))?;
        for directory in paths.iter().filter(|path| path.is_dir()) {
            for found in self.audits(directory, &counts.header, |_, _| Ok(()))? {
                gather_audit(&mut audits, found)?;
            }
        }
        audits.iter().try_for_each(|it| it.expect(&counts.header.with_audit(it.header.audit)))?;
        Ok((counts, audits))
    }

    /// The header of a campaign's first sound file.
    pub fn job_of(&mut self, directory: &Path) -> Result<Header, Error> {
        let mut failure = Error::NoCampaign(directory.into());
        for path in FileKind::Count.files_in(directory)?.iter().filter(|path| path.is_file()) {
            match Reader::open(path, self.stop) {
                Ok(Some(reader)) if reader.header.audit.is_none() => return Ok(reader.header),
                Err(fault) if !is_damage(&fault) => failure = refusal(fault, path),
                _ => {}
            }
        }
        Err(failure)
    }

    /// Hands over each file of a kind. A file without a sound header is tried under the headers of
    /// the others, and under the `likely` ones.
    fn each_file(
        &mut self,
        directory: &Path,
        kind: FileKind,
        likely: impl Fn() -> Vec<Header>,
        mut take: impl FnMut(&Path, Ledger) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (mut headers, mut headless) = (Vec::new(), Vec::new());
        let mut paths = kind.files_in(directory)?;
        let named_so = paths.len();
        if kind == FileKind::Audit {
            // An audit that was given the name of a checkpoint may still object to a count.
            paths.extend(FileKind::Count.files_in(directory)?);
        }
        for (index, path) in paths.into_iter().enumerate() {
            self.check_stop()?;
            // Opening a pipe would wait for ever.
            let opened = match path.is_file() {
                true => Reader::open(&path, self.stop),
                false => Err(CheckpointFault::NotAFile),
            };
            match opened {
                Ok(Some(mut reader)) if FileKind::of(&reader.header) == kind => {
                    take(&path, self.entries(&path, &mut reader, true)?)?;
                    if !headers.contains(&reader.header) {
                        headers.push(reader.header);
                    }
                }
                Ok(_) => {}
                // The reading of the counts has dealt with it, or somebody has just moved it away.
                Err(_) if index >= named_so || fs::symlink_metadata(&path).is_err() => {}
                // One flipped bit can make a file look newer than it is.
                Err(fault @ CheckpointFault::NewerFormat(_)) => headless.push((path, fault)),
                Err(fault) if is_damage(&fault) => headless.push((path, fault)),
                Err(fault) => return Err(refusal(fault, &path)),
            }
        }
        if !headless.is_empty() && (headers.is_empty() || kind == FileKind::Audit) {
            headers = likely();
        }
        for (path, fault) in headless {
            match self.salvage(&path, &headers)? {
                Some(found) => take(&path, found)?,
                None if is_damage(&fault) => {
                    (self.observe)(Event::PassedOver { path: &path, fault: &fault });
                }
                None => return Err(fault.at(path)),
            }
        }
        Ok(())
    }

    /// The entries of a file without a sound header, if they fit one of these.
    fn salvage(&mut self, path: &Path, headers: &[Header]) -> Result<Option<Ledger>, Error> {
        for header in headers.iter().filter(|_| path.is_file()) {
            let mut reader =
                Reader::open_as(header, path, self.stop).map_err(|fault| refusal(fault, path))?;
            let found = Ledger::read(path, &mut reader)?;
            if found.main().len() > 0 {
                report_damage(path, &reader, true, self.observe);
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn entries(
        &mut self,
        path: &Path,
        reader: &mut Reader<impl BufRead>,
        may_be_growing: bool,
    ) -> Result<Ledger, Error> {
        let ledger = Ledger::read(path, reader)?;
        report_damage(path, reader, may_be_growing, self.observe);
        Ok(ledger)
    }

    fn check_stop(&self) -> Result<(), Error> {
        let is_over = self.stop.is_requested() && self.started.elapsed() >= GRACE;
        if is_over { Err(Error::Stopped) } else { Ok(()) }
    }
}

fn gather(all: &mut Option<Ledger>, found: Ledger) -> Result<(), Error> {
    match all {
        Some(all) => all.absorb(found)?,
        None => *all = Some(found),
    }
    Ok(())
}

fn gather_audit(audits: &mut Vec<Ledger>, found: Ledger) -> Result<(), Error> {
    match audits.iter_mut().find(|audit| audit.header.audit == found.header.audit) {
        Some(audit) => audit.absorb(found)?,
        None => audits.push(found),
    }
    Ok(())
}

fn nothing_in(paths: &[PathBuf]) -> Error {
    match paths {
        [directory] if directory.is_dir() => Error::NoCampaign(directory.clone()),
        _ => Error::NoCheckpoint,
    }
}

/// Whether a fault is an accident that befell the file. Any other may hide sound work of this job
/// or of another, so going on without the file would be wrong.
fn is_damage(fault: &CheckpointFault) -> bool {
    use CheckpointFault::{CutHeader, DamagedHeader, NotACheckpoint, NotAFile, Utf16, Zeroed};
    matches!(fault, CutHeader | DamagedHeader | NotACheckpoint | NotAFile | Utf16 | Zeroed)
}

/// A torn last line is no news in a file that a run may be writing at this moment.
pub(super) fn report_damage(
    path: &Path,
    reader: &Reader<impl BufRead>,
    may_be_growing: bool,
    observe: Observer,
) {
    let damage = reader.damage;
    if damage.lines > u64::from(may_be_growing && damage.is_torn) {
        observe(Event::Damaged { path, lines: damage.lines, first_line: damage.first_line });
    }
}
