//! What a checkpoint is of, learnt in little time and memory however many units it holds.

use std::collections::BTreeSet;
use std::path::Path;

use super::format::Header;
use super::read::{Reader, refusal};
use crate::error::Error;
use crate::job::Shard;
use crate::stop::Stop;

#[derive(Clone, Debug)]
pub(crate) struct Outline {
    pub header: Header,
    pub shards: BTreeSet<Shard>,
    /// No fewer than the units that it holds.
    pub records: usize,
}

impl Outline {
    /// `None` for an empty file.
    pub fn read(path: &Path, stop: &Stop) -> Result<Option<Outline>, Error> {
        let read = || {
            let Some(mut reader) = Reader::open(path, stop)? else { return Ok(None) };
            let (shards, other_lines) = reader.skim()?;
            let header = reader.header().clone();
            Ok(Some(Outline { shards, records: other_lines.min(header.units), header }))
        };
        read().map_err(|fault| refusal(fault, path))
    }
}

/// The shard that a file is of, if it records just one.
pub(crate) fn only_shard(shards: &BTreeSet<Shard>) -> Option<Shard> {
    shards.first().copied().filter(|_| shards.len() == 1)
}
