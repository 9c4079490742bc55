//! Replaces the wrong counts of a campaign, without touching any file that is there.

use std::path::PathBuf;
use std::slice;

use super::report::WrongUnit;
use super::settings::Verify;
use super::standing::{Standing, standing, unsettled_units};
use crate::checkpoint::{FileKind, Ledger, Loader, Pass, Request, Writer};
use crate::error::Error;
use crate::event::{Event, Observer};
use crate::job::Method;
use crate::origin::Run;
use crate::simd::Simd;
use crate::stop::Stop;

/// Settles every unit of a campaign that has two counts, or that one of its audits objects to.
///
/// Each such unit is counted again until the search and the kernel's rerun agree on it, or else by the
/// plain method. The right counts go to a new file, which overrules the wrong ones even if those are
/// copied in again.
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
    /// The units that are still in doubt, because no two counts agree.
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

    /// Lets `stop` end it early, with [`Error::Stopped`]. Another mending goes on from there.
    pub fn stop(self, stop: &Stop) -> Self {
        Mend { verify: self.verify.stop(stop), ..self }
    }

    /// Mends in silence.
    pub fn run(&self) -> Result<Mended, Error> {
        self.run_with(|_| {})
    }

    /// Mends, and tells `observe` of progress and of damaged lines, on the calling thread.
    pub fn run_with(&self, mut observe: impl FnMut(Event<'_>)) -> Result<Mended, Error> {
        let (mut counts, mut audits) = self.read(&mut observe)?;
        let in_doubt = unsettled_units(counts.main(), &audits);
        // Each of these is needed only for what the ones before it have left open.
        for method in [None, Some(Method::Rerun), Some(Method::Plain)] {
            let needs_it = |&&unit: &&u32| matches!(standing(unit, counts.main(), &audits), Standing::Needs(it) if it == method);
            let units = in_doubt.iter().filter(needs_it).map(|&unit| unit as usize..=unit as usize);
            let units = Vec::from_iter(units);
            if units.is_empty() {
                continue;
            }
            let verify = Verify { method, ..self.verify.clone().units(units) };
            if !verify.run_with(&mut observe)?.finished {
                return Err(Error::Stopped);
            }
            (counts, audits) = self.read(&mut |_| {})?;
        }
        self.replace_wrong_counts(&in_doubt, &counts, &audits, &mut observe)
    }

    fn read(&self, observe: Observer) -> Result<(Ledger, Vec<Ledger>), Error> {
        let directory = slice::from_ref(&self.directory);
        Loader::new(&self.verify.options.stop, observe).counts_and_audits(directory)
    }

    fn replace_wrong_counts(
        &self,
        in_doubt: &[u32],
        counts: &Ledger,
        audits: &[Ledger],
        observe: Observer,
    ) -> Result<Mended, Error> {
        let mut mended = Mended { units_in_doubt: in_doubt.len(), ..Mended::default() };
        let mut right_counts = Ledger::new(counts.header.clone());
        right_counts.history.ask(Request { in_campaign: true, ..Request::default() });
        for &unit in in_doubt {
            let (right, audit) = match standing(unit, counts.main(), audits) {
                Standing::Replace(right, audit) => (right, audit),
                Standing::Needs(_) => {
                    mended.undecided.push(unit as usize);
                    continue;
                }
                Standing::Settled => continue,
            };
            let recorded = || counts.main().all_of(unit);
            let wrong = recorded().filter(|record| record.result != right.result);
            mended
                .replaced
                .extend(wrong.map(|wrong| WrongUnit::new((wrong, counts), (right, audit), counts)));

            // The right count keeps the name of the run that made it.
            let run = audit.run_of(right).cloned().unwrap_or_else(|| Run::here(Simd::Portable, 1));
            let earlier =
                recorded().filter_map(|record| counts.run_of(record)).map(|run| run.mending);
            right_counts
                .begin(Some(Run { mending: earlier.max().unwrap_or(0).saturating_add(1), ..run }));
            right_counts.add(Pass::Main, unit, right.result.clone(), right.time())?;
        }
        if !mended.replaced.is_empty() {
            let path = FileKind::Count.new_file_in(&self.directory, "mended", None);
            Writer::new(&path).save(&right_counts, observe)?;
            mended.checkpoint = Some(path);
        }
        Ok(mended)
    }
}
