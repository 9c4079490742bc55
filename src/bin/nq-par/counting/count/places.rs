//! Where the counts of one command line save, and the commands that go on from there.

use std::path::{Path, PathBuf};

use nq_par::{Count, Outcome, Verdict};

use super::flags::CountArgs;
use crate::command_line::CommandLine;
use crate::counting::autosave;
use crate::counting::saving::{SIZE_MARK, for_any_size, for_size};
use crate::counting::set_if::SetIf;
use crate::exit::Failure;

/// The flags that name a board. A checkpoint or a campaign can stand in for them.
const BOARD_FLAGS: [&str; 4] = ["n", "board", "place", "input-format"];

pub struct Places<'a> {
    args: &'a CountArgs,
    typed: &'a CommandLine,
    /// The end of the range, if it is one.
    last_size: Option<usize>,
    /// Where the runs save unasked, and where their work is rescued. These hold [`SIZE_MARK`].
    autosave_name: PathBuf,
    rescue_names: Vec<PathBuf>,
}

impl<'a> Places<'a> {
    pub fn new(
        args: &'a CountArgs,
        typed: &'a CommandLine,
        last_size: Option<usize>,
    ) -> Result<Self, Failure> {
        if last_size.is_some() && args.saving.named().is_some_and(|name| for_size(name, 0) == name)
        {
            return Err(Failure::new(format_args!(
                "a range needs a checkpoint for each size; put {SIZE_MARK} in the name, as in \
                 q{SIZE_MARK}.ckpt"
            )));
        }
        let stem = format!("q{SIZE_MARK}");
        let (autosave_name, rescue_names) = (autosave::path(&stem), autosave::rescue_paths(&stem));
        Ok(Places { args, typed, last_size, autosave_name, rescue_names })
    }

    /// Tells the count of size `n` where to save.
    pub fn configure(&self, count: Count, n: usize) -> Result<Count, Failure> {
        let CountArgs { job, saving, progress, .. } = self.args;
        let count = (count.set_if(self.last_size, Count::followed_by_sizes_to))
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

    /// The directory of the campaign of size `n`, if the user named one.
    pub fn campaign(&self, n: usize) -> Option<PathBuf> {
        let name = self.args.saving.campaign.as_ref()?;
        // A name that gives the job itself is taken as it stands.
        Some(if self.args.job.name_a_board() { for_size(name, n) } else { name.clone() })
    }

    /// A count whose own checkpoint cannot be written saves its later stages elsewhere.
    pub fn is_asked_for(&self, outcome: &Outcome) -> bool {
        let is_its_file =
            |name: &PathBuf| Some(for_size(name, outcome.tally.n())) == outcome.checkpoint;
        self.args.saving.named().is_some() && !self.rescue_names.iter().any(is_its_file)
    }

    /// Whether the run saved unasked, and its file now proves nothing that is not published.
    pub fn is_spent(&self, outcome: &Outcome) -> bool {
        let tally = &outcome.tally;
        !self.is_asked_for(outcome)
            && tally.is_finished()
            && tally.problem().by().is_none()
            && tally.published().is_some()
            && tally.verdict() == Verdict::Match
    }

    /// The command that goes on from size `n`: from a file, or else from where the user said.
    pub fn resume_command(&self, file: Option<&Path>, n: usize) -> CommandLine {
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
}
