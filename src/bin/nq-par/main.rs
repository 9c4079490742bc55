//! The command line: parse, run one command, and turn its end into an exit status.

mod args;
mod boards;
mod cli;
mod command_line;
mod counting;
mod exit;
mod human;
mod interrupt;
mod manual;
mod out_of_memory;
mod streams;

use std::process::ExitCode;

use clap::CommandFactory;
use cli::{Cli, Command, Invocation};
use exit::{Exit, Failure, Status};

fn run() -> Exit {
    let Some(Invocation { command, typed }) = cli::parse()? else { return Ok(Status::Done) };
    match command {
        Command::Count(args) => args.run(&typed),
        Command::Estimate(args) => args.run(),
        Command::Status(args) => args.run(),
        Command::Bench(args) => args.run(),
        Command::Merge(args) => args.run(&typed),
        Command::Verify(args) => args.run(&typed),
        Command::Mend(args) => args.run(),
        Command::Publish(args) => args.run(),
        Command::Board(command) => command.run(),
        Command::Completions(args) => args.run(Cli::command()),
        Command::Man(args) => args.run(Cli::command()),
    }
}

/// Reports a failure, and gives the process's exit status.
fn conclude(exit: Exit) -> ExitCode {
    ExitCode::from(match exit {
        Err(Failure::Stopped(status)) => {
            streams::warn("stopped while reading; no file has changed");
            return conclude(Ok(status));
        }
        Ok(Status::Done) | Err(Failure::ClosedPipe) => 0,
        Ok(Status::No) => 1,
        Err(Failure::Message(message)) => {
            streams::error(message);
            2
        }
        Ok(Status::Unfinished) => 3,
        Ok(Status::Signalled(signal)) => 128 + signal,
    })
}

fn main() -> ExitCode {
    out_of_memory::prepare();
    conclude(run())
}
