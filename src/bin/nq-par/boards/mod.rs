//! The commands that deal in boards rather than in counts.

mod check;
mod constraints;
mod list;
mod output;
mod remarks;
mod repeats;
mod solve;
mod terminal;
mod verdict;

pub use constraints::ConstraintArgs;

use clap::Subcommand;

use crate::exit::Exit;

#[derive(Debug, Subcommand)]
pub enum BoardCommand {
    /// Print every solution, in lexicographic order (n up to 64)
    #[command(after_help = list::EXAMPLES)]
    List(list::ListArgs),

    /// Find one solution (n up to 100,000,000)
    #[command(after_help = solve::EXAMPLES)]
    Solve(solve::SolveArgs),

    /// Say whether each board in some files is a solution
    #[command(after_help = check::EXAMPLES)]
    Check(check::CheckArgs),
}

impl BoardCommand {
    pub fn run(self) -> Exit {
        match self {
            BoardCommand::List(args) => list::run(&args),
            BoardCommand::Solve(args) => solve::run(&args),
            BoardCommand::Check(args) => check::run(&args),
        }
    }
}
