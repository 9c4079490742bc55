//! The last words of a long job: what became of its work, and then any check that failed.

use std::fs;
use std::path::Path;

use nq_par::Effort;

use crate::args::QuietArg;
use crate::command_line::CommandLine;
use crate::exit::{Exit, Failure, Status};
use crate::human::{self, counted};
use crate::streams;

/// How a run of a count, a merge or an audit has ended.
pub struct Ending<'a> {
    /// The file that it saved to, or tried to.
    pub file: Option<&'a Path>,
    pub save_error: Option<String>,
    /// The file that took the work after that error.
    pub rescued: Option<&'a Path>,
    /// Whether the user named the file or its campaign. If not, the run saved itself.
    pub is_asked_for: bool,
    pub campaign: Option<&'a Path>,
    pub effort: Effort,
    pub is_finished: bool,
    /// Whether a file that nobody asked for has served its purpose.
    pub is_spent: bool,
    /// Whether the time limit ended it, and it had all of that time.
    pub used_the_time_limit: bool,
}

impl Ending<'_> {
    /// Removes an autosave that is spent, says what a stop saved and lost, and reports a last save
    /// that failed. `resume` gives the command that goes on from a file, or from where the user
    /// said.
    pub fn settle(
        &self,
        quiet: &QuietArg,
        resume: impl Fn(Option<&Path>) -> CommandLine,
    ) -> Result<(), Failure> {
        // A save that nobody asked for must not fail a run that gave its result.
        if self.is_finished && !self.is_asked_for {
            let sound = self.file.filter(|_| self.save_error.is_none());
            if self.is_spent {
                self.file.iter().chain(&self.rescued).for_each(|file| _ = fs::remove_file(file));
            } else if let Some(file) = self.rescued.or(sound) {
                quiet.note(format_args!("its units are kept in {file:?}"));
            }
            return Ok(());
        }
        if let Some(error) = &self.save_error {
            let rest = match self.rescued {
                Some(file) => format!("; {}", tell_of_rescue(file, self.campaign, &resume)),
                None => "\nthe file lacks some units, and no other place would take them".into(),
            };
            return Err(Failure::new(format_args!("the last save failed: {error}{rest}")));
        }
        if !self.is_finished {
            streams::warn(self.account_of_stop(resume(self.file.filter(|_| !self.is_asked_for))));
        }
        Ok(())
    }

    fn account_of_stop(&self, command: CommandLine) -> String {
        let Effort { units_counted, lost_time, .. } = self.effort;
        let (units, lost) = (counted(units_counted, "unit"), human::time(lost_time));
        if units_counted > 0 && self.file.is_none() {
            format!(
                "stopped with nothing saved, so {units} and {lost} of work on unfinished ones are \
                 lost; --checkpoint FILE lets a run resume"
            )
        } else if units_counted > 0 {
            format!(
                "stopped and saved {units} that this run finished; {lost} of processor time on \
                 unfinished ones is lost. To resume, run\n{command}"
            )
        } else if self.used_the_time_limit {
            format!(
                "stopped with nothing saved in this run, and {lost} of processor time is lost: this \
                 --time-limit is too short for a unit, so repeating it gets no further. Give a \
                 longer one, or run\n{}",
                command.without(&["time-limit"])
            )
        } else {
            format!(
                "stopped with nothing saved in this run, and {lost} of processor time is lost. To go on, \
                 run\n{command}"
            )
        }
    }
}

pub fn tell_of_rescue(
    file: &Path,
    campaign: Option<&Path>,
    resume: impl Fn(Option<&Path>) -> CommandLine,
) -> String {
    let remedy = match campaign {
        Some(directory) => format!("Copy it into {directory:?} to make it part of the campaign"),
        None => format!("To go on from there, run\n{}", resume(Some(file))),
    };
    format!("all finished work went to {file:?} instead. {remedy}")
}

/// Ends a command. A failed check is its last word and gives its status, whatever else went wrong.
pub fn with_failed_checks(exit: Exit, failed_checks: &[String]) -> Exit {
    if failed_checks.is_empty() {
        return exit;
    }
    if let Err(Failure::Message(message)) = exit {
        streams::error(message);
    }
    failed_checks.iter().for_each(streams::error);
    Ok(Status::No)
}
