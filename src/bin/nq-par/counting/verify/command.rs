//! The flags of `verify`, and how its run ends.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueHint};
use nq_par::{Method, Sample, Shard, Simd, Verified, Verify};

use super::report;
use crate::args::{OrAuto, ProgressArgs, ThreadsArg, or_auto, parse_duration};
use crate::command_line::CommandLine;
use crate::counting::autosave;
use crate::counting::ending::{Ending, with_failed_checks};
use crate::counting::progress::Reporter;
use crate::counting::rows::FormatArg;
use crate::counting::set_if::SetIf;
use crate::exit::{Exit, Failure, Status};
use crate::interrupt::Interrupt;
use crate::streams;

#[derive(Args, Debug)]
pub struct VerifyArgs {
    /// Checkpoints of one job, or directories of them
    #[arg(required_unless_present = "campaign", value_name = "FILE", value_hint = ValueHint::AnyPath)]
    files: Vec<PathBuf>,

    /// Audit the counts in this directory, go on from the audits there, and save to a new file there
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    #[arg(conflicts_with_all = ["files", "checkpoint", "no_checkpoint"])]
    campaign: Option<PathBuf>,

    /// Check this many random units, drawn by cost [default: as many as fit in a minute, and at
    /// least one]
    #[arg(long, value_name = "K", group = "which")]
    sample: Option<NonZeroUsize>,

    /// Check every unit
    #[arg(long, group = "which")]
    all: bool,

    /// Check these units, such as 5,17,100..200; a range has both ends
    #[arg(long, value_name = "LIST", group = "which", conflicts_with = "seed")]
    #[arg(value_delimiter = ',', value_parser = parse_units)]
    unit: Vec<RangeInclusive<usize>>,

    /// Check every unit that the machine of this name counted
    #[arg(long, value_name = "HOST", group = "which", conflicts_with = "seed")]
    counted_on: Option<String>,

    /// The same seed picks the same units [default: the one that the audit's file keeps, or else
    /// that of the counts' digest]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// How to count again; auto is the search, which only the split engine has, or else plain. A
    /// rerun is the count's own kernel along another way
    #[arg(long, value_parser = or_auto(Method::ALL), default_value = "auto")]
    method: OrAuto<Method>,

    /// Check only part I of K parts of those units; give each part the same files and flags
    #[arg(long, value_name = "I/K")]
    shard: Option<Shard>,

    /// Check nothing: only print those of K shards of a campaign's audit that have work left
    #[arg(long, value_name = "K", requires_all = ["campaign", "which"])]
    #[arg(conflicts_with_all = ["shard", "format", "time_limit"])]
    missing: Option<u32>,

    /// Save the audit to this file, and go on from it if it exists
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    checkpoint: Option<PathBuf>,

    /// Do not save in the state directory when the audit is stopped or passes one minute
    #[arg(long, conflicts_with = "checkpoint")]
    no_checkpoint: bool,

    /// Stop after this time, such as 1h; alone, check as many units as fit in it
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time_limit: Option<Duration>,

    /// The vector instructions; auto is the best that this CPU has
    #[arg(long, value_parser = or_auto(Simd::ALL), default_value = "auto")]
    simd: OrAuto<Simd>,

    #[command(flatten)]
    threads: ThreadsArg,

    #[command(flatten)]
    format: FormatArg,

    #[command(flatten)]
    progress: ProgressArgs,
}

impl VerifyArgs {
    pub fn run(&self, typed: &CommandLine) -> Exit {
        if let Some(shards) = self.missing {
            let missing = self.choose_units().missing(shards)?;
            missing.iter().try_for_each(|shard| streams::print(shard.index()))?;
            return Ok(Status::Done);
        }
        let mut reporter = Reporter::new(&self.progress, "verify")?;
        let interrupt = Interrupt::watch(self.time_limit)?;
        let verified = (self.configure()?.stop(interrupt.stop()))
            .set_if(interrupt.time_left(), Verify::time_limit)
            .run_with(|event| reporter.show(event))
            .map_err(|error| interrupt.explain(error))?;
        drop(reporter);

        let exit = self.conclude(&verified, &interrupt, typed);
        report::warnings(&verified).iter().for_each(streams::warn);
        let directory = Some(&self.files).filter(|files| files.len() == 1 && files[0].is_dir());
        let campaign = self.campaign.as_ref().or(directory.map(|files| &files[0]));
        with_failed_checks(exit, &report::failed_checks(&verified, campaign.map(PathBuf::as_path)))
    }

