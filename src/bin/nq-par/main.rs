//! The command line: parse, run one command, and turn its end into an exit status.

mod args;
mod exit;
mod interrupt;
mod streams;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use exit::{Exit, Status};

/// Counts the solutions of the N-Queens problem, exactly and in parallel
#[derive(Debug, Parser)]
#[command(name = "nq-par", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Print the completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

fn run(command: Command) -> Exit {
    match command {
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "nq-par", &mut script);
            streams::write_results(|results| std::io::Write::write_all(results, &script))?;
            Ok(Status::Done)
        }
    }
}

fn main() -> ExitCode {
    exit::conclude(run(Cli::parse().command))
}
