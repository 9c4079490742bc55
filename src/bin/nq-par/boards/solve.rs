//! `nq-par solve`
//!
//! A search for one board has nothing to save, so signals keep their usual effect.

use std::time::{Duration, Instant};

use clap::{Args, ValueEnum};
use indicatif::{HumanCount, ProgressBar};
use nq_par::Stop;
use nq_par::board::{Error, Method, Solve, SolveProgress};
use rand::TryRngCore;
use rand::rngs::OsRng;

use super::ConstraintArgs;
use super::output::FormatArg;
use serde_json::json;

use crate::args::{ProgressArgs, ProgressMode, SizeArg, parse_duration};
use crate::exit::{Exit, Failure, Status};
use crate::streams;

pub(super) const EXAMPLES: &str = "\
Examples:
  nq-par solve 8 --format grid
  nq-par solve 1000000 --seed 7 > million.txt
  nq-par solve --board puzzle.txt --format svg > answer.svg";

#[derive(Clone, Copy, Debug, ValueEnum)]
enum MethodName {
    /// First for an open board up to n = 24 with no --seed, otherwise local
    Auto,
    /// Local search from a random start; with up to 64 rows to fill, it also proves that there is none
    Local,
    /// The lexicographically first solution, with up to 64 rows to fill
    First,
    /// An explicit construction, for a board with no constraints
    Formula,
}

#[derive(Args, Debug)]
pub struct SolveArgs {
    #[command(flatten)]
    size: SizeArg,

    /// How to look for it
    #[arg(long, value_enum, default_value_t = MethodName::Auto)]
    method: MethodName,

    /// Makes local search find the same board again [default: random, and reported]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<u64>,

    /// Give up after this long, such as 90s or 1m, with exit status 3
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time_limit: Option<Duration>,

    #[command(flatten)]
    constraints: ConstraintArgs,

    #[command(flatten)]
    format: FormatArg,

    #[command(flatten)]
    progress: ProgressArgs,
}

pub(super) fn run(args: &SolveArgs) -> Exit {
    let constraints = args.constraints.resolve(args.size.get())?;
    let (n, quiet) = (constraints.n(), &args.progress.quiet);
    let output = args.format.resolve(n)?;
    let mut display = ProgressDisplay::new(args.progress.mode()?, n);

    args.constraints.tell_what_was_read(&constraints, quiet);

    let stop = Stop::new();
    let mut solve = Solve::new(&constraints).stop(&stop).method(match args.method {
        MethodName::Auto => Method::Auto,
        MethodName::Local => Method::Local,
        MethodName::First => Method::First,
        MethodName::Formula => Method::Formula,
    });
    if args.seed.is_some() || solve.chosen_method() == Method::Local {
        let seed = args.seed.map_or_else(random_seed, Ok)?;
        solve = solve.seed(seed);
        if solve.chosen_method() == Method::Local {
            quiet.note(format_args!("local search with --seed {seed}"));
        }
    }

    let start = Instant::now();
    let found = solve.run_with(|progress| {
        let elapsed = start.elapsed();
        display.update(progress, elapsed);
        if args.time_limit.is_some_and(|limit| elapsed >= limit) {
            stop.request();
        }
    });
    display.clear();
    match found {
        Ok(Some(solution)) => {
            streams::write_results(|out| output.write(&solution, &constraints, out))?;
            Ok(Status::Done)
        }
        Ok(None) => {
            let which = if constraints.is_empty() { "the" } else { "this" };
            quiet.note(format_args!("{which} {n} x {n} board has no solution"));
            Ok(Status::No)
        }
        Err(Error::Stopped) => {
            streams::warn("the time limit came before a solution, or a proof that there is none");
            Ok(Status::Unfinished)
        }
        Err(error @ Error::FailedCheck(_)) => {
            streams::error(error);
            Ok(Status::No)
        }
        Err(error @ Error::TooLarge { .. }) => {
            Err(Failure::new(format_args!("{error}; try --method local")))
        }
        Err(error) => Err(error.into()),
    }
}

/// Short enough to type again.
fn random_seed() -> Result<u64, Failure> {
    let seed = OsRng.try_next_u32().map(u64::from);
    seed.map_err(|error| Failure::new(format_args!("cannot draw a seed: {error}; give --seed")))
}

/// A spinner or log lines. No search knows how much is left, so there is no bar to fill.
struct ProgressDisplay {
    mode: ProgressMode,
    n: usize,
    spinner: Option<ProgressBar>,
    next_update: Duration,
}

impl ProgressDisplay {
    fn new(mode: ProgressMode, n: usize) -> ProgressDisplay {
        // A quick search shows nothing.
        let next_update = Duration::from_secs(if mode == ProgressMode::Bar { 1 } else { 5 });
        ProgressDisplay { mode, n, spinner: None, next_update }
    }

    fn update(&mut self, progress: SolveProgress, elapsed: Duration) {
        if self.mode == ProgressMode::None || elapsed < self.next_update {
            return;
        }
        if self.mode == ProgressMode::Json {
            let fraction_done = progress.rows as f64 / self.n as f64;
            let (seconds, steps) = (elapsed.as_secs_f64(), progress.steps);
            streams::tell(
                json!({"fraction_done": fraction_done, "seconds": seconds, "steps": steps}),
            );
            self.next_update = elapsed + Duration::from_secs(1);
            return;
        }
        let line = format!(
            "searching for {}: {} steps, {} of {} rows placed",
            humantime::format_duration(Duration::from_secs(elapsed.as_secs())),
            HumanCount(progress.steps),
            HumanCount(progress.rows as u64),
            HumanCount(self.n as u64),
        );
        if self.mode == ProgressMode::Bar {
            let spinner = self.spinner.get_or_insert_with(ProgressBar::new_spinner);
            spinner.set_message(line);
            spinner.tick();
            self.next_update = elapsed + Duration::from_millis(100);
        } else {
            streams::tell(line);
            self.next_update = elapsed + elapsed.min(Duration::from_secs(600));
        }
    }

    fn clear(self) {
        if let Some(spinner) = self.spinner {
            spinner.finish_and_clear();
        }
    }
}
