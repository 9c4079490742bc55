//! All that some checkpoints of one job hold, with each unit once.

use std::collections::{BTreeMap, BTreeSet};
use std::io::BufRead;
use std::path::{Path, PathBuf};

use super::format::{Entry, Header, Record};
use super::read::{Ending, Reader};
use crate::engine::Plan;
use crate::error::Error;
use crate::event::{Event, Observer};
use crate::job::Shard;

pub(crate) struct Ledger {
    pub header: Header,
    pub shards: BTreeSet<Shard>,
    /// Each unit's record, and where in `paths` it came from.
    records: BTreeMap<u32, (Record, usize)>,
    paths: Vec<PathBuf>,
}

impl Ledger {
    pub(super) fn new(header: Header) -> Ledger {
        Ledger { header, shards: BTreeSet::new(), records: BTreeMap::new(), paths: Vec::new() }
    }

    /// Reads files that must all belong to one job. Empty ones, which a run leaves for a moment
    /// as it starts, are passed over.
    pub fn read(paths: &[PathBuf], observe: Observer) -> Result<Ledger, Error> {
        let mut ledger = None;
        for path in paths {
            if let Some(reader) = Reader::open(path).map_err(|fault| fault.at(path))? {
                let ledger = ledger.get_or_insert_with(|| Ledger::new(reader.header().clone()));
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
        self.paths.push(path.into());
        while let Some(entry) = reader.next_entry().map_err(|fault| fault.at(path))? {
            match entry {
                Entry::Unit(record) => self.add(record)?,
                Entry::Shard(shard) => _ = self.shards.insert(shard),
            }
        }
        let (damage, ending) = reader.condition();
        if damage.lines > 0 {
            observe(Event::Damaged { path, lines: damage.lines, first_line: damage.first_line });
        }
        Ok(ending)
    }

    /// Adds a record of the latest file.
    fn add(&mut self, record: Record) -> Result<(), Error> {
        let latest = self.paths.len() - 1;
        let &mut (known, source) = self.records.entry(record.unit).or_insert((record, latest));
        if known.count == record.count {
            return Ok(());
        }
        Err(Error::Conflict {
            unit: record.unit as usize,
            counts: [known.count, record.count],
            paths: [source, latest].map(|index| self.paths[index].clone()),
        })
    }

    /// The plan whose units the records count.
    pub fn plan(&self) -> Result<Box<dyn Plan>, Error> {
        self.header.rebuild_plan().map_err(|fault| fault.at(&self.paths[0]))
    }

    /// Refuses the files where `wanted` is at hand.
    pub fn expect(&self, wanted: &Header) -> Result<(), Error> {
        self.header.expect(wanted).map_err(|fault| fault.at(&self.paths[0]))
    }

    /// In the order of their units.
    pub fn records(&self) -> impl ExactSizeIterator<Item = Record> + '_ {
        self.records.values().map(|&(record, _)| record)
    }

    pub fn get(&self, unit: u32) -> Option<Record> {
        self.records.get(&unit).map(|&(record, _)| record)
    }

    /// The first file that holds a record of this ledger.
    pub fn source(&self, record: &Record) -> &Path {
        &self.paths[self.records[&record.unit].1]
    }
}
