//! `nq-par list`

use std::io::Write;

use clap::Args;
use nq_par::board::{Constraints, Picture, Solution, Solutions};

use super::ConstraintArgs;
use super::output::{FormatArg, MAX_SHEET_BOARDS, Output, write_pictures};
use crate::args::{QuietArg, RulesArgs, SizeArg, ThreadsArg};
use crate::exit::{Exit, Failure, Status};
use crate::streams;

pub(super) const EXAMPLES: &str = "\
Examples:
  nq-par list 8 --unique --format grid
  nq-par list 8 --place b4,d5
  nq-par list 8 --format svg > all.svg";

#[derive(Args, Debug)]
pub struct ListArgs {
    #[command(flatten)]
    size: SizeArg,

    /// Only the first of the boards that rotation and reflection turn into one another
    #[arg(long, conflicts_with_all = ["place", "board"])]
    unique: bool,

    /// Stop after this many boards
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    limit: Option<usize>,

    #[command(flatten)]
    constraints: ConstraintArgs,

    #[command(flatten)]
    rules: RulesArgs,

    #[command(flatten)]
    format: FormatArg,

    #[command(flatten)]
    threads: ThreadsArg,

    #[command(flatten)]
    quiet: QuietArg,
}

pub(super) fn run(args: &ListArgs) -> Exit {
    let constraints = args.constraints.resolve(args.size.get())?;
    let (n, rules) = (constraints.n(), args.rules.get());
    let solutions = if args.unique {
        Solutions::unique_under(n, rules)
    } else {
        Solutions::under(&constraints, rules)
    };
    let solutions = solutions
        .map_err(|error| Failure::new(format_args!("{error}; nq-par solve finds one solution")))?;
    let output = args.format.resolve(n)?;
    args.constraints.tell_what_was_read(&constraints, &args.quiet);
    let solutions =
        solutions.threads(args.threads.resolve())?.take(args.limit.unwrap_or(usize::MAX));

    let listed = match output {
        Output::Svg if args.limit.is_some_and(|limit| limit > MAX_SHEET_BOARDS) => {
            return Err(Failure::new(format_args!(
                "a picture holds up to {MAX_SHEET_BOARDS} boards; lower --limit"
            )));
        }
        Output::Svg => draw(solutions, &constraints)?,
        _ => print(solutions, &constraints, output)?,
    };
    if listed == 0 && args.limit != Some(0) {
        args.quiet.note("there is no solution");
    }
    Ok(Status::Done)
}

fn print(
    mut solutions: impl Iterator<Item = Solution>,
    constraints: &Constraints,
    output: Output,
) -> Result<usize, Failure> {
    streams::write_results(|out| {
        let mut listed = 0usize;
        while let Some(solution) = solutions.next() {
            if listed > 0 {
                out.write_all(output.separator().as_bytes())?;
            }
            output.write(&solution, constraints, out)?;
            listed = listed.saturating_add(1);
            // The next one may be long in coming.
            if solutions.size_hint().0 == 0 {
                out.flush()?;
            }
        }
        Ok(listed)
    })
}

fn draw(
    mut solutions: impl Iterator<Item = Solution>,
    constraints: &Constraints,
) -> Result<usize, Failure> {
    let picture = |solution| Picture::of_solution(&solution, constraints);
    let pictures: Vec<Picture> = solutions.by_ref().take(MAX_SHEET_BOARDS).map(picture).collect();
    if solutions.next().is_some() {
        streams::warn(format_args!("the picture shows only the first {MAX_SHEET_BOARDS} boards"));
    }
    streams::write_results(|out| write_pictures(&pictures, out))?;
    Ok(pictures.len())
}
