//! All that is known of one job: what its checkpoints hold, and what this run has added.

use std::io::BufRead;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::entry::{Entry, Numbers, Pass, Purpose};
use super::header::Header;
use super::history::History;
use super::reader::{Reader, refusal};
use super::results::{Record, Results};
use crate::engine::Plan;
use crate::error::{CheckpointFault, Error};
use crate::job::PlanName;
use crate::origin::Run;

pub(crate) struct Ledger {
    pub header: Header,
    pub history: History,
    /// The main pass comes first.
    passes: Vec<(Pass, Results)>,
    /// Never empty. New records belong to the last.
    sources: Vec<Source>,
}

/// Where some records came from.
struct Source {
    /// Empty for records that this process has made.
    path: PathBuf,
    run: Option<Run>,
}

/// How far each pass of a ledger had got at some moment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Position(Vec<usize>);

impl Ledger {
    pub fn new(header: Header) -> Ledger {
        let passes = vec![(Pass::Main, Results::new())];
        let sources = vec![Source { path: PathBuf::new(), run: None }];
        Ledger { header, history: History::default(), passes, sources }
    }

    /// Reads the rest of a file.
    pub(super) fn read(path: &Path, reader: &mut Reader<impl BufRead>) -> Result<Ledger, Error> {
        let mut ledger = Ledger::new(reader.header.clone());
        ledger.sources[0].path = path.into();
        while let Some(entry) = reader.next_entry().map_err(|fault| refusal(fault, path))? {
            match entry {
                Entry::Unit { pass, unit, result, time } => ledger.add(pass, unit, result, time)?,
                Entry::Run(run) if ledger.sources.last().is_some_and(|last| last.run != run) => {
                    ledger.sources.push(Source { path: path.into(), run });
                }
                _ => {}
            }
        }
        ledger.history = reader.take_history();
        Ok(ledger)
    }

    /// Takes in all that another ledger of the same job holds.
    pub fn absorb(&mut self, other: Ledger) -> Result<(), Error> {
        other.expect(&self.header)?;
        self.history.join(other.history);
        let first_source = self.sources.len() as u32;
        self.sources.extend(other.sources);
        for (pass, results) in other.passes {
            for mut record in results.into_log() {
                record.source += first_source;
                self.insert(pass, record)?;
            }
        }
        Ok(())
    }

    /// Says which run counted the units that are added from now on.
    pub fn begin(&mut self, run: Option<Run>) {
        self.sources.push(Source { path: PathBuf::new(), run });
    }

    pub fn add(
        &mut self,
        pass: Pass,
        unit: u32,
        result: Numbers,
        time: Duration,
    ) -> Result<(), Error> {
        self.insert(pass, Record::new(unit, result, time, self.sources.len() as u32 - 1))
    }

    fn insert(&mut self, pass: Pass, record: Record) -> Result<(), Error> {
        let Ledger { passes, sources, .. } = self;
        let index = passes.iter().position(|(known, _)| *known == pass).unwrap_or_else(|| {
            passes.push((pass, Results::new()));
            passes.len() - 1
        });
        let run = |record: &Record| sources[record.source as usize].run.as_ref();
        passes[index].1.add(record, |record| run(record).map_or(0, |run| run.mending))
    }

    /// The results of the header's own plan.
    pub fn main(&self) -> &Results {
        &self.passes[0].1
    }

    pub fn results(&self, pass: Pass) -> &Results {
        static NONE: Results = Results::new();
        self.passes.iter().find(|(known, _)| *known == pass).map_or(&NONE, |(_, results)| results)
    }

    /// The plan by which an extra pass has begun, so that it can go on by the same.
    pub fn plan_of(&self, wanted: Purpose) -> Option<PlanName> {
        self.passes.iter().find_map(|&(pass, _)| match pass {
            Pass::Extra(purpose, plan) if purpose == wanted => Some(plan),
            _ => None,
        })
    }

    /// The plan whose units the main pass counts.
    pub fn plan(&self) -> Result<Box<dyn Plan>, Error> {
        self.header.rebuild_plan().map_err(|fault| fault.at(&self.sources[0].path))
    }

    /// Refuses the files where `wanted` is at hand.
    pub fn expect(&self, wanted: &Header) -> Result<(), Error> {
        self.header.expect(wanted).map_err(|fault| fault.at(&self.sources[0].path))
    }

    /// Refuses the files of an audit.
    pub fn expect_a_count(&self) -> Result<(), Error> {
        let fault = |_| Err(CheckpointFault::OfAnAudit.at(&self.sources[0].path));
        self.header.audit.map_or(Ok(()), fault)
    }

    /// The run that counted one of its records, if that is known.
    pub fn run_of(&self, record: &Record) -> Option<&Run> {
        self.sources[record.source as usize].run.as_ref()
    }

    /// The first file that holds one of its records.
    pub fn path_of(&self, record: &Record) -> &Path {
        &self.sources[record.source as usize].path
    }

    /// Every run that it knows of, to read or to change.
    pub fn runs_mut(&mut self) -> impl Iterator<Item = &mut Run> {
        self.sources.iter_mut().filter_map(|source| source.run.as_mut())
    }

    pub(super) fn position(&self) -> Position {
        Position(self.passes.iter().map(|(_, results)| results.position()).collect())
    }

    /// The records that have come since it was at that position.
    pub(super) fn since(&self, position: &Position) -> impl Iterator<Item = (Pass, &Record)> {
        let starts = position.0.clone().into_iter().chain(std::iter::repeat(0));
        self.passes.iter().zip(starts).flat_map(|((pass, results), start)| {
            results.since(start).map(move |record| (*pass, record))
        })
    }
}
