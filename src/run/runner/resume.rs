//! Finds what earlier runs of a job have saved.

use std::fs;
use std::path::Path;

use super::needs::{Needs, holds_records};
use crate::checkpoint::{Header, Ledger, Loader, Outline, Writer};
use crate::error::Error;
use crate::event::Observer;
use crate::run::options::{Destination, Resources};

/// The bytes of `0 0 0 CHECKSUM` and its line feed.
const SHORTEST_RECORD: u64 = 15;

/// What a job's destination holds when the job begins.
#[derive(Default)]
pub(in crate::run) struct Saved {
    /// `None` if nothing is there yet.
    pub ledger: Option<Ledger>,
    /// The checkpoint, which this process has locked.
    pub(super) writer: Option<Writer>,
    /// Whether a campaign's files could all be read only by knowing the job already.
    pub(super) lacks_a_header: bool,
}

impl Saved {
    /// For a count, whose plan may depend on what is found. `fresh_header` gives the header that it
    /// would begin with.
    pub fn of_a_count(
        resources: &Resources,
        fresh_header: &dyn Fn() -> Option<Header>,
        observe: Observer,
    ) -> Result<Saved, Error> {
        let Destination::Campaign(directory) = &resources.options.destination else {
            return Saved::in_checkpoint(resources, observe);
        };
        let mut loader = Loader::new(&resources.stop, observe).expecting(fresh_header);
        let ledger = loader.campaign(directory, |_, _| Ok(()))?;
        Ok(Saved { ledger, writer: None, lacks_a_header: loader.job_of(directory).is_err() })
    }

    /// For the audit that has this header.
    pub fn of_an_audit(
        header: &Header,
        resources: &Resources,
        observe: Observer,
    ) -> Result<Saved, Error> {
        let Destination::Campaign(directory) = &resources.options.destination else {
            let saved = Saved::in_checkpoint(resources, observe)?;
            saved.ledger.as_ref().map_or(Ok(()), |ledger| ledger.expect(header))?;
            return Ok(saved);
        };
        let audits =
            Loader::new(&resources.stop, observe).audits(directory, header, |_, _| Ok(()))?;
        let ledger = audits.into_iter().find(|audit| audit.header == *header);
        Ok(Saved { ledger, ..Saved::default() })
    }

    /// For a job that has read its own input.
    pub fn elsewhere(ledger: Ledger) -> Saved {
        Saved { ledger: Some(ledger), ..Saved::default() }
    }

    fn in_checkpoint(resources: &Resources, observe: Observer) -> Result<Saved, Error> {
        let Destination::Checkpoint(path) = &resources.options.destination else {
            return Ok(Saved::default());
        };
        check_size(path, resources)?;
        let (writer, ledger) = Writer::open(path, &resources.stop, observe)?;
        Ok(Saved { ledger, writer: Some(writer), ..Saved::default() })
    }
}

/// Refuses a checkpoint whose records alone would overrun the budget, before they are read.
fn check_size(path: &Path, resources: &Resources) -> Result<(), Error> {
    let bytes = fs::metadata(path).ok().filter(|file| file.is_file()).map_or(0, |file| file.len());
    if holds_records(resources, (bytes / SHORTEST_RECORD) as usize) {
        return Ok(());
    }
    let outline = Outline::read(path, &resources.stop)?;
    let Some(outline) = outline.filter(|file| !holds_records(resources, file.records)) else {
        return Ok(());
    };
    // Which units the run will add is not known yet, so the refusal allows for all of them.
    let plan = outline.header.rebuild_plan().map_err(|fault| fault.at(path))?;
    let needs = Needs { plan: &*plan, records: outline.records.max(plan.units()), resources };
    Err(needs.refusal(resources.threads))
}
