//! `nq-par count`, which is also what a bare size runs.

use std::fs;
use std::path::{self, Path, PathBuf};
use std::time::Duration;

use clap::Args;
use nq_par::{Campaign, Checkpoint, Count, Error, Event, Outcome, Shard, Verdict};

use super::answer::{Answers, CountFormat};
use super::ending::{Ending, tell_of_rescue, with_failed_checks};
use super::job::{JobArgs, Jobs, SetIf, StagesArgs};
use super::progress::Reporter;
use super::rows::Row;
use super::saving::{SIZE_MARK, SavingArgs, for_any_size, for_size};
use super::{autosave, report};
use crate::args::{ProgressArgs, ProgressMode, ThreadsArg, parse_duration};
use crate::command_line::CommandLine;
use crate::exit::{Exit, Failure, Status};
use crate::human::{self, counted};
use crate::interrupt::Interrupt;
use crate::streams;

/// The flags that name a board. A checkpoint or a campaign can stand in for them.
const BOARD_FLAGS: [&str; 4] = ["n", "board", "place", "input-format"];

#[derive(Args, Debug)]
pub struct CountArgs {
    #[command(flatten)]
    job: JobArgs,

    #[command(flatten)]
    threads: ThreadsArg,

    #[command(flatten)]
    stages: StagesArgs,

    #[command(flatten)]
    saving: SavingArgs,

    /// Count only part I of K, from 1; `merge` adds up the parts
    #[arg(long, value_name = "I/K")]
    shard: Option<Shard>,

    /// Count nothing: only give a new campaign its job and plan, or check that an old one has this job
    #[arg(long, requires = "campaign", conflicts_with = "shard")]
    begin: bool,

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

/// One command line's counts, which may be a range of sizes.
struct Session<'a> {
    args: &'a CountArgs,
    typed: &'a CommandLine,
    /// The end of the range, if it is one.
    last_size: Option<usize>,
    /// The shard that the flags or the checkpoint name.
    shard: Option<Shard>,
    /// Where the runs save unasked, and where their work is rescued. These hold [`SIZE_MARK`].
    autosave_name: PathBuf,
    rescue_names: Vec<PathBuf>,
    interrupt: Interrupt,
    answers: Answers,
    failed_checks: Vec<String>,
}

impl CountArgs {
    pub fn run(&self, typed: &CommandLine) -> Exit {
        let (Jobs { counts, is_range }, shard) = self.jobs()?;
        if is_range && self.saving.named().is_some_and(|name| for_size(name, 0) == name) {
            return Err(Failure::new(format_args!(
                "a range needs a checkpoint for each size; put {SIZE_MARK} in the name, as in \
                 q{SIZE_MARK}.ckpt"
            )));
        }
        let mut session = Session {
            args: self,
            typed,
            last_size: counts.last().map(|&(n, _)| n).filter(|_| is_range),
            shard,
            autosave_name: autosave::path(&format!("q{SIZE_MARK}")),
            rescue_names: autosave::rescue_paths(&format!("q{SIZE_MARK}")),
            interrupt: Interrupt::watch(self.time_limit)?,
            answers: Answers::new(self.format, is_range),
            failed_checks: Vec::new(),
        };
        let exit = session.count_all(counts);
        with_failed_checks(exit, &session.failed_checks)
    }

