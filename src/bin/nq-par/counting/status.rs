//! `nq-par status`: whether each run is alive, how far it is, and how to go on with it.

use std::path::{self, Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueHint};
use nq_par::{Error, Statuses};
use os_display::Quotable;

use super::progress::Reporter;
use super::table::{FormatArg, Row};
use super::{autosave, report, resume};
use crate::args::ProgressArgs;
use crate::exit::{Exit, Failure, Status};
use crate::human::{self, counted, grouped};
use crate::streams;

#[derive(Args, Debug)]
#[command(mut_arg("progress", |arg| arg.hide(true)))]
pub struct StatusArgs {
    /// Checkpoints, or directories of .ckpt files [default: the runs that saved themselves]
    #[arg(value_name = "FILE", value_hint = ValueHint::AnyPath)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    format: FormatArg,

    #[command(flatten)]
    progress: ProgressArgs,
}

impl StatusArgs {
    pub fn run(&self) -> Exit {
        let files = self.files();
        let mut reporter = Reporter::new(&self.progress, "status")?;
        let (mut statuses, mut table) = (Statuses::new(), self.format.table(true));
        let [mut running, mut stopped, mut finished, mut unreadable] = [0; 4];
        for file in &files {
            match statuses.of_with(file, |event| reporter.show(event)) {
                Ok(status) => {
                    table.print(&text(file, &status), row(file, &status))?;
                    *match (&status.running, status.tally.is_finished()) {
                        (Some(_), _) => &mut running,
                        (None, false) => &mut stopped,
                        (None, true) => &mut finished,
                    } += 1;
                }
                Err(Error::NoCheckpoint) => streams::warn(format_args!("{file:?} is still empty")),
                // One bad file should not hide the others.
                Err(error) if files.len() > 1 => {
                    streams::error(error);
                    unreadable += 1;
                }
                Err(error) => return Err(error.into()),
            }
        }
        if files.len() > 1 {
            let summary = format_args!("{running} running, {stopped} stopped, {finished} finished");
            self.progress.quiet.note(summary);
        }
        if unreadable > 0 {
            return Err(Failure::new(format_args!(
                "{} had no status",
                counted(unreadable, "file")
            )));
        }
        Ok(Status::Done)
    }

    fn files(&self) -> Vec<PathBuf> {
        let within = |directory: &Path| {
            let files = autosave::checkpoints_in(directory);
            if files.is_empty() {
                self.progress.quiet.note(format_args!("no run has saved in {directory:?}"));
            }
            files
        };
        if self.files.is_empty() {
            return within(&autosave::directory());
        }
        let named = |path: &PathBuf| if path.is_dir() { within(path) } else { vec![path.clone()] };
        self.files.iter().flat_map(named).collect()
    }
}

/// A live run also knows of its units in flight.
fn fraction_done(status: &nq_par::Status) -> f64 {
    let live = status.running.as_ref().and_then(|run| run.fraction);
    status.tally.fraction_done().max(live.unwrap_or(0.0))
}

/// Zero, if the file server's clock is ahead of ours.
fn age(status: &nq_par::Status) -> Duration {
    status.saved.elapsed().unwrap_or_default()
}

fn time_left(status: &nq_par::Status) -> Option<Duration> {
    status.running.as_ref()?.remaining
}

fn text(file: &Path, status: &nq_par::Status) -> String {
    let (tally, fraction) = (&status.tally, fraction_done(status));
    let state = match &status.running {
        Some(run) => match (&run.host, run.process) {
            (Some(host), Some(process)) => format!("running on {host} as process {process}"),
            _ => "running".into(),
        },
        None if tally.is_finished() => "finished, not running".into(),
        None => "not running".into(),
    };
    let mut text = format!(
        "{}: {}, {state}\n  {}, {} of {}, last saved {} ago",
        file.maybe_quote(),
        report::subject(tally),
        human::percent_showing(fraction, fraction / 10.0),
        grouped(tally.units_done),
        counted(tally.units_total, "unit"),
        human::time(age(status)),
    );
    match (time_left(status), status.core_time_left) {
        (Some(left), _) => text += &format!("\n  time left: {}", human::roughly(left)),
        (_, Some(left)) => {
            text += &format!("\n  time left: {} on one thread", human::roughly(left))
        }
        (None, None) => {}
    }
    if !tally.is_finished() {
        let when = if status.running.is_some() { " once it has stopped" } else { "" };
        text += &format!("\n  to resume{when}: {}", resume::from_file(file));
    }
    text
}

fn row(file: &Path, status: &nq_par::Status) -> Row {
    let (tally, run) = (&status.tally, status.running.as_ref());
    // An absolute path cannot pass for a formula in a spreadsheet.
    let file = path::absolute(file).unwrap_or_else(|_| file.into());
    let row = Row::default()
        .with("checkpoint", file.to_string_lossy())
        .with("n", tally.n())
        .with("row_set", tally.row_set().map(|rows| format!("{rows:#x}")))
        .with("shard", tally.shard.map(|shard| shard.index()))
        .with("shards", tally.shard.map(|shard| shard.of()))
        .with("running", run.is_some())
        .with("host", run.and_then(|run| run.host.clone()))
        .with("process", run.and_then(|run| run.process))
        .with("finished", tally.is_finished())
        .with("fraction_done", fraction_done(status))
        .with_seconds("seconds_since_save", age(status).as_secs_f64())
        .with_seconds("seconds_left", time_left(status).map(|left| left.as_secs_f64()))
        .with_seconds("core_seconds_left", status.core_time_left.map(|left| left.as_secs_f64()));
    report::with_units(row, tally)
        .with("resume", (!tally.is_finished()).then(|| resume::from_file(&file)))
}
