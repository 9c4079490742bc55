//! `nq-par merge`: the total of some checkpoints, or what they lack.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::{Args, ValueHint};
use nq_par::{CheckpointFault, Error, Merge, Merged};

use super::answer::{Answers, CountFormat};
use super::ending::{Ending, with_failed_checks};
use super::progress::Reporter;
use super::rows::Row;
use super::set_if::SetIf;
use super::{autosave, report};
use crate::args::{ProgressArgs, ThreadsArg, parse_duration};
use crate::command_line::CommandLine;
use crate::exit::{Exit, Failure, Status};
use crate::human;
use crate::interrupt::Interrupt;

#[derive(Args, Debug)]
pub struct MergeArgs {
    /// Checkpoints of one job, or directories of them; they may overlap, or still be growing
    #[arg(required = true, value_name = "FILE", value_hint = ValueHint::AnyPath)]
    files: Vec<PathBuf>,

    /// Also save all units to this file, from which a count can go on; --unique saves there too
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,

    /// Count up to rotation and reflection
    #[arg(long)]
    unique: bool,

    /// Stop the search of --unique after this time, and save it
    #[arg(long, value_name = "TIME", value_parser = parse_duration, requires = "unique")]
    time_limit: Option<Duration>,

    #[command(flatten)]
    threads: ThreadsArg,

    /// How to print the result: JSON has one object a line, CSV the same fields, and svg is the
    /// heat map of a table by square
    #[arg(long, value_enum, default_value_t = CountFormat::Text)]
    format: CountFormat,

    #[command(flatten)]
    progress: ProgressArgs,
}

impl MergeArgs {
    pub fn run(&self, typed: &CommandLine) -> Exit {
        if self.threads.given().is_some() && !self.unique {
            return Err(Failure::new("merge uses threads only for --unique; leave out --threads"));
        }
        let started = Instant::now();
        let threads = if self.unique { self.threads.resolve() } else { 1 };
        let interrupt = Interrupt::watch(self.time_limit)?;
        let mut reporter = Reporter::new(&self.progress, "merge")?;
        let merged = (Merge::new(&self.files).unique(self.unique).threads(threads))
            .set_if(self.output.as_ref(), Merge::output)
            .autosave(autosave::path("unique"), autosave::wait()?)
            .rescue_to(autosave::rescue_paths("unique"))
            .stop(interrupt.stop())
            .run_with(|event| reporter.show(event))
            .map_err(|error| explain(error, &interrupt))?;
        drop(reporter);

        let tally = &merged.tally;
        let row = report::row(tally)
            .with("threads", threads)
            .with_seconds("seconds", started.elapsed().as_secs_f64());
        let row = report::with_units(report::with_unique(row, tally), tally);
        let row = with_missing(row, &merged).with("digest", merged.digest.to_string());
        let exit =
            self.conclude(&merged, report::with_problem(row, tally.problem()), &interrupt, typed);
        with_failed_checks(exit, &report::failed_checks(tally))
    }

    /// Prints the result, and says what became of any search.
    fn conclude(
        &self,
        merged: &Merged,
        row: Row,
        interrupt: &Interrupt,
        typed: &CommandLine,
    ) -> Exit {
        let tally = &merged.tally;
        self.format.check(tally.problem().by(), true)?;
        let printed =
            match Answers::new(self.format, false).print(tally, &self.remarks(merged), row) {
                // The exit status must still tell of a failed check.
                Err(Failure::ClosedPipe) => Ok(()),
                printed => printed,
            };
        if tally.count().is_none() {
            return printed.and(Ok(Status::Unfinished));
        }
        if tally.is_finished() {
            let how = tally.theorem().map_or_else(
                || format!("{}, {} of core time", tally.engine, human::time(tally.core_time)),
                |theorem| format!("by {theorem}"),
            );
            let summary = report::summary(tally, &how);
            self.progress.quiet.note(format_args!("{summary}\ndigest {}", merged.digest));
        }
        let ending = Ending {
            file: merged.checkpoint.as_deref(),
            save_error: merged.save_error.clone(),
            rescued: merged.rescued.as_deref(),
            is_asked_for: self.output.is_some(),
            campaign: None,
            effort: merged.effort,
            is_finished: tally.is_finished(),
            is_spent: printed.is_ok(),
            used_the_time_limit: interrupt.is_by_the_time_limit(),
        };
        let resume = |file: Option<&Path>| {
            typed.clone().set_if(file, |command, file| command.with("output", file))
        };
        printed.and(ending.settle(&self.progress.quiet, resume))?;
        Ok(if tally.is_finished() { Status::Done } else { interrupt.status() })
    }

    /// What is left, after the line that says how far the count is.
    fn remarks(&self, merged: &Merged) -> String {
        if merged.tally.count().is_some() {
            return String::new();
        }
        let mut text = match (missing_shards(merged), &self.files[..]) {
            (Some((missing, of)), _) => {
                format!("\nshards to run again: {} of {of}", human::ranges(&missing))
            }
            (None, [directory]) if directory.is_dir() => {
                format!("\nto go on: {}", CommandLine::of_a_count().with("campaign", directory))
            }
            (None, _) => "\nto go on, count again with the checkpoint, or in the campaign".into(),
        };
        if let Some(left) = merged.core_time_left {
            text += &format!("\ntime left: {} on one thread", human::roughly(left));
        }
        text
    }
}

/// The numbers of the missing shards, and how many shards there are in all.
fn missing_shards(merged: &Merged) -> Option<(Vec<usize>, u32)> {
    let shards = &merged.missing_shards;
    Some((shards.iter().map(|shard| shard.index() as usize).collect(), shards.first()?.of()))
}

/// Names the flag, where two files differ in nothing but their plans.
fn explain(error: Error, interrupt: &Interrupt) -> Failure {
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
    interrupt.explain(error)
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
