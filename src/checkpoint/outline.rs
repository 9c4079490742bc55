//! What a checkpoint is of, learnt in little memory however many units it holds.

use std::path::Path;

use super::entry::Entry;
use super::header::Header;
use super::history::History;
use super::reader::{Reader, refusal};
use crate::error::Error;
use crate::stop::Stop;

#[derive(Clone, Debug)]
pub(crate) struct Outline {
    pub header: Header,
    pub history: History,
    /// No fewer than the units that it holds.
    pub records: usize,
}

impl Outline {
    /// `None` for an empty file.
    pub fn read(path: &Path, stop: &Stop) -> Result<Option<Outline>, Error> {
        let read = || {
            let Some(mut reader) = Reader::open(path, stop)? else { return Ok(None) };
            let mut records = 0;
            while let Some(entry) = reader.next_entry()? {
                records += usize::from(matches!(entry, Entry::Unit { .. }));
            }
            Ok(Some(Outline { history: reader.take_history(), header: reader.header, records }))
        };
        read().map_err(|fault| refusal(fault, path))
    }
}
