//! The commands, and how a command line becomes one of them.

use std::env;

use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::boards::BoardCommand;
use crate::command_line::CommandLine;
use crate::counting::{
    BenchArgs, CountArgs, EstimateArgs, MendArgs, MergeArgs, PublishArgs, StatusArgs, VerifyArgs,
};
use crate::exit::Failure;
use crate::manual::{CompletionsArgs, ManArgs};
use crate::streams;

const EXAMPLES: &str = "\
Examples:
  nq-par 16                            count the solutions of the 16 x 16 board
  nq-par --n 18 --threads 32           the same for 18, on 32 threads
  nq-par --n 4..20 --format csv        a table
  nq-par estimate 26 --threads 32      how long would that take?
  nq-par 24 --checkpoint q24.ckpt      a long run; the same command resumes it
  nq-par status q24.ckpt               how far is it?
  nq-par 27 --campaign q27 --shard 3/8 one part of a count on many machines
  nq-par list 6 --format grid          show every solution
  nq-par solve 1000                    find one solution

Exit status: 0 done, 1 the answer is no, 2 an error, 3 unfinished, 128 + a signal's number.";

/// Counts the solutions of the N-Queens problem, exactly and in parallel
#[derive(Debug, Parser)]
#[command(name = "nq-par", bin_name = "nq-par", version = nq_par::VERSION, after_help = EXAMPLES)]
#[command(args_conflicts_with_subcommands = true, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    count: CountArgs,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Count solutions (the default command)
    Count(CountArgs),
    /// Predict the time, the memory and the result of a count
    Estimate(EstimateArgs),
    /// Show whether runs are alive, how far they are, and how to resume them
    Status(StatusArgs),
    /// Measure how this machine scales over threads
    Bench(BenchArgs),
    /// Add up checkpoints, or say what they lack
    Merge(MergeArgs),
    /// Count the units of checkpoints again, in another way
    Verify(VerifyArgs),
    /// Replace the counts of a campaign that prove wrong
    Mend(MendArgs),
    /// Write the folder that lets a stranger check a whole count
    Publish(PublishArgs),
    #[command(flatten)]
    Board(BoardCommand),
    /// Print the completion script for a shell
    Completions(CompletionsArgs),
    /// Print the man page
    Man(ManArgs),
}

pub struct Invocation {
    pub command: Command,
    /// The command's flags as they were typed.
    pub typed: CommandLine,
}

/// `None` if help or the version was all that was wanted, and has been printed.
pub fn parse() -> Result<Option<Invocation>, Failure> {
    let mut words: Vec<_> = env::args_os().collect();
    if words.len() == 1 {
        words.push("-h".into());
    }
    let mut definition = Cli::command();
    let parsed = definition
        .try_get_matches_from_mut(words)
        .and_then(|matches| Ok((Cli::from_arg_matches(&matches)?, matches)));
    match parsed {
        Ok((cli, matches)) => {
            let (name, matches) = matches.subcommand().unwrap_or(("count", &matches));
            let definition = definition.find_subcommand(name).expect("clap has just parsed it");
            let typed = CommandLine::typed(definition, matches);
            Ok(Some(Invocation {
                command: cli.command.unwrap_or(Command::Count(cli.count)),
                typed,
            }))
        }
        Err(error) if error.use_stderr() => Err(Failure::new(in_two_lines(&error))),
        Err(help) => streams::write_results(|_| help.print()).map(|()| None),
    }
}

/// clap's message and its tip, without the usage that it wraps them in.
fn in_two_lines(error: &clap::Error) -> String {
    // clap takes any spare word for a command that clashes with the flags of a count.
    if let (ErrorKind::ArgumentConflict, Some(word)) =
        (error.kind(), error.get(ContextKind::InvalidSubcommand))
    {
        return format!(
            "unexpected argument '{word}'\n\
             a command comes before all flags, and several sizes are a range such as 4..20"
        );
    }
    let text = error.render().to_string();
    let cause: Vec<_> = text.lines().take_while(|line| !line.is_empty()).map(str::trim).collect();
    let cause = cause.join(" ");
    let tip = text.lines().find_map(|line| line.trim().strip_prefix("tip: "));
    let remedy = tip.filter(|tip| tip.contains("similar")).unwrap_or("for the usage, add --help");
    format!("{}\n{remedy}", cause.trim_start_matches("error: "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_definition_is_consistent() {
        Cli::command().debug_assert();
    }
}
