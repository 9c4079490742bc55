//! Which file a count saves to, and what the user is told of that file before and after.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use clap::{ArgMatches, Args, ValueHint};
use nq_par::{Checkpoint, Count, Outcome, Tally, Verdict};

use super::{autosave, resume};
use crate::args::QuietArg;
use crate::exit::Failure;
use crate::streams;

/// In a checkpoint's name, this stands for the size.
const SIZE_MARK: &str = "{n}";

#[derive(Args, Debug)]
pub struct SavingArgs {
    // clap turns `{n}` into a line break. A style code inside it, which prints nothing, stops that.
    #[arg(
        help = "Save to this file, and go on from it if it exists; then it also gives the size \
                  and all else. {\x1b[0mn} stands for the size"
    )]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    checkpoint: Option<PathBuf>,

    /// Do not start saving in the state directory when the run passes one minute
    #[arg(long, conflicts_with = "checkpoint")]
    no_checkpoint: bool,
}

impl SavingArgs {
    pub fn checkpoint(&self) -> Option<&PathBuf> {
        self.checkpoint.as_ref()
    }

    /// The checkpoint, if it is there to say what to count.
    pub fn existing(&self) -> Result<Option<Checkpoint>, Failure> {
        let Some(path) = &self.checkpoint else { return Ok(None) };
        if !fs::metadata(path).is_ok_and(|file| file.len() > 0 || !file.is_file()) {
            return Err(Failure::new(format_args!(
                "there is no count in {path:?} to go on from\n\
                 check the name, or give the size of the board, as in --n 8, to begin one"
            )));
        }
        Ok(Some(Checkpoint::open(path)?))
    }

    /// `last_size` is the end of a range.
    pub fn resolve<'a>(
        &'a self,
        last_size: Option<usize>,
        matches: &'a ArgMatches,
        quiet: &'a QuietArg,
    ) -> Result<Saving<'a>, Failure> {
        let name = self.checkpoint.clone().unwrap_or_else(autosave::path);
        if last_size.is_some() && for_size(&name, 0) == name {
            return Err(Failure::new(format_args!(
                "a range needs a checkpoint for each size; put {SIZE_MARK} in the name, as in \
                 q{SIZE_MARK}.ckpt"
            )));
        }
        let rescue_names = autosave::rescue_paths(&format!("q{SIZE_MARK}"));
        Ok(Saving { args: self, name, rescue_names, last_size, matches, quiet })
    }
}

/// The saving of one command line. Its names may hold [`SIZE_MARK`].
pub struct Saving<'a> {
    args: &'a SavingArgs,
    name: PathBuf,
    rescue_names: Vec<PathBuf>,
    last_size: Option<usize>,
    matches: &'a ArgMatches,
    quiet: &'a QuietArg,
}

impl Saving<'_> {
    fn is_asked_for(&self) -> bool {
        self.args.checkpoint.is_some()
    }

    pub fn configure(&self, count: Count, n: usize) -> Result<Count, Failure> {
        let path = for_size(&self.name, n);
        let count = count.rescue_to(self.rescue_names.iter().map(|name| for_size(name, n)));
        if self.is_asked_for() {
            return Ok(count.checkpoint(path));
        }
        if let Some(earlier) = autosave::earlier(&count, n) {
            self.quiet.note(format_args!(
                "an earlier run of this count saved itself; to go on from that instead, run {}",
                resume::from_file(&earlier)
            ));
        }
        Ok(if self.args.no_checkpoint { count } else { count.autosave(path, autosave::wait()?) })
    }

    /// The file that holds the work once the run has ended.
    pub fn lasting_file<'o>(&self, outcome: &'o Outcome) -> Option<&'o PathBuf> {
        let file = outcome.rescued.as_ref().or(outcome.checkpoint.as_ref());
        file.filter(|_| !self.is_spent(&outcome.tally))
    }

    /// Whether the run saved unasked, and its file now proves nothing that is not published.
    fn is_spent(&self, tally: &Tally) -> bool {
        !self.is_asked_for()
            && tally.is_finished()
            && tally.published().is_some()
            && tally.verdict() == Verdict::Match
    }

    /// Removes an autosave that has served its purpose, says how to resume a stopped run, and
    /// reports a last save that failed.
    pub fn settle(&self, outcome: &Outcome, is_delivered: bool) -> Result<(), Failure> {
        let Outcome { tally, checkpoint, rescued, save_error, .. } = outcome;
        if is_delivered && self.is_spent(tally) {
            checkpoint.iter().chain(rescued).for_each(|file| _ = fs::remove_file(file));
            return Ok(());
        }
        // A save that nobody asked for must not fail a run that gave its result.
        if !self.is_asked_for() && tally.is_finished() {
            let sound = checkpoint.as_ref().filter(|_| save_error.is_none());
            if let Some(file) = rescued.as_ref().or(sound) {
                self.quiet.note(format_args!("its units are kept in {file:?}"));
            }
            return Ok(());
        }
        if let Some(error) = save_error {
            let rest = match rescued {
                Some(file) => format!("; {}", self.tell_of_rescue(file, tally.n())),
                None => "\nthe result above is right, but the file lacks some units, and no other \
                         place would take them"
                    .into(),
            };
            return Err(Failure::new(format_args!("the last save failed: {error}{rest}")));
        }
        match checkpoint {
            _ if tally.is_finished() => {}
            Some(_) => {
                let name = (!self.is_asked_for()).then_some(&*self.name);
                let command = self.command(name, tally.n());
                streams::warn(format_args!("stopped and saved; to resume, run\n{command}"));
            }
            None => {
                streams::warn("stopped with nothing saved; --checkpoint FILE lets a run resume")
            }
        }
        Ok(())
    }

    pub fn tell_of_rescue(&self, file: &Path, n: usize) -> String {
        let name = self.rescue_names.iter().find(|name| for_size(name, n) == file);
        let command = self.command(Some(name.map_or(file, PathBuf::as_path)), n);
        format!("all finished work went to {file:?} instead. To go on from there, run\n{command}")
    }

    /// The command as it was typed, or one that goes on from size `n` with another `name`.
    fn command(&self, name: Option<&Path>, n: usize) -> String {
        let Some(name) = name else { return resume::command(self.matches, &[]) };
        // The earlier sizes of a range have no file of that name to go on from.
        let (sizes_left, file) =
            (self.last_size.map(|last| format!("{n}..{last}")), for_size(name, n));
        let changes = match &sizes_left {
            Some(sizes) => vec![("n", sizes.as_ref()), ("checkpoint", name.as_os_str())],
            None => vec![("checkpoint", file.as_os_str())],
        };
        resume::command(self.matches, &changes)
    }
}

fn for_size(name: &Path, n: usize) -> PathBuf {
    let filled = |part: &OsStr| match part.to_str() {
        Some(text) => text.replace(SIZE_MARK, &n.to_string()).into(),
        None => part.to_owned(),
    };
    if name.to_string_lossy().contains(SIZE_MARK) {
        name.iter().map(filled).collect()
    } else {
        name.into()
    }
}
