//! `nq-par mend`: replaces the wrong counts of a campaign.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use nq_par::{Campaign, Error, Mend, WrongUnit};

use super::progress::Reporter;
use super::report;
use super::rows::{FormatArg, Row};
use crate::args::{ProgressArgs, ThreadsArg};
use crate::exit::{Exit, Status};
use crate::human::counted;
use crate::interrupt::Interrupt;
use crate::streams;

#[derive(Args, Debug)]
pub struct MendArgs {
    /// The directory of a campaign
    #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
    directory: PathBuf,

    #[command(flatten)]
    threads: ThreadsArg,

    #[command(flatten)]
    format: FormatArg,

    #[command(flatten)]
    progress: ProgressArgs,
}

impl MendArgs {
    pub fn run(&self) -> Exit {
        let campaign = Campaign::open(&self.directory)?;
        let mut reporter = Reporter::new(&self.progress, "mend")?;
        let interrupt = Interrupt::watch(None)?;
        let mended = (Mend::new(&self.directory).threads(self.threads.resolve()))
            .stop(interrupt.stop())
            .run_with(|event| reporter.show(event));
        drop(reporter);
        if matches!(mended, Err(Error::Stopped)) {
            streams::warn("stopped with nothing mended yet; the same command goes on from there");
            return Ok(interrupt.status());
        }
        let mended = mended?;

        let mut units = Vec::from_iter(mended.replaced.iter().map(|wrong| wrong.unit));
        units.dedup();
        let mut text =
            format!("{} in doubt, {} mended", counted(mended.units_in_doubt, "unit"), units.len());
        for WrongUnit { unit, recorded, recounted, run, .. } in &mended.replaced {
            text += &format!("\nunit {unit}: {recounted} replaces {recorded}");
            text.extend(run.as_ref().map(|run| format!(", which was counted on {run}")));
        }
        let row = (Row::default().with("n", campaign.problem().n()))
            .with("units_in_doubt", mended.units_in_doubt)
            .with("mended_units", units)
            .with("undecided_units", mended.undecided.clone());
        self.format.print_one(&text, report::with_problem(row, campaign.problem()))?;

        if mended.undecided.is_empty() {
            return Ok(Status::Done);
        }
        let left = counted(mended.undecided.len(), "unit");
        streams::error(format_args!(
            "no two counts agree for {left}; mend again on another machine"
        ));
        Ok(Status::No)
    }
}
