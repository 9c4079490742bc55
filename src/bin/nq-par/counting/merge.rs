//! `nq-par merge`: the total of some checkpoints, or what they lack.

use std::path::PathBuf;
use std::time::Instant;

use clap::{Args, ValueHint};
use nq_par::{CheckpointFault, Error, Merge, Merged};

use super::job::SetIf;
use super::progress::Reporter;
use super::report;
use super::table::{FormatArg, Row};
use crate::args::{ProgressArgs, ThreadsArg};
use crate::exit::{Exit, Failure, Status};
use crate::human::{self, counted};

#[derive(Args, Debug)]
pub struct MergeArgs {
    /// Checkpoints of one job; they may overlap, or still be growing
    #[arg(required = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,

    /// Also save all units to this file, from which a count can go on
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,

    /// Count up to rotation and reflection
    #[arg(long)]
    unique: bool,

    #[command(flatten)]
    threads: ThreadsArg,

    #[command(flatten)]
    format: FormatArg,

    #[command(flatten)]
    progress: ProgressArgs,
}

impl MergeArgs {
    pub fn run(&self) -> Exit {
        if self.threads.given().is_some() && !self.unique {
            return Err(Failure::new("merge uses threads only for --unique; leave out --threads"));
        }
        let started = Instant::now();
        let threads = if self.unique { self.threads.resolve() } else { 1 };
        let merge = Merge::new(&self.files).unique(self.unique).threads(threads);
        let mut reporter = Reporter::new(&self.progress, "merge")?;
        let merged = merge
            .set_if(self.output.as_ref(), Merge::output)
            .run_with(|event| reporter.show(event))
            .map_err(explain)?;

        let tally = &merged.tally;
        let is_wrong = report::raise_mismatches(tally);
        let row = report::row(tally)
            .with("threads", threads)
            .with_seconds("seconds", started.elapsed().as_secs_f64());
        let row = report::with_units(report::with_unique(row, tally), tally);
        self.format.print_one(&text(&merged), with_missing(row, &merged))?;

        if !tally.is_finished() {
            return Ok(Status::Unfinished);
        }
        let (files, core_time) = (counted(self.files.len(), "file"), human::time(tally.core_time));
        let how = format!("{files}, {}, {core_time} of core time", tally.engine);
        self.progress.quiet.note(report::summary(tally, &how));
        Ok(if is_wrong { Status::No } else { Status::Done })
    }
}

/// The numbers of the missing shards, and how many shards there are in all.
fn missing_shards(merged: &Merged) -> Option<(Vec<u32>, u32)> {
    let shards = &merged.missing_shards;
    Some((shards.iter().map(|shard| shard.index()).collect(), shards.first()?.of()))
}

/// Names the flag, where two files differ in nothing but their plans.
fn explain(error: Error) -> Failure {
    if let Error::Checkpoint { path, fault: CheckpointFault::OtherJob { found, wanted } } = &error
        && let Some((job, found)) = found.rsplit_once(" by ")
        && let Some((wanted_job, wanted)) = wanted.rsplit_once(" by ")
        && job == wanted_job
    {
        return Failure::new(format_args!(
            "{path:?} belongs to another job: it follows the plan {found}, not {wanted}\n\
             units of two plans do not add up; count that part again with --plan {wanted}"
        ));
    }
    error.into()
}

fn text(merged: &Merged) -> String {
    let mut text = report::text(&merged.tally);
    if !merged.tally.is_finished() {
        text += &match missing_shards(merged) {
            Some((missing, of)) => {
                format!("\nshards to run again: {} of {of}", human::ranges(&missing))
            }
            None => "\nto go on, count again with the checkpoint".into(),
        };
    }
    if let Some(left) = merged.core_time_left {
        text += &format!("\ntime left: {} on one thread", human::roughly(left));
    }
    text
}

fn with_missing(row: Row, merged: &Merged) -> Row {
    row.with("row_set", merged.tally.row_set().map(|rows| format!("{rows:#x}")))
        .with("fraction_done", merged.tally.fraction_done())
        .set_if(merged.core_time_left, |row, left| {
            row.with_seconds("core_seconds_left", left.as_secs_f64())
        })
        .set_if(missing_shards(merged), |row, (missing, of)| {
            row.with("missing_shards", missing).with("shards", of)
        })
}
