//! `nq-par count`, which is also what a bare size runs.

use std::fs;
use std::path::{self, Path, PathBuf};
use std::time::Duration;

use clap::{ArgMatches, Args, ValueHint};
use nq_par::{Count, Outcome, Shard};

use super::job::{JobArgs, Jobs, SetIf};
use super::progress::Reporter;
use super::table::{FormatArg, Row, Table};
use super::{autosave, report, resume};
use crate::args::{ProgressArgs, ThreadsArg, parse_duration};
use crate::exit::{Exit, Failure, Status};
use crate::human::{self, counted};
use crate::interrupt::Interrupt;
use crate::streams;

/// In a checkpoint's name, this stands for the size.
const SIZE_MARK: &str = "{n}";

#[derive(Args, Debug)]
pub struct CountArgs {
    #[command(flatten)]
    job: JobArgs,

    #[command(flatten)]
    threads: ThreadsArg,

    /// Count up to rotation and reflection
    #[arg(long)]
    unique: bool,

    /// Count again with a second engine, and compare
    #[arg(long)]
    cross_check: bool,

    // clap turns `{n}` into a line break. A style code inside it, which prints nothing, stops that.
    #[arg(
        help = "Save to this file, and go on from it if it exists; {\x1b[0mn} stands for the size"
    )]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    checkpoint: Option<PathBuf>,

    /// Do not start saving in the state directory when the run passes one minute
    #[arg(long, conflicts_with = "checkpoint")]
    no_checkpoint: bool,

    /// Count only part I of K, from 1; `merge` adds up the parts' checkpoints
    #[arg(long, value_name = "I/K")]
    shard: Option<Shard>,

    /// Stop and save after this time, such as 8h
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time_limit: Option<Duration>,

    #[command(flatten)]
    format: FormatArg,

    #[command(flatten)]
    progress: ProgressArgs,
}

impl CountArgs {
    pub fn run(&self, matches: &ArgMatches) -> Exit {
        let Jobs { counts, is_range } = self.job.jobs()?;
        let name = self.checkpoint.clone().unwrap_or_else(autosave::path);
        if is_range && for_size(&name, 0) == name {
            return Err(Failure::new(format_args!(
                "a range needs a checkpoint for each size; put {SIZE_MARK} in the name, as in \
                 q{SIZE_MARK}.ckpt"
            )));
        }
        let interrupt = Interrupt::watch(self.time_limit)?;
        let threads = self.threads.resolve();
        let mut table = self.format.table(is_range);
        let last_size = counts.last().map(|&(n, _)| n).filter(|_| is_range);

        let mut status = Status::Done;
        for (n, count) in counts {
            let count = self.configure(count, for_size(&name, n))?;
            // Shards often share a log.
            let shard = self.shard.map(|shard| format!(", shard {shard}")).unwrap_or_default();
            let mut reporter = Reporter::new(&self.progress, format_args!("n = {n}{shard}"))?;
            let count = count.threads(threads).stop(interrupt.stop());
            let outcome = count.run_with(|event| reporter.show(event))?;
            drop(reporter);

            let is_wrong = report::raise_mismatches(&outcome.tally);
            let printed = self.print(&outcome, &mut table, is_range);
            if is_wrong {
                status = Status::No;
            }
            self.settle_checkpoint(&outcome, printed.is_ok() && !is_wrong)?;
            if !outcome.tally.is_finished() {
                streams::warn(self.how_to_resume(&outcome, matches, &name, last_size));
                status = if is_wrong { status } else { interrupt.status() };
            }
            match printed {
                Ok(()) if outcome.tally.is_finished() => {}
                Ok(()) | Err(Failure::ClosedPipe) => break,
                Err(failure) => return Err(failure),
            }
        }
        Ok(status)
    }

    fn configure(&self, count: Count, path: PathBuf) -> Result<Count, Failure> {
        let count = count.unique(self.unique).cross_check(self.cross_check);
        let count = count.set_if(self.shard, Count::shard);
        Ok(match (&self.checkpoint, self.no_checkpoint) {
            (Some(_), _) => count.checkpoint(path),
            (None, false) => count.autosave(path, autosave::wait()?),
            (None, true) => count,
        })
    }

    fn print(&self, outcome: &Outcome, table: &mut Table, is_range: bool) -> Result<(), Failure> {
        let tally = &outcome.tally;
        let text = report::text(tally);
        let text = if is_range { format!("{} {text}", tally.n()) } else { text };
        let printed = table.print(&text, self.row(outcome));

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

    fn row(&self, outcome: &Outcome) -> Row {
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
        let saved = outcome.checkpoint.as_ref().filter(|_| !self.is_autosave_spent(outcome));
        let saved = saved.and_then(|file| path::absolute(file).ok());
        report::with_units(row, tally)
            .set_if(tally.row_set(), |row, rows| row.with("row_set", format!("{rows:#x}")))
            .set_if(tally.shard, |row, shard| {
                row.with("shard", shard.index()).with("shards", shard.of())
            })
            .with("steps", outcome.steps)
            .with_seconds("list_seconds", outcome.list_time.as_secs_f64())
            .with("checkpoint", saved.map(|file| file.to_string_lossy().into_owned()))
    }

    /// Whether the run saved unasked, and its file now proves nothing that is not published.
    fn is_autosave_spent(&self, outcome: &Outcome) -> bool {
        let tally = &outcome.tally;
        self.checkpoint.is_none()
            && tally.is_finished()
            && tally.published().is_some()
            && tally.verdict() == nq_par::Verdict::Match
    }

    /// Removes an autosave that has served its purpose, and reports a last save that failed.
    fn settle_checkpoint(&self, outcome: &Outcome, is_delivered: bool) -> Result<(), Failure> {
        let Some(file) = &outcome.checkpoint else { return Ok(()) };
        if is_delivered && self.is_autosave_spent(outcome) {
            let _ = fs::remove_file(file);
        } else if let Some(error) = &outcome.save_error {
            // A save that nobody asked for must not fail a run that gave its result.
            if self.checkpoint.is_none() && outcome.tally.is_finished() {
                return Ok(());
            }
            return Err(Failure::new(format_args!(
                "the last save failed: {error}\nthe result above is right, but the file lacks some units"
            )));
        } else if self.checkpoint.is_none() && outcome.tally.is_finished() {
            self.progress.quiet.note(format_args!("its units are kept in {file:?}"));
        }
        Ok(())
    }

    fn how_to_resume(
        &self,
        outcome: &Outcome,
        matches: &ArgMatches,
        name: &Path,
        last_size: Option<usize>,
    ) -> String {
        let Some(file) = &outcome.checkpoint else {
            return "stopped with nothing saved; --checkpoint FILE lets a run resume".into();
        };
        // The earlier sizes of a range have no autosave to go on from.
        let sizes_left = last_size.map(|last| format!("{}..{last}", outcome.tally.n()));
        let changes = match &sizes_left {
            _ if self.checkpoint.is_some() => vec![],
            Some(sizes) => vec![("n", sizes.as_ref()), ("checkpoint", name.as_os_str())],
            None => vec![("checkpoint", file.as_os_str())],
        };
        format!("stopped and saved; to resume, run\n{}", resume::command(matches, &changes))
    }
}

fn for_size(name: &Path, n: usize) -> PathBuf {
    let filled = |part: &std::ffi::OsStr| match part.to_str() {
        Some(text) => text.replace(SIZE_MARK, &n.to_string()).into(),
        None => part.to_owned(),
    };
    if name.to_string_lossy().contains(SIZE_MARK) {
        name.iter().map(filled).collect()
    } else {
        name.into()
    }
}
