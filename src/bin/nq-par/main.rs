//! The command line: parse, run one command, and turn its end into an exit status.

mod args;
mod boards;
mod cli;
mod counting;
mod exit;
mod human;
mod interrupt;
mod manual;
mod out_of_memory;
mod streams;

use std::process::ExitCode;

use cli::{Command, Invocation};
use exit::{Exit, Status};

fn run() -> Exit {
    let Some(Invocation { command, matches }) = cli::parse()? else { return Ok(Status::Done) };
    match command {
        Command::Count(args) => args.run(&matches),
        Command::Estimate(args) => args.run(),
        Command::Status(args) => args.run(),
        Command::Bench(args) => args.run(),
        Command::Merge(args) => args.run(),
        Command::Verify(args) => args.run(&matches),
        Command::Board(command) => command.run(),
        Command::Completions(args) => args.run(),
        Command::Man(args) => args.run(),
    }
}

fn main() -> ExitCode {
    out_of_memory::prepare();
    exit::conclude(run())
}
