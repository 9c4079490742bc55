//! `nq-par count`, which is also what a bare size runs.

use std::path;
use std::time::Duration;

use clap::{ArgMatches, Args};
use nq_par::{By, Checkpoint, Count, Error, Event, Outcome, Shard};

use super::breakdown::{self, CountFormat};
use super::job::{JobArgs, Jobs, SetIf, one_of};
use super::progress::Reporter;
use super::report;
use super::saving::{Saving, SavingArgs};
use super::table::{Row, Table};
use crate::args::{ProgressArgs, ProgressMode, ThreadsArg, parse_duration};
use crate::exit::{Exit, Failure, Status};
use crate::human::{self, counted};
use crate::interrupt::Interrupt;
use crate::streams;

#[derive(Args, Debug)]
pub struct CountArgs {
    #[command(flatten)]
    job: JobArgs,

    #[command(flatten)]
    threads: ThreadsArg,

    /// Print a table: the solutions by the top row's queen or by square, or the ways to fill the
    /// first rows
    #[arg(long, value_name = "WHAT", value_parser = one_of(By::ALL))]
    by: Option<By>,

    /// Count up to rotation and reflection
    #[arg(long)]
    unique: bool,

    /// Count again with a second engine, and compare
    #[arg(long)]
    cross_check: bool,

    #[command(flatten)]
    saving: SavingArgs,

    /// Count only part I of K, from 1; `merge` adds up the parts' checkpoints
    #[arg(long, value_name = "I/K")]
    shard: Option<Shard>,

    /// Stop and save after this time, such as 8h
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time_limit: Option<Duration>,

    /// How to print the result: JSON has one object a line, CSV the same fields, and svg is the
    /// heat map of --by square
    #[arg(long, value_enum, default_value_t = CountFormat::Text)]
    format: CountFormat,

    #[command(flatten)]
    progress: ProgressArgs,
}

impl CountArgs {
    pub fn run(&self, matches: &ArgMatches) -> Exit {
        if let Some(by) = self.by {
            return self.run_tables(by);
        }
        let resumed = if self.job.name_a_board() { None } else { self.saving.existing()? };
        let Jobs { counts, is_range } = resumed
            .as_ref()
            .map_or_else(|| self.job.jobs(&self.progress.quiet), |file| self.job.resume(file))?;
        let shard = self.shard.or(resumed.as_ref().and_then(Checkpoint::shard));
        let last_size = counts.last().map(|&(n, _)| n).filter(|_| is_range);
        let saving = self.saving.resolve(last_size, matches, &self.progress.quiet)?;
        let interrupt = Interrupt::watch(self.time_limit)?;
        let threads = self.threads.resolve();
        let mut table = self.format.table(None, is_range)?;

        let mut status = Status::Done;
        for (n, count) in counts {
            let count = count.unique(self.unique).cross_check(self.cross_check);
            let count = count.set_if(shard, Count::shard).threads(threads).stop(interrupt.stop());
            let outcome = match self.count(saving.configure(count, n)?, n, shard, &saving)? {
                Ok(outcome) => outcome,
                Err(error) => {
                    if matches!(error, Error::Stopped) && !table.has_columns() {
                        let text = "unfinished: stopped while reading the checkpoint";
                        let row = Row::default().with("n", n).with("complete", false);
                        let _ = table.print(&line(text, n, is_range, false), row);
                    }
                    return Err(interrupt.explain(error));
                }
            };

            let is_wrong = report::raise_mismatches(&outcome.tally);
            let printed = self.print(&outcome, &saving, &mut table, is_range);
            saving.settle(&outcome, printed.is_ok() && !is_wrong)?;
            if is_wrong {
                status = Status::No;
            } else if !outcome.tally.is_finished() {
                status = interrupt.status();
            }
            match printed {
                Ok(()) if outcome.tally.is_finished() => {}
                Ok(()) | Err(Failure::ClosedPipe) => break,
                Err(failure) => return Err(failure),
            }
        }
        Ok(status)
    }

