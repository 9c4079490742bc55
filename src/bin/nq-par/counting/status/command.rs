//! The flags of `status`, and the walk over what they name.

use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use nq_par::{Campaign, CampaignStatus, CheckpointFault, Error, Statuses};

use super::{campaign, file};
use crate::args::ProgressArgs;
use crate::counting::autosave;
use crate::counting::progress::Reporter;
use crate::counting::rows::{FormatArg, Rows};
use crate::exit::{Exit, Failure, Status};
use crate::human::counted;
use crate::streams;

#[derive(Args, Debug)]
#[command(mut_arg("progress", |arg| arg.hide(true)))]
pub struct StatusArgs {
    /// Checkpoints, audits' files, or directories of them [default: the runs that saved themselves]
    #[arg(value_name = "FILE", value_hint = ValueHint::AnyPath)]
    files: Vec<PathBuf>,

    /// Print only those of K shards of a campaign that still lack a unit, one a line
    #[arg(long, value_name = "K", conflicts_with = "format")]
    missing: Option<u32>,

    #[command(flatten)]
    format: FormatArg,

    #[command(flatten)]
    progress: ProgressArgs,
}

/// The files that were shown one by one.
#[derive(Default)]
struct Seen {
    running: usize,
    stopped: usize,
    finished: usize,
    unreadable: usize,
}

impl StatusArgs {
    pub fn run(&self) -> Exit {
        let mut reporter = Reporter::new(&self.progress, "status")?;
        if let Some(shards) = self.missing {
            let [directory] = &self.files[..] else {
                return Err(Failure::new("--missing takes the directory of one campaign"));
            };
            let missing =
                Campaign::open(directory)?.missing_with(shards, |it| reporter.show(it))?;
            missing.iter().try_for_each(|shard| streams::print(shard.index()))?;
            return Ok(Status::Done);
        }

        let mut rows = self.format.rows(true);
        if self.files.is_empty() {
            return self.show_files(
                &self.files_in(&autosave::directory()),
                &mut rows,
                &mut reporter,
            );
        }
        let (mut files, mut campaigns) = (Vec::new(), Vec::new());
        for path in &self.files {
            if !path.is_dir() {
                files.push(path.clone());
            } else if let Some(status) = campaign_in(path, &mut reporter) {
                campaigns.push((path, status));
            } else {
                files.extend(self.files_in(path));
            }
        }
        let exit = self.show_files(&files, &mut rows, &mut reporter);
        for (directory, status) in &campaigns {
            campaign::print(directory, status, &mut rows)?;
        }
        exit
    }

    fn files_in(&self, directory: &Path) -> Vec<PathBuf> {
        let files = autosave::saved_files_in(directory);
        if files.is_empty() {
            self.progress.quiet.note(format_args!("no run has saved in {directory:?}"));
        }
        files
    }

    fn show_files(&self, files: &[PathBuf], rows: &mut Rows, reporter: &mut Reporter) -> Exit {
        let (mut statuses, mut seen) = (Statuses::new(), Seen::default());
        for path in files {
            match statuses.of_with(path, |event| reporter.show(event)) {
                Ok(status) => {
                    rows.print(&file::text(path, &status), file::row(path, &status))?;
                    match (&status.running, status.tally.is_finished()) {
                        (Some(_), _) => seen.running += 1,
                        (None, false) => seen.stopped += 1,
                        (None, true) => seen.finished += 1,
                    }
                }
                Err(Error::NoCheckpoint) => streams::warn(format_args!("{path:?} is still empty")),
                // One bad file should not hide the others.
                Err(error) if files.len() > 1 => {
                    streams::error(error);
                    seen.unreadable += 1;
                }
                Err(error) => return Err(error.into()),
            }
        }
        let Seen { running, stopped, finished, unreadable } = seen;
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
}

/// `None` if the directory's files are not all of one job, or one of them cannot be read. Showing
/// them one by one then says which.
fn campaign_in(directory: &Path, reporter: &mut Reporter) -> Option<CampaignStatus> {
    let status =
        Campaign::open(directory).and_then(|it| it.status_with(|event| reporter.show(event)));
    if let Err(Error::Checkpoint { fault: CheckpointFault::OtherJob { .. }, .. }) = status {
        reporter.note(format_args!("{directory:?} holds several jobs, so it has no whole"));
    }
    status.ok()
}
