//! All that some checkpoints of one job hold, with each unit once.

use std::collections::{BTreeMap, BTreeSet};
use std::io::BufRead;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::format::{Entry, Header, Record};
use super::input::GRACE;
use super::read::{Ending, Reader, refusal};
use crate::engine::Plan;
use crate::error::Error;
use crate::event::{Event, Observer};
use crate::job::Shard;
use crate::stop::Stop;

pub(crate) struct Ledger {
    pub header: Header,
    pub shards: BTreeSet<Shard>,
    /// In the order of reading. A count takes this vector over, so that it is never held twice.
    records: Vec<Record>,
    /// Each unit's place in `records`.
    places: BTreeMap<u32, u32>,
    /// Each file, and the place of the first record that it added.
    paths: Vec<(PathBuf, u32)>,
    /// For each unit with several counts, those after the first, each with its first file. `None`
    /// where a second count is an error.
    disputes: Option<BTreeMap<u32, Vec<(u128, PathBuf)>>>,
}

impl Ledger {
    pub(super) fn new(header: Header) -> Ledger {
        let (shards, records, places, paths) = Default::default();
        Ledger { header, shards, records, places, paths, disputes: None }
    }

    /// Reads files that must all belong to one job. Empty ones, which a run leaves for a moment
    /// as it starts, are passed over. A stop ends a long read with [`Error::Stopped`].
    pub fn read(paths: &[PathBuf], stop: &Stop, observe: Observer) -> Result<Ledger, Error> {
        Ledger::read_into(Ledger::new, paths, stop, observe)
    }

    /// The same, but it keeps each count of a unit that has several, for an audit to decide.
    pub fn read_with_disputes(
        paths: &[PathBuf],
        stop: &Stop,
        observe: Observer,
    ) -> Result<Ledger, Error> {
        let new = |header| Ledger { disputes: Some(BTreeMap::new()), ..Ledger::new(header) };
        Ledger::read_into(new, paths, stop, observe)
    }

    fn read_into(
        new: fn(Header) -> Ledger,
        paths: &[PathBuf],
        stop: &Stop,
        observe: Observer,
    ) -> Result<Ledger, Error> {
        let (mut ledger, started) = (None, Instant::now());
        for path in paths {
            if stop.is_requested() && started.elapsed() >= GRACE {
                return Err(Error::Stopped);
            }
            if let Some(reader) = Reader::open(path, stop).map_err(|fault| refusal(fault, path))? {
                let ledger = ledger.get_or_insert_with(|| new(reader.header().clone()));
                ledger.absorb(path, reader, observe)?;
            }
        }
        ledger.ok_or(Error::NoCheckpoint)
    }

    /// Adds the rest of a file, and tells how it ends.
    pub(super) fn absorb(
        &mut self,
        path: &Path,
        mut reader: Reader<impl BufRead>,
        observe: Observer,
    ) -> Result<Ending, Error> {
        reader.header().expect(&self.header).map_err(|fault| fault.at(path))?;
        self.paths.push((path.into(), self.records.len() as u32));
        while let Some(entry) = reader.next_entry().map_err(|fault| refusal(fault, path))? {
            match entry {
                Entry::Unit(record) => self.add(record, path)?,
                Entry::Shard(shard) => _ = self.shards.insert(shard),
            }
        }
        let (damage, ending) = reader.condition();
        if damage.lines > 0 {
            observe(Event::Damaged { path, lines: damage.lines, first_line: damage.first_line });
        }
        Ok(ending)
    }

    fn add(&mut self, record: Record, path: &Path) -> Result<(), Error> {
        let place = *self.places.entry(record.unit).or_insert(self.records.len() as u32);
        let Some(known) = self.records.get(place as usize) else {
            let bytes = size_of_val(&self.records[..]) as u64;
            self.records.try_reserve(1).map_err(|_| Error::OutOfMemory { bytes })?;
            self.records.push(record);
            return Ok(());
        };
        if known.count == record.count {
            return Ok(());
        }
        if let Some(disputes) = &mut self.disputes {
            let others = disputes.entry(record.unit).or_default();
            if others.iter().all(|&(count, _)| count != record.count) {
                others.push((record.count, path.into()));
            }
            return Ok(());
        }
        Err(Error::Conflict {
            unit: record.unit as usize,
            counts: [known.count, record.count],
            paths: [self.source(known).into(), path.into()],
        })
    }

    /// The plan whose units the records count.
    pub fn plan(&self) -> Result<Box<dyn Plan>, Error> {
        self.header.rebuild_plan().map_err(|fault| fault.at(&self.paths[0].0))
    }

    /// Refuses the files where `wanted` is at hand.
    pub fn expect(&self, wanted: &Header) -> Result<(), Error> {
        self.header.expect(wanted).map_err(|fault| fault.at(&self.paths[0].0))
    }

    /// In the order of their units.
    pub fn records(&self) -> impl ExactSizeIterator<Item = Record> + '_ {
        self.places.values().map(|&place| self.records[place as usize])
    }

    /// In no special order.
    pub fn into_records(self) -> Vec<Record> {
        self.records
    }

    pub fn get(&self, unit: u32) -> Option<Record> {
        self.places.get(&unit).map(|&place| self.records[place as usize])
    }

    /// The units that have several counts, in order.
    pub fn disputed_units(&self) -> impl Iterator<Item = u32> {
        self.disputes.iter().flat_map(|disputes| disputes.keys().copied())
    }

    /// Each count of a unit, with the first file that holds it.
    pub fn counts_of(&self, unit: u32) -> impl Iterator<Item = (u128, &Path)> {
        let first = self.get(unit).map(|record| (record.count, self.source(&record)));
        let others = self.disputes.as_ref().and_then(|disputes| disputes.get(&unit));
        first.into_iter().chain(others.into_iter().flatten().map(|(count, path)| (*count, &**path)))
    }

    /// The first file that holds a record of this ledger.
    pub fn source(&self, record: &Record) -> &Path {
        let place = self.places[&record.unit];
        &self.paths[self.paths.partition_point(|&(_, first)| first <= place) - 1].0
    }
}
