//! `nq-par verify`: counts recorded units again, and names those that differ.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueHint};
use nq_par::{Sample, Verified, Verify, WrongUnit};

use super::job::SetIf;
use super::progress::Reporter;
use super::table::{FormatArg, Row};
use crate::args::{ProgressArgs, ThreadsArg, parse_duration};
use crate::exit::{Exit, Status};
use crate::human::{self, counted, grouped};
use crate::interrupt::Interrupt;
use crate::streams;

#[derive(Args, Debug)]
pub struct VerifyArgs {
    /// Checkpoints of one job
    #[arg(required = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,

    /// Check this many random units [default: as many as fit in a minute, and at least one]
    #[arg(long, value_name = "K", group = "which")]
    sample: Option<NonZeroUsize>,

    /// Check every unit
    #[arg(long, group = "which")]
    all: bool,

    /// Check the unit with this number
    #[arg(long, value_name = "U", group = "which", conflicts_with = "seed")]
    unit: Option<usize>,

    /// The same seed picks the same units [default: a fresh one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// Stop after this time, such as 1h; alone, check as many units as fit in it
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time_limit: Option<Duration>,

    #[command(flatten)]
    threads: ThreadsArg,

    #[command(flatten)]
    format: FormatArg,

    #[command(flatten)]
    progress: ProgressArgs,
}

impl VerifyArgs {
    pub fn run(&self) -> Exit {
        let size = (self.sample.map(|units| Sample::Random(units.get())))
            .or(self.all.then_some(Sample::All))
            .or(self.unit.map(Sample::Unit));
        let mut reporter = Reporter::new(&self.progress, "verify")?;
        let interrupt = Interrupt::watch(self.time_limit)?;
        let verified = Verify::new(&self.files)
            .set_if(size.or(self.time_limit.map(Sample::Timed)), Verify::sample)
            .set_if(self.seed, Verify::seed)
            .threads(self.threads.resolve())
            .stop(interrupt.stop())
            .run_with(|event| reporter.show(event))
            .map_err(|error| interrupt.explain(error))?;
        drop(reporter);

        for WrongUnit { unit, recorded, recounted, path, .. } in &verified.wrong {
            streams::error(format_args!(
                "unit {unit} is {recorded} in {path:?}, but {recounted} when counted again; \
                 delete its line, and resume the count"
            ));
        }
        // Where time alone sets the size of the sample, running out of it is the normal end.
        let used_its_time = size.is_none() && interrupt.status() == Status::Unfinished;
        let has_checked = verified.units_checked > 0 || verified.units_total == 0;
        let is_finished = has_checked && (verified.finished || used_its_time);

        self.format.print_one(&text(&verified, is_finished), row(&verified, is_finished))?;
        self.progress.quiet.note(format_args!(
            "checked {} of {} in {}; the job has {}",
            grouped(verified.units_checked),
            counted(verified.units_recorded, "recorded unit"),
            human::time(verified.elapsed),
            grouped(verified.units_total),
        ));
        Ok(match (verified.wrong.is_empty(), is_finished) {
            (false, _) => Status::No,
            (true, true) => Status::Done,
            (true, false) => interrupt.status(),
        })
    }
}

fn text(verified: &Verified, is_finished: bool) -> String {
    let mut text = format!(
        "{}{} checked, {} wrong, seed {}",
        if is_finished { "" } else { "unfinished: " },
        counted(verified.units_checked, "unit"),
        grouped(verified.wrong.len()),
        verified.seed
    );
    text.extend(verified.wrong.iter().map(|WrongUnit { unit, recorded, recounted, .. }| {
        format!("\nunit {unit}: recorded {recorded}, recounted {recounted}")
    }));
    text
}

fn row(verified: &Verified, is_finished: bool) -> Row {
    Row::default()
        .with("seed", verified.seed)
        .with("units_checked", verified.units_checked)
        .with("units_wrong", verified.wrong.len())
        .with("wrong_units", verified.wrong.iter().map(|wrong| wrong.unit).collect::<Vec<_>>())
        .with("units_recorded", verified.units_recorded)
        .with("units_total", verified.units_total)
        .with("complete", is_finished)
        .with_seconds("seconds", verified.elapsed.as_secs_f64())
}
