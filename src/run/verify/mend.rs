//! Replaces the wrong counts of a campaign, without touching any file that is there.

use std::path::PathBuf;

use super::decision::{Decision, unsettled_units};
use super::report::{Audited, WrongUnit};
use super::settings::Verify;
use crate::checkpoint::{FileKind, Ledger, Loader, Pass, Request, Writer};
use crate::error::Error;
use crate::event::{Event, Observer};
use crate::origin::Run;
use crate::run::runner::new_file_in;
use crate::stop::Stop;

/// Settles every unit of a campaign that has two counts, or that one of its audits objects to.
///
/// Each such unit is counted by code that the count does not share, until two counts agree. The
/// right counts go to a new file, which overrules the wrong ones even if those are copied in again.
#[derive(Clone, Debug)]
#[must_use]
pub struct Mend {
    directory: PathBuf,
    verify: Verify,
}

/// What a [`Mend`] did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Mended {
    /// The units that were in doubt.
    pub units_in_doubt: usize,
    /// The wrong counts that no longer stand.
    pub replaced: Vec<WrongUnit>,
    /// The units that are still in doubt, after a stop or because no two counts agree.
    pub undecided: Vec<usize>,
    /// The new file, if any count was replaced.
    pub checkpoint: Option<PathBuf>,
}

impl Mend {
    /// A mending of the campaign in this directory.
    pub fn new(directory: impl Into<PathBuf>) -> Mend {
        let directory = directory.into();
        Mend { verify: Verify::campaign(&directory), directory }
    }

    /// The default is [`available_threads`](crate::available_threads).
    pub fn threads(self, threads: usize) -> Self {
        Mend { verify: self.verify.threads(threads), ..self }
    }

    /// Lets `stop` end it early. Another mending then goes on from there.
    pub fn stop(self, stop: &Stop) -> Self {
        Mend { verify: self.verify.stop(stop), ..self }
    }

    /// Mends in silence.
    pub fn run(&self) -> Result<Mended, Error> {
        self.run_with(|_| {})
    }

    /// Mends, and tells `observe` of progress and of damaged lines, on the calling thread.
    pub fn run_with(&self, mut observe: impl FnMut(Event<'_>)) -> Result<Mended, Error> {
        let in_doubt = self.units_in_doubt()?;
        let verify =
            self.verify.clone().units(in_doubt.iter().map(|&unit| unit as usize..=unit as usize));
        let audited = verify.options.run(|means| verify.audit(means, &mut observe))?;

        let is_decided = |&unit: &u32| matches!(audited.decision(unit), Decision::Right(_));
        let undecided = in_doubt.iter().filter(|unit| !is_decided(unit)).map(|&unit| unit as usize);
        let mut replaced = audited.report().wrong;
        replaced.retain(|wrong| wrong.is_decided);
        Ok(Mended {
            units_in_doubt: in_doubt.len(),
            undecided: undecided.collect(),
            checkpoint: self.write_right_counts(&audited, &replaced, &mut observe)?,
            replaced,
        })
    }

    /// It reads in silence, since the audit that follows reads the same files.
    fn units_in_doubt(&self) -> Result<Vec<u32>, Error> {
        let silence = &mut |_: Event| {};
        let mut loader = Loader::new(&self.verify.options.stop, silence);
        let counts = loader.campaign(&self.directory, |_, _| Ok(()))?;
        let counts = counts.ok_or_else(|| Error::NoCampaign(self.directory.clone()))?;
        let audits = loader.audits(&self.directory, &counts.header, |_, _| Ok(()))?;
        Ok(unsettled_units(counts.main(), &audits))
    }

    fn write_right_counts(
        &self,
        audited: &Audited,
        replaced: &[WrongUnit],
        observe: Observer,
    ) -> Result<Option<PathBuf>, Error> {
        if replaced.is_empty() {
            return Ok(None);
        }
        let mut mended = Ledger::new(audited.planned.header.clone());
        mended.history.ask(Request { in_campaign: true, ..Request::default() });
        for wrong in replaced {
            let Decision::Right(right) = audited.decision(wrong.unit as u32) else { continue };
            // The right count keeps the name of the run that made it.
            let run = audited.ended.ledger.run_of(right).cloned();
            let run = run.unwrap_or_else(|| Run::here(audited.ended.main.simd, 1));
            let mending = 1 + wrong.run.as_ref().map_or(0, |run| run.mending);
            mended.begin(Some(Run { mending, ..run }));
            mended.add(Pass::Main, right.unit, right.result.clone(), right.time())?;
        }
        let path = new_file_in(&self.directory, FileKind::Count, "mended", None);
        Writer::new(&path).save(&mended, observe)?;
        Ok(Some(path))
    }
}
