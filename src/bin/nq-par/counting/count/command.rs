//! Runs the counts of one command line, which may be a range of sizes, in view of the user.

use std::path::Path;

use nq_par::{Count, Error, Event, Outcome, Shard};

use super::flags::CountArgs;
use super::places::Places;
use super::row::row;
use crate::args::ProgressMode;
use crate::command_line::CommandLine;
use crate::counting::answer::Answers;
use crate::counting::ending::{Ending, tell_of_rescue, with_failed_checks};
use crate::counting::job::Jobs;
use crate::counting::progress::Reporter;
use crate::counting::report;
use crate::counting::set_if::SetIf;
use crate::exit::{Exit, Failure, Status};
use crate::human::{self, counted};
use crate::interrupt::Interrupt;
use crate::streams;

/// What the sizes of a range have in common.
struct Series<'a> {
    args: &'a CountArgs,
    places: Places<'a>,
    /// The shard that the flags or the checkpoint name.
    shard: Option<Shard>,
    interrupt: Interrupt,
    answers: Answers,
    failed_checks: Vec<String>,
}

impl CountArgs {
    pub fn run(&self, typed: &CommandLine) -> Exit {
        let (Jobs { counts, is_range }, shard) = self.jobs()?;
        let last_size = counts.last().map(|&(n, _)| n).filter(|_| is_range);
        let mut series = Series {
            args: self,
            places: Places::new(self, typed, last_size)?,
            shard,
            interrupt: Interrupt::watch(self.time_limit)?,
            answers: Answers::new(self.format, is_range),
            failed_checks: Vec::new(),
        };
        let exit = series.count_all(counts);
        with_failed_checks(exit, &series.failed_checks)
    }
}

impl Series<'_> {
    fn count_all(&mut self, counts: Vec<(usize, Count)>) -> Exit {
        let (threads, sizes) = (self.args.threads.resolve(), counts.len());
        for (index, (n, count)) in counts.into_iter().enumerate() {
            let count = self.places.configure(self.configure(count.threads(threads))?, n)?;
            if self.args.begin {
                let tally = count.begin()?;
                let (subject, done) = (report::subject(&tally), report::what_is_done(&tally));
                self.args.progress.quiet.note(format_args!("{subject}, by {}: {done}", tally.plan));
                continue;
            }
            let outcome = self.count(count, n)?;
            let failed_checks = report::failed_checks(&outcome.tally);
            if index + 1 < sizes {
                // The rest of the range may take days.
                failed_checks.iter().for_each(streams::error);
            }
            self.failed_checks.extend(failed_checks);

            let printed = self.print(&outcome);
            let campaign = self.places.campaign(n);
            let ending = Ending {
                file: outcome.checkpoint.as_deref(),
                save_error: outcome.save_error.as_ref().map(Error::to_string),
                rescued: outcome.rescued.as_deref(),
                is_asked_for: self.places.is_asked_for(&outcome),
                campaign: campaign.as_deref(),
                effort: outcome.effort,
                is_finished: outcome.tally.is_finished(),
                is_spent: printed.is_ok() && self.places.is_spent(&outcome),
                used_the_time_limit: index == 0 && self.interrupt.is_by_the_time_limit(),
            };
            ending.settle(&self.args.progress.quiet, |file| self.places.resume_command(file, n))?;
            match printed {
                Ok(()) | Err(Failure::ClosedPipe) if !ending.is_finished => {
                    return Ok(self.interrupt.status());
                }
                printed => printed?,
            }
        }
        Ok(Status::Done)
    }

    fn configure(&self, count: Count) -> Result<Count, Failure> {
        let CountArgs { stages, saving, shard, progress, .. } = self.args;
        // `status` gets a campaign's time left from its runs, even from those that show nothing.
        let is_watched = progress.mode()? != ProgressMode::None || saving.campaign.is_some();
        Ok((stages.configure(count).stop(self.interrupt.stop()).forecast(is_watched))
            .set_if(*shard, Count::shard)
            .set_if(self.interrupt.time_left(), Count::time_limit))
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
                let resume = |file: Option<&Path>| self.places.resume_command(file, n);
                let rescue = tell_of_rescue(&file, self.places.campaign(n).as_deref(), resume);
                streams::warn(format_args!("the last save failed; {rescue}"));
            }
            if matches!(error, Error::Stopped) {
                self.answers.print_stopped_reading(n);
            }
            self.interrupt.explain(error)
        })
    }

    fn print(&mut self, outcome: &Outcome) -> Result<(), Failure> {
        let tally = &outcome.tally;
        let file = outcome.rescued.as_deref().or(outcome.checkpoint.as_deref());
        let row = row(outcome, &self.args.stages, file.filter(|_| !self.places.is_spent(outcome)));
        let printed = self.answers.print(tally, "", row);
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
}
