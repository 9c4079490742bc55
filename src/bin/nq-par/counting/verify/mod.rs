//! `nq-par verify`: counts recorded units again, and names those that differ.

mod report;

use std::ffi::{OsStr, OsString};
use std::fs;
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{ArgMatches, Args, ValueHint};
use nq_par::{Method, Sample, Shard, Simd, Verified, Verify};

use super::job::{OrAuto, SetIf, or_auto};
use super::progress::Reporter;
use super::table::FormatArg;
use super::{autosave, resume};
use crate::args::{ProgressArgs, ThreadsArg, parse_duration};
use crate::exit::{Exit, Failure, Status};
use crate::interrupt::Interrupt;
use crate::streams;

#[derive(Args, Debug)]
pub struct VerifyArgs {
    /// Checkpoints of one job
    #[arg(required = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,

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

    /// The same seed picks the same units [default: a fresh one, or 0 with --shard or --checkpoint]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// How to count again; auto is the search, which only the split engine has, or else plain
    #[arg(long, value_parser = or_auto(Method::ALL), default_value = "auto")]
    method: OrAuto<Method>,

    /// Check only part I of K parts of those units; give each part the same files and flags
    #[arg(long, value_name = "I/K")]
    shard: Option<Shard>,

    /// Save the audit to this file, and go on from it if it exists
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    checkpoint: Option<PathBuf>,

    /// Do not start saving in the state directory when the audit passes one minute
    #[arg(long, conflicts_with = "checkpoint")]
    no_checkpoint: bool,

    /// Stop after this time, such as 1h; alone, check as many units as fit in it
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time_limit: Option<Duration>,

    /// The vector instructions of the search; auto is the best that this CPU has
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
    pub fn run(&self, matches: &ArgMatches) -> Exit {
        let mut reporter = Reporter::new(&self.progress, "verify")?;
        let interrupt = Interrupt::watch(self.time_limit)?;
        let verified = (self.configure()?.stop(interrupt.stop()))
            .run_with(|event| reporter.show(event))
            .map_err(|error| interrupt.explain(error))?;
        drop(reporter);

        // Where time alone sets the size of the sample, running out of it is the normal end.
        let used_its_time = self.is_timed() && interrupt.status() == Status::Unfinished;
        // A job without units has passed once the audit, too, has found none.
        let has_checked = verified.units_checked > 0 || verified.units_total == 0;
        let is_finished = has_checked && (verified.finished || used_its_time);

        report::name_faults(&verified);
        let printed = self
            .format
            .print_one(&report::text(&verified, is_finished), report::row(&verified, is_finished));
        if has_checked {
            self.progress.quiet.note(report::coverage(&verified));
        } else {
            streams::warn(report::why_nothing(&verified));
        }
        let settled = self.settle(&verified, is_finished && printed.is_ok(), matches);
        printed.and(settled)?;
        Ok(match (verified.wrong.is_empty(), is_finished) {
            (false, _) => Status::No,
            (true, true) => Status::Done,
            (true, false) => interrupt.status(),
        })
    }

    fn is_timed(&self) -> bool {
        self.sample.is_none() && !self.all && self.unit.is_empty()
    }

    fn configure(&self) -> Result<Verify, Failure> {
        let sample = (self.sample.map(|units| Sample::Random(units.get())))
            .or(self.all.then_some(Sample::All))
            .or(self.time_limit.map(Sample::Timed));
        // Not `.ckpt`, so that no pattern for the files of a count takes an audit's along.
        let mut places = autosave::rescue_paths("verify");
        places.iter_mut().for_each(|place| _ = place.set_extension("audit"));
        let verify = Verify::new(&self.files)
            .set_if(sample, Verify::sample)
            .set_if((!self.unit.is_empty()).then(|| self.unit.clone()), Verify::units)
            .set_if(self.seed, Verify::seed)
            .set_if(self.method, Verify::method)
            .set_if(self.shard, Verify::shard)
            .set_if(self.simd, Verify::simd)
            .threads(self.threads.resolve())
            .rescue_to(&places);
        Ok(match &self.checkpoint {
            Some(path) => verify.checkpoint(path),
            // A timed sample has no end to go on to.
            None if self.no_checkpoint || self.is_timed() => verify,
            None => verify.autosave(&places[0], autosave::wait()?),
        })
    }

    /// Removes an autosave that has served its purpose, says how to resume a stopped audit, and
    /// reports a last save that failed.
    fn settle(
        &self,
        verified: &Verified,
        is_over: bool,
        matches: &ArgMatches,
    ) -> Result<(), Failure> {
        let Verified { checkpoint, rescued, save_error, .. } = verified;
        if is_over && self.checkpoint.is_none() {
            checkpoint.iter().chain(rescued).for_each(|file| _ = fs::remove_file(file));
            return Ok(());
        }
        let command = |file: &Path| {
            let seed = OsString::from(verified.seed.to_string());
            let changes: [(_, &OsStr); 2] = [("checkpoint", file.as_ref()), ("seed", &seed)];
            let takes_seed = self.unit.is_empty();
            resume::audit(matches, &self.files, &changes[..1 + usize::from(takes_seed)])
        };
        if let Some(error) = save_error {
            let rest =
                rescued.as_ref().map_or("no other place would take the work".into(), |file| {
                    format!(
                        "the work went to {file:?} instead. To go on from there, run\n{}",
                        command(file)
                    )
                });
            return Err(Failure::new(format_args!("the last save failed: {error}; {rest}")));
        }
        if let Some(file) = checkpoint.as_ref().filter(|_| !is_over && !verified.finished) {
            streams::warn(format_args!("stopped and saved; to resume, run\n{}", command(file)));
        }
        Ok(())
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
