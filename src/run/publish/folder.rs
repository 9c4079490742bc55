//! Refuses a count that is not whole and sound, and writes the folder of one that is.

use std::fs;
use std::path::{Path, PathBuf};

use super::facts::Published;
use super::hosts::hide_hosts;
use super::page;
use crate::checkpoint::{AuditRequest, Ledger, Loader, Purpose, Request, Writer};
use crate::error::{CheckpointFault, Error};
use crate::event::Event;
use crate::run::answer::{Tally, Verdict};
use crate::run::count::{extra_passes, tally_of};
use crate::run::deal::Share;
use crate::run::planned::Planned;
use crate::run::verify::unsettled_units;
use crate::stop::Stop;

/// Writes what a stranger needs to check a whole count: one merged checkpoint, one file for each
/// method of audit, `report.json` and `README.md`. That folder is itself a campaign. It holds no
/// name of a host, a user or a path.
///
/// ```
/// use nq_par::{Count, Method, Publish, Sample, Verify};
///
/// let directory = tempfile::tempdir()?;
/// let (campaign, public) = (directory.path().join("q10"), directory.path().join("q10-public"));
/// Count::new(10).campaign(&campaign).run()?;
/// Verify::campaign(&campaign).sample(Sample::All).method(Method::Rerun).run()?;
///
/// let published = Publish::new([&campaign], &public).run()?;
/// assert_eq!((published.tally.count(), published.counted_twice_share), (Some(724), 1.0));
/// assert!(public.join("README.md").is_file());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Publish {
    paths: Vec<PathBuf>,
    output: PathBuf,
}

impl Publish {
    /// `paths` are campaigns, or checkpoints and audits' files, of one job. The `output` directory
    /// must be new or empty.
    pub fn new(
        paths: impl IntoIterator<Item = impl Into<PathBuf>>,
        output: impl Into<PathBuf>,
    ) -> Publish {
        Publish { paths: paths.into_iter().map(Into::into).collect(), output: output.into() }
    }

    /// Publishes in silence.
    pub fn run(&self) -> Result<Published, Error> {
        self.run_with(|_| {})
    }

    /// Publishes, and tells `observe` of damaged lines and of units with two counts.
    pub fn run_with(&self, mut observe: impl FnMut(Event<'_>)) -> Result<Published, Error> {
        if fs::read_dir(&self.output).is_ok_and(|mut entries| entries.next().is_some()) {
            return Err(CheckpointFault::NotEmpty.at(&self.output));
        }
        let (mut counts, mut audits) =
            Loader::new(&Stop::new(), &mut observe).counts_and_audits(&self.paths)?;
        counts.check_disputes(&mut observe)?;
        let planned = Planned::of(&counts)?;
        let tally = checked_tally(&counts, &audits, &planned)?;

        hide_hosts([&mut counts].into_iter().chain(&mut audits));
        let published = Published::new(tally, &counts, &audits, &planned);
        self.write(counts, audits, &published)?;
        Ok(published)
    }

    /// The page comes last, so a folder that has one is whole.
    fn write(
        &self,
        mut counts: Ledger,
        audits: Vec<Ledger>,
        published: &Published,
    ) -> Result<(), Error> {
        let cannot_write = |path: &Path| {
            let path = path.to_owned();
            move |error| CheckpointFault::Write(error).at(path)
        };
        fs::create_dir_all(&self.output).map_err(cannot_write(&self.output))?;
        counts.history = Default::default();
        counts.history.ask(Request::default());
        Writer::new(&self.output.join(page::COUNTS_FILE)).save(&counts, &mut |_| {})?;

        for mut audit in audits {
            let Some(method) = audit.header.audit else { continue };
            let mut writer = Writer::new(&self.output.join(page::audit_file(method)));
            let draws = std::mem::take(&mut audit.history).draws;
            writer.save(&audit, &mut |_| {})?;
            // Each sample's size and seed stay on record, so that the page can be made again.
            for draw in draws {
                let asked = AuditRequest { draw, units: audit.main().len(), left: 0 };
                audit.history.ask(Request { audit: Some(asked), ..Request::default() });
                writer.save(&audit, &mut |_| {})?;
            }
        }
        let texts =
            [("report.json", published.to_json() + "\n"), ("README.md", page::text(published))];
        texts.into_iter().try_for_each(|(name, text)| {
            let path = self.output.join(name);
            fs::write(&path, text).map_err(cannot_write(&path))
        })
    }
}

/// The whole count, with any unique count and cross-check that the files hold, if nothing speaks
/// against it.
fn checked_tally(counts: &Ledger, audits: &[Ledger], planned: &Planned) -> Result<Tally, Error> {
    let whole = Share::whole(planned);
    let tally_with = |request: Request| {
        Ok::<_, Error>(tally_of(
            counts,
            planned,
            &whole,
            &extra_passes(&planned.header, &request, Some(counts))?,
        ))
    };
    let has_begun = |purpose| counts.plan_of(purpose).is_some();
    let mut tally = tally_with(Request::default())?;
    tally.unique =
        tally_with(Request { unique: has_begun(Purpose::HalfTurn), ..Request::default() })?.unique;
    let cross_check = has_begun(Purpose::CrossCheck);
    tally.cross_check = tally_with(Request { cross_check, ..Request::default() })?.cross_check;

    if !tally.is_finished() {
        return Err(Error::Unfinished {
            units_done: tally.units_done,
            units_total: tally.units_total,
        });
    }
    if let Some(unit) = unsettled_units(counts.main(), audits).first() {
        return Err(Error::InDoubt(format!(
            "an audit objects to unit {unit}; run `nq-par mend` first"
        )));
    }
    if tally.verdict() == Verdict::Mismatch {
        let failed = tally.checks().into_iter().find(|check| !check.passed());
        return Err(Error::InDoubt(failed.map_or("Burnside's lemma refutes it".into(), |check| {
            format!(
                "{} is {}, but {} gives {}",
                check.quantity, check.computed, check.source, check.expected
            )
        })));
    }
    Ok(tally)
}