    fn is_timed(&self) -> bool {
        self.sample.is_none() && !self.all && self.unit.is_empty() && self.counted_on.is_none()
    }

    fn choose_units(&self) -> Verify {
        let sample = (self.sample.map(|units| Sample::Random(units.get())))
            .or(self.all.then_some(Sample::All))
            .or(self.time_limit.map(Sample::Timed));
        (self.campaign.as_ref().map_or_else(|| Verify::new(&self.files), Verify::campaign))
            .set_if(sample, Verify::sample)
            .set_if((!self.unit.is_empty()).then(|| self.unit.clone()), Verify::units)
            .set_if(self.counted_on.as_ref(), Verify::counted_on)
            .set_if(self.seed, Verify::seed)
            .set_if(self.method, Verify::method)
            .set_if(self.simd, Verify::simd)
    }

    fn configure(&self) -> Result<Verify, Failure> {
        // Not `.ckpt`, so that no pattern for the files of a count takes an audit's along.
        let mut places = autosave::rescue_paths("verify");
        places.iter_mut().for_each(|place| _ = place.set_extension("audit"));
        let verify = (self.choose_units().set_if(self.shard, Verify::shard))
            .threads(self.threads.resolve())
            .rescue_to(&places);
        Ok(match &self.checkpoint {
            Some(path) => verify.checkpoint(path),
            // A timed sample has no end to go on to.
            None if self.campaign.is_some() || self.no_checkpoint || self.is_timed() => verify,
            None => verify.autosave(&places[0], autosave::wait()?),
        })
    }

    /// Prints the report, and says what became of the work.
    fn conclude(&self, verified: &Verified, interrupt: &Interrupt, typed: &CommandLine) -> Exit {
        // Where time alone sets the size of the sample, running out of it is the normal end.
        let used_its_time = self.is_timed() && interrupt.is_by_the_time_limit();
        // A job without units has passed once the audit, too, has found none. And a campaign may
        // be cut into more shards than its sample has units.
        let may_be_empty = verified.units_total == 0
            || (self.campaign.is_some() && self.shard.is_some() && verified.finished);
        let has_checked = verified.units_checked > 0 || may_be_empty;
        let is_finished = has_checked && (verified.finished || used_its_time);

        let (text, row) = (report::text(verified, is_finished), report::row(verified, is_finished));
        let printed = self.format.print_one(&text, row);
        if has_checked {
            self.progress.quiet.note(report::coverage(verified));
        } else {
            streams::warn(report::why_nothing(verified));
        }
        let ending = Ending {
            file: verified.checkpoint.as_deref(),
            save_error: verified.save_error.clone(),
            rescued: verified.rescued.as_deref(),
            is_asked_for: self.checkpoint.is_some() || self.campaign.is_some(),
            campaign: self.campaign.as_deref(),
            effort: verified.effort,
            is_finished: is_finished || verified.finished,
            is_spent: printed.is_ok(),
            used_the_time_limit: interrupt.is_by_the_time_limit(),
        };
        let resume = |file: Option<&Path>| {
            typed.clone().set_if(file, |command, file| command.with("checkpoint", file))
        };
        printed.and(ending.settle(&self.progress.quiet, resume))?;
        Ok(if is_finished { Status::Done } else { interrupt.status() })
    }
}

/// One unit, or a range with both ends.
fn parse_units(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    match (first.trim().parse(), last.trim_start_matches('=').trim().parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err(
            "give units from 0 and rising ranges, with commas between them, as in 5,17,100..200",
        ),
    }
}
