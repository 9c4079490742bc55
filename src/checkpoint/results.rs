//! The finished units of one pass, with each unit's result once.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use super::entry::Numbers;
use crate::error::Error;

/// One finished unit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    pub unit: u32,
    pub result: Numbers,
    /// Which of its ledger's sources it came from.
    pub(super) source: u32,
    /// Half the size of a `Duration`, and a campaign holds over a million of these.
    microseconds: u64,
}

impl Record {
    pub(super) fn new(unit: u32, result: Numbers, time: Duration, source: u32) -> Record {
        let microseconds = time.as_micros().try_into().unwrap_or(u64::MAX);
        Record { unit, result, source, microseconds }
    }

    /// The processor time that it took, over all threads.
    pub fn time(&self) -> Duration {
        Duration::from_micros(self.microseconds)
    }
}

#[derive(Default)]
pub(crate) struct Results {
    /// In the order in which they came, so that a writer can tell which are new.
    log: Vec<Record>,
    /// For each unit, the place of its first result in the log.
    places: BTreeMap<u32, u32>,
    /// For each unit with several results, the places of the others.
    rivals: BTreeMap<u32, Vec<u32>>,
}

impl Results {
    pub(super) const fn new() -> Results {
        Results { log: Vec::new(), places: BTreeMap::new(), rivals: BTreeMap::new() }
    }

    /// A result that the unit already has is dropped, and another one is kept beside it. But the
    /// results of a later `mending` replace those of an earlier one.
    pub(super) fn add(
        &mut self,
        record: Record,
        mending: impl Fn(&Record) -> u32,
    ) -> Result<(), Error> {
        let bytes = size_of_val(&self.log[..]) as u64;
        self.log.try_reserve(1).map_err(|_| Error::OutOfMemory { bytes })?;
        let (unit, place) = (record.unit, self.log.len() as u32);
        let first = self.places.entry(unit).or_insert(place);
        if let Some(known) = self.log.get(*first as usize) {
            if mending(&record) > mending(known) {
                *first = place;
                self.rivals.remove(&unit);
            } else if mending(&record) < mending(known) || self.holds(unit, &record.result) {
                return Ok(());
            } else {
                self.rivals.entry(unit).or_default().push(place);
            }
        }
        self.log.push(record);
        Ok(())
    }

    /// The number of units that have a result.
    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn has(&self, unit: u32) -> bool {
        self.places.contains_key(&unit)
    }

    /// A unit's first result.
    pub fn get(&self, unit: u32) -> Option<&Record> {
        self.places.get(&unit).map(|&place| &self.log[place as usize])
    }

    /// Each different result of a unit.
    pub fn all_of(&self, unit: u32) -> impl Iterator<Item = &Record> {
        let rivals = self.rivals.get(&unit).into_iter().flatten();
        self.get(unit).into_iter().chain(rivals.map(|&place| &self.log[place as usize]))
    }

    pub fn holds(&self, unit: u32, result: &[u128]) -> bool {
        self.all_of(unit).any(|record| record.result[..] == *result)
    }

    /// The first result of each unit, in the order of the units.
    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.places.values().map(|&place| &self.log[place as usize])
    }

    /// The same for a range of units.
    pub fn within(&self, units: Range<u32>) -> impl Iterator<Item = &Record> {
        self.places.range(units).map(|(_, &place)| &self.log[place as usize])
    }

    /// The units that have several results, in order.
    pub fn disputed(&self) -> impl Iterator<Item = u32> {
        self.rivals.keys().copied()
    }

    /// How many records have come so far.
    pub(super) fn position(&self) -> usize {
        self.log.len()
    }

    /// The records that came from that position on, but for those that were replaced since.
    pub(super) fn since(&self, position: usize) -> impl Iterator<Item = &Record> {
        let stands =
            |record: &&Record| self.all_of(record.unit).any(|it| std::ptr::eq(it, *record));
        self.log[position..].iter().filter(stands)
    }

    pub(super) fn into_log(self) -> Vec<Record> {
        self.log
    }
}
