//! The flags of `count`, and the counts that they ask for.

use std::fs;
use std::path::Path;
use std::time::Duration;

use clap::Args;
use nq_par::{Campaign, Checkpoint, Shard};

use crate::args::{ProgressArgs, ThreadsArg, parse_duration};
use crate::counting::answer::CountFormat;
use crate::counting::job::{JobArgs, Jobs, StagesArgs};
use crate::counting::saving::SavingArgs;
use crate::exit::Failure;

#[derive(Args, Debug)]
pub struct CountArgs {
    #[command(flatten)]
    pub(super) job: JobArgs,

    #[command(flatten)]
    pub(super) threads: ThreadsArg,

    #[command(flatten)]
    pub(super) stages: StagesArgs,

    #[command(flatten)]
    pub(super) saving: SavingArgs,

    /// Count only part I of K, from 1; `merge` adds up the parts
    #[arg(long, value_name = "I/K")]
    pub(super) shard: Option<Shard>,

    /// Count nothing: only give a new campaign its job and plan, or check that an old one has this job
    #[arg(long, requires = "campaign", conflicts_with = "shard")]
    pub(super) begin: bool,

    /// Stop and save after this time, such as 8h
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pub(super) time_limit: Option<Duration>,

    /// How to print the result: JSON has one object a line, CSV the same fields, and svg is the
    /// heat map of --by square
    #[arg(long, value_enum, default_value_t = CountFormat::Text)]
    pub(super) format: CountFormat,

    #[command(flatten)]
    pub(super) progress: ProgressArgs,
}

impl CountArgs {
    /// What to count, by the flags or else by the saved work, and which shard of it.
    pub(super) fn jobs(&self) -> Result<(Jobs, Option<Shard>), Failure> {
        let (mut by, mut shard) = (self.stages.by, self.shard);
        let jobs = match (&self.saving.checkpoint, &self.saving.campaign) {
            (Some(path), _) if !self.job.name_a_board() => {
                let file = open_checkpoint(path)?;
                (by, shard) = (by.or(file.problem().by()), shard.or(file.shard()));
                self.job.only(file.n(), file.resume())?
            }
            (_, Some(directory)) if !self.job.name_a_board() => {
                let campaign = Campaign::open(directory)?;
                by = by.or(campaign.problem().by());
                self.job.only(campaign.problem().n(), campaign.resume())?
            }
            _ => self.job.jobs(&self.progress.quiet)?,
        };
        self.format.check(by, !jobs.is_range && shard.is_none())?;
        Ok((jobs, shard))
    }
}

fn open_checkpoint(path: &Path) -> Result<Checkpoint, Failure> {
    if !fs::metadata(path).is_ok_and(|file| file.len() > 0 || !file.is_file()) {
        return Err(Failure::new(format_args!(
            "there is no count in {path:?} to go on from\n\
             check the name, or give the size of the board, as in --n 8, to begin one"
        )));
    }
    Ok(Checkpoint::open(path)?)
}
