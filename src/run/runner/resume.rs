//! Finds what earlier runs of a job have saved.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::needs::{Needs, holds_records};
use crate::checkpoint::{FileKind, Header, Ledger, Loader, Outline, Writer};
use crate::error::Error;
use crate::event::Observer;
use crate::job::Shard;
use crate::run::options::{Destination, Means};

/// The bytes of `0 0 0 CHECKSUM` and its line feed.
const SHORTEST_RECORD: u64 = 15;

/// What a job's destination holds when the job begins.
#[derive(Default)]
pub(in crate::run) struct Saved {
    /// `None` if nothing is there yet.
    pub ledger: Option<Ledger>,
    /// The checkpoint, which this process has locked.
    pub(super) writer: Option<Writer>,
}

impl Saved {
    /// For a count, whose plan may depend on what is found.
    pub fn of_a_count(means: &Means, observe: Observer) -> Result<Saved, Error> {
        let Destination::Campaign(directory) = &means.options.destination else {
            return Saved::in_checkpoint(means, observe);
        };
        let ledger = Loader::new(&means.stop, observe).campaign(directory, |_, _| Ok(()))?;
        Ok(Saved { ledger, writer: None })
    }

    /// For the audit that has this header.
    pub fn of_an_audit(header: &Header, means: &Means, observe: Observer) -> Result<Saved, Error> {
        let Destination::Campaign(directory) = &means.options.destination else {
            let saved = Saved::in_checkpoint(means, observe)?;
            saved.ledger.as_ref().map_or(Ok(()), |ledger| ledger.expect(header))?;
            return Ok(saved);
        };
        let audits = Loader::new(&means.stop, observe).audits(directory, header, |_, _| Ok(()))?;
        let ledger = audits.into_iter().find(|audit| audit.header == *header);
        Ok(Saved { ledger, writer: None })
    }

    /// For a job that has read its own input.
    pub fn elsewhere(ledger: Ledger) -> Saved {
        Saved { ledger: Some(ledger), writer: None }
    }

    fn in_checkpoint(means: &Means, observe: Observer) -> Result<Saved, Error> {
        let Destination::Checkpoint(path) = &means.options.destination else {
            return Ok(Saved::default());
        };
        check_size(path, means)?;
        let (writer, ledger) = Writer::open(path, &means.stop, observe)?;
        Ok(Saved { ledger, writer: Some(writer) })
    }
}

/// Refuses a checkpoint whose records alone would overrun the budget, before they are read.
fn check_size(path: &Path, means: &Means) -> Result<(), Error> {
    let bytes = fs::metadata(path).ok().filter(|file| file.is_file()).map_or(0, |file| file.len());
    if holds_records(means, (bytes / SHORTEST_RECORD) as usize) {
        return Ok(());
    }
    let outline = Outline::read(path, &means.stop)?;
    let Some(outline) = outline.filter(|file| !holds_records(means, file.records)) else {
        return Ok(());
    };
    // Which units the run will add is not known yet, so the refusal allows for all of them.
    let plan = outline.header.rebuild_plan().map_err(|fault| fault.at(path))?;
    let needs = Needs { plan: &*plan, records: outline.records.max(plan.units()), means };
    Err(needs.refusal(means.threads))
}

/// A name in a campaign's directory that no other run has. It tells a person what the run was for,
/// but no program goes by it.
pub(in crate::run) fn new_file_in(
    directory: &Path,
    kind: FileKind,
    stem: &str,
    shard: Option<Shard>,
) -> PathBuf {
    let shard = shard.map(|shard| format!("-{}-of-{}", shard.index(), shard.of()));
    let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string().replace(':', "");
    let random: u64 = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ());
    let (shard, extension) = (shard.unwrap_or_default(), kind.extension());
    directory.join(format!("{stem}{shard}-{now}-{:012x}.{extension}", random >> 16))
}