    fn run_tables(&self, by: By) -> Exit {
        let Jobs { counts, is_range } = self.job.jobs(&self.progress.quiet)?;
        let mut table = self.format.table(Some(by), is_range)?;
        let (interrupt, threads) = (Interrupt::watch(self.time_limit)?, self.threads.resolve());
        let mut status = Status::Done;
        for (n, count) in counts {
            // The library refuses those of these that a table has no use for, and says why.
            let count = count.unique(self.unique).cross_check(self.cross_check);
            let count = count.set_if(self.shard, Count::shard);
            let count = count.set_if(self.saving.checkpoint(), Count::checkpoint);
            let mut reporter = Reporter::new(&self.progress, format_args!("n = {n}, by {by}"))?;
            let count = count.threads(threads).stop(interrupt.stop());
            let counted = count.breakdown_with(by, |event| reporter.show(event));
            drop(reporter);
            if matches!(counted, Err(Error::Stopped)) {
                streams::warn(format_args!("stopped in the table of n = {n}, which is not saved"));
                return Ok(if status == Status::No { status } else { interrupt.status() });
            }
            let counted = counted?;
            if breakdown::raise_mismatches(&counted) {
                status = Status::No;
            }
            match self.format.print(&counted, &mut table) {
                Err(Failure::ClosedPipe) => break,
                printed => printed?,
            }
            self.progress.quiet.note(breakdown::summary(&counted));
        }
        Ok(status)
    }

    /// Counts in view of the user. The inner error is the count's own.
    fn count(
        &self,
        count: Count,
        n: usize,
        shard: Option<Shard>,
        saving: &Saving,
    ) -> Result<Result<Outcome, Error>, Failure> {
        // Shards often share a log.
        let shard = shard.map(|shard| format!(", shard {shard}")).unwrap_or_default();
        let mut reporter = Reporter::new(&self.progress, format_args!("n = {n}{shard}"))?;
        let mut rescued = None;
        let count = count.forecast(self.progress.mode()? != ProgressMode::None);
        let outcome = count.run_with(|event| match event {
            Event::Rescued { path, .. } => rescued = Some(path.to_owned()),
            event => reporter.show(event),
        });
        drop(reporter);
        if let (Err(_), Some(file)) = (&outcome, rescued) {
            streams::warn(format_args!(
                "the last save failed; {}",
                saving.tell_of_rescue(&file, n)
            ));
        }
        Ok(outcome)
    }

    fn print(
        &self,
        outcome: &Outcome,
        saving: &Saving,
        table: &mut Table,
        is_range: bool,
    ) -> Result<(), Failure> {
        let tally = &outcome.tally;
        let text = line(&report::text(tally), tally.n(), is_range, tally.is_finished());
        let printed = table.print(&text, self.row(outcome, saving));

        let how = format!(
            "{}, {}, {}, {}",
            human::time(outcome.elapsed),
            tally.engine,
            outcome.simd,
            counted(outcome.threads, "thread")
        );
        match printed {
            Err(Failure::ClosedPipe) => {}
            // Standard error is then the only place where the result survives.
            Err(_) => streams::tell(report::summary(tally, &how)),
            Ok(()) => self.progress.quiet.note(report::summary(tally, &how)),
        }
        printed
    }

    fn row(&self, outcome: &Outcome, saving: &Saving) -> Row {
        let tally = &outcome.tally;
        let mut row = report::row(tally)
            .with("simd", outcome.simd.to_string())
            .with("threads", outcome.threads)
            .with_seconds("seconds", outcome.elapsed.as_secs_f64());
        if self.unique {
            row = report::with_unique(row, tally);
        }
        if self.cross_check {
            row = row
                .with(
                    "cross_check_engine",
                    tally.cross_check.map(|second| second.engine.to_string()),
                )
                .with_count("cross_check_count", tally.cross_check.map(|second| second.count));
        }
        // An absolute path cannot pass for a formula in a spreadsheet.
        let saved = saving.lasting_file(outcome).and_then(|file| path::absolute(file).ok());
        report::with_units(row, tally)
            .set_if(tally.row_set(), |row, rows| row.with("row_set", format!("{rows:#x}")))
            .set_if(tally.shard, |row, shard| {
                row.with("shard", shard.index()).with("shards", shard.of())
            })
            .with("steps", outcome.steps)
            .with_seconds("list_seconds", outcome.list_time.as_secs_f64())
            .with("checkpoint", saved.map(|file| file.to_string_lossy().into_owned()))
    }
}

/// A range prints a b-file, in which a size without a value is a comment.
fn line(result: &str, n: usize, is_range: bool, is_finished: bool) -> String {
    match (is_range, is_finished) {
        (false, _) => result.into(),
        (true, true) => format!("{n} {result}"),
        (true, false) => format!("# {n} {result}"),
    }
}