    /// What to count, by the flags or else by the saved work, and which shard of it.
    fn jobs(&self) -> Result<(Jobs, Option<Shard>), Failure> {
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

impl Session<'_> {
    fn count_all(&mut self, counts: Vec<(usize, Count)>) -> Exit {
        let threads = self.args.threads.resolve();
        for (index, (n, count)) in counts.into_iter().enumerate() {
            let count = self.configure(count.threads(threads), n)?;
            if self.args.begin {
                let tally = count.begin()?;
                let (subject, done) = (report::subject(&tally), report::what_is_done(&tally));
                self.args.progress.quiet.note(format_args!("{subject}, by {}: {done}", tally.plan));
                continue;
            }
            let outcome = self.count(count, n)?;
            let failed_checks = report::failed_checks(&outcome.tally);
            if self.last_size.is_some_and(|last| n < last) {
                // The rest of the range may take days.
                failed_checks.iter().for_each(streams::error);
            }
            self.failed_checks.extend(failed_checks);

            let printed = self.print(&outcome);
            let campaign = self.args.saving.campaign.as_ref().map(|name| self.name_for(name, n));
            let ending = Ending {
                file: outcome.checkpoint.as_deref(),
                save_error: outcome.save_error.as_ref().map(Error::to_string),
                rescued: outcome.rescued.as_deref(),
                is_asked_for: self.is_asked_for(&outcome),
                campaign: campaign.as_deref(),
                effort: outcome.effort,
                is_finished: outcome.tally.is_finished(),
                is_spent: printed.is_ok() && self.is_spent(&outcome),
                used_the_time_limit: index == 0 && self.interrupt.is_by_the_time_limit(),
            };
            ending.settle(&self.args.progress.quiet, |file| self.resume_command(file, n))?;
            match printed {
                Ok(()) | Err(Failure::ClosedPipe) if !ending.is_finished => {
                    return Ok(self.interrupt.status());
                }
                printed => printed?,
            }
        }
        Ok(Status::Done)
    }

    /// A name that gives the job itself is taken as it stands, since no size is known yet.
    fn name_for(&self, name: &Path, n: usize) -> PathBuf {
        if self.args.job.name_a_board() { for_size(name, n) } else { name.into() }
    }

    fn configure(&self, count: Count, n: usize) -> Result<Count, Failure> {
        let CountArgs { job, stages, saving, shard, progress, .. } = self.args;
        let count = (stages.configure(count).stop(self.interrupt.stop()))
            .set_if(*shard, Count::shard)
            .set_if(self.last_size, Count::followed_by_sizes_to)
            .set_if(self.interrupt.time_left(), Count::time_limit)
            .forecast(progress.mode()? != ProgressMode::None || saving.campaign.is_some())
            .rescue_to(self.rescue_names.iter().map(|name| for_size(name, n)));
        Ok(match (&saving.checkpoint, &saving.campaign) {
            // The count came from that file or directory, and so it saves there already.
            _ if !job.name_a_board() => count,
            (Some(name), _) => count.checkpoint(for_size(name, n)),
            (_, Some(name)) => count.campaign(for_size(name, n)),
            (None, None) => {
                if let Some(earlier) = autosave::earlier(&count, n) {
                    progress.quiet.note(format_args!(
                        "an earlier run of this count saved itself; to go on from that instead, run {}",
                        self.resume_command(Some(&earlier), n).without(&["no-checkpoint"])
                    ));
                }
                match saving.no_checkpoint {
                    true => count,
                    false => count.autosave(for_size(&self.autosave_name, n), autosave::wait()?),
                }
            }
        })
    }

    /// Counts in view of the user.
    fn count(&mut self, count: Count, n: usize) -> Result<Outcome, Failure> {
        // Shards often share a log.
        let shard = self.shard.map(|shard| format!(", shard {shard}")).unwrap_or_default();
        let mut reporter = Reporter::new(&self.args.progress, format_args!("n = {n}{shard}"))?;
        let mut rescued = None;
        let outcome = count.run_with(|event| match event {
            Event::Rescued { path, .. } => rescued = Some(path.to_owned()),
            event => reporter.show(event),
        });
        drop(reporter);
        outcome.map_err(|error| {
            if let Some(file) = rescued {
                let (campaign, resume) =
                    (self.args.saving.campaign.as_deref(), |file: Option<&Path>| {
                        self.resume_command(file, n)
                    });
                streams::warn(format_args!(
                    "the last save failed; {}",
                    tell_of_rescue(&file, campaign, resume)
                ));
            }
            if matches!(error, Error::Stopped) {
                self.answers.print_stopped_reading(n);
            }
            self.interrupt.explain(error)
        })
    }

    /// A count whose own checkpoint cannot be written saves its later stages elsewhere.
    fn is_asked_for(&self, outcome: &Outcome) -> bool {
        let is_its_file =
            |name: &PathBuf| Some(for_size(name, outcome.tally.n())) == outcome.checkpoint;
        self.args.saving.named().is_some() && !self.rescue_names.iter().any(is_its_file)
    }

    /// Whether the run saved unasked, and its file now proves nothing that is not published.
    fn is_spent(&self, outcome: &Outcome) -> bool {
        let tally = &outcome.tally;
        !self.is_asked_for(outcome)
            && tally.is_finished()
            && tally.problem().by().is_none()
            && tally.published().is_some()
            && tally.verdict() == Verdict::Match
    }

    /// The command that goes on from size `n`: from a file, or else from where the user said.
    fn resume_command(&self, file: Option<&Path>, n: usize) -> CommandLine {
        let mut command = self.typed.clone();
        let is_saved = file.is_some() || self.args.saving.named().is_some();
        if let (Some(last), Some(file)) = (self.last_size, file) {
            // The earlier sizes have no file of that name to go on from.
            let name = for_any_size(file, n).unwrap_or(file.into());
            return command.with("n", format!("{n}..{last}")).with("checkpoint", name);
        }
        // A board may have come from a pipe, which cannot be read again. The saved work holds it.
        if command.has("board") && is_saved && self.last_size.is_none() {
            command = command.without(&BOARD_FLAGS);
            for (flag, name) in [
                ("checkpoint", &self.args.saving.checkpoint),
                ("campaign", &self.args.saving.campaign),
            ] {
                command =
                    command.set_if(name.as_ref(), |it, name| it.with(flag, for_size(name, n)));
            }
        }
        command
            .set_if(file, |command, file| command.without(&["campaign"]).with("checkpoint", file))
    }

    fn print(&mut self, outcome: &Outcome) -> Result<(), Failure> {
        let tally = &outcome.tally;
        let printed = self.answers.print(tally, "", self.row(outcome));
        let how = match tally.theorem() {
            Some(theorem) if tally.cross_check.is_none() => format!("by {theorem}, with no search"),
            theorem => format!(
                "{}, {}, {}, {}",
                human::time(outcome.elapsed),
                theorem.map_or(tally.engine.to_string(), |theorem| format!("by {theorem}")),
                outcome.simd,
                counted(outcome.threads, "thread")
            ),
        };
        match printed {
            Err(Failure::ClosedPipe) => {}
            // Standard error is then the only place where the result survives.
            Err(_) => streams::tell(report::summary(tally, &how)),
            Ok(()) => self.args.progress.quiet.note(report::summary(tally, &how)),
        }
        printed
    }

    fn row(&self, outcome: &Outcome) -> Row {
        let (tally, stages) = (&outcome.tally, &self.args.stages);
        let mut row = report::row(tally)
            .with("simd", outcome.simd.to_string())
            .with("threads", outcome.threads)
            .with_seconds("seconds", outcome.elapsed.as_secs_f64());
        if stages.unique || tally.unique.is_some() {
            row = report::with_unique(row, tally);
        }
        if stages.cross_check || tally.cross_check.is_some() {
            row = row
                .with(
                    "cross_check_engine",
                    tally.cross_check.map(|second| second.engine.to_string()),
                )
                .with_count("cross_check_count", tally.cross_check.map(|second| second.count));
        }
        let file = outcome.rescued.as_ref().or(outcome.checkpoint.as_ref());
        // An absolute path cannot pass for a formula in a spreadsheet.
        let file =
            file.filter(|_| !self.is_spent(outcome)).and_then(|file| path::absolute(file).ok());
        let row = report::with_units(row, tally)
            .set_if(tally.row_set(), |row, rows| row.with("row_set", format!("{rows:#x}")))
            .set_if(tally.shard, |row, shard| {
                row.with("shard", shard.index()).with("shards", shard.of())
            })
            .with("steps", outcome.steps)
            .with_seconds("list_seconds", outcome.list_time.as_secs_f64())
            .with("checkpoint", file.map(|file| file.to_string_lossy().into_owned()))
            .with("units_counted", outcome.effort.units_counted);
        report::with_problem(row, tally.problem())
    }
}
