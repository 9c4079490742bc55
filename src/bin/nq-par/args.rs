//! The flags that several commands share, and the parsers of their values.

use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use nq_par::{Error, Leaper, MAX_THREADS, Rules, available_threads};

use crate::exit::Failure;
use crate::streams;

/// One size, as `--n 8` or as `8` alone.
#[derive(Args, Debug)]
pub struct SizeArg {
    /// The size of the board
    #[arg(short, long, value_name = "N", value_parser = parse_size, allow_negative_numbers = true)]
    n: Option<usize>,

    /// The same as --n
    #[arg(value_name = "N", value_parser = parse_size, allow_negative_numbers = true)]
    #[arg(conflicts_with = "n")]
    size: Option<usize>,
}

impl SizeArg {
    /// `None` is not yet an error, because a board file also gives a size.
    pub fn get(&self) -> Option<usize> {
        self.n.or(self.size)
    }
}

/// `--leaper` and `--torus`.
#[derive(Args, Debug)]
pub struct RulesArgs {
    /// Queens also leap A lines one way and B the other; 1,2 is a knight's leap
    #[arg(long, value_name = "A,B", allow_hyphen_values = true)]
    leaper: Option<Leaper>,

    /// Diagonals and leaps wrap around the board
    #[arg(long)]
    torus: bool,
}

impl RulesArgs {
    pub fn get(&self) -> Rules {
        let rules = self.leaper.into_iter().fold(Rules::default(), Rules::with_leaper);
        if self.torus { rules.on_torus() } else { rules }
    }
}

#[derive(Args, Debug)]
pub struct ThreadsArg {
    /// How many threads to use, 1 to 4096 [default: the CPUs that this process may use]
    #[arg(short, long, value_name = "T", value_parser = parse_threads)]
    #[arg(allow_negative_numbers = true)]
    threads: Option<usize>,
}

impl ThreadsArg {
    pub fn given(&self) -> Option<usize> {
        self.threads
    }

    /// The number to use. Call it once, since it warns if that is more than the CPUs.
    pub fn resolve(&self) -> usize {
        self.threads.inspect(|&threads| warn_of_crowding(threads)).unwrap_or_else(available_threads)
    }
}

pub fn warn_of_crowding(threads: usize) {
    let cpus = available_threads();
    if threads > cpus {
        streams::warn(format_args!(
            "{threads} threads will share the {cpus} CPU{} that this process may use",
            if cpus == 1 { "" } else { "s" }
        ));
    }
}

#[derive(Args, Debug)]
pub struct QuietArg {
    /// Leave only warnings and errors on standard error
    #[arg(short, long)]
    pub quiet: bool,
}

impl QuietArg {
    /// Prints a line on standard error, unless asked to be quiet.
    pub fn note(&self, line: impl Display) {
        if !self.quiet {
            streams::tell(line);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum ProgressMode {
    /// A bar on a terminal, otherwise a log
    Auto,
    /// A bar that redraws itself
    Bar,
    /// Plain lines, now and then
    Log,
    /// One JSON object a line, each second, and no other remarks than warnings
    Json,
    /// Nothing until the end
    None,
}

/// `--progress` and `--quiet`. A program that reads progress in JSON wants no notes in between.
#[derive(Args, Debug)]
#[command(mut_arg("quiet", |quiet| quiet.default_value_if("progress", "json", "true")))]
pub struct ProgressArgs {
    /// How to show progress on standard error
    #[arg(long, value_enum, value_name = "HOW", default_value_t = ProgressMode::Auto)]
    progress: ProgressMode,

    #[command(flatten)]
    pub quiet: QuietArg,
}

impl ProgressArgs {
    /// Never [`ProgressMode::Auto`].
    pub fn mode(&self) -> Result<ProgressMode, Failure> {
        match (self.progress, self.quiet.quiet) {
            (ProgressMode::Auto | ProgressMode::None, true) => Ok(ProgressMode::None),
            (ProgressMode::Json, _) => Ok(ProgressMode::Json),
            (_, true) => Err(Failure::new(
                "--quiet hides the progress that --progress asks for; give only one of them",
            )),
            (ProgressMode::Auto, false) if io::stderr().is_terminal() => Ok(ProgressMode::Bar),
            (ProgressMode::Auto, false) => Ok(ProgressMode::Log),
            (mode, false) => Ok(mode),
        }
    }
}

/// A flag's value, or `None` for `auto`.
pub type OrAuto<T> = Option<T>;

pub fn or_auto<T>(all: &[T]) -> impl TypedValueParser<Value = OrAuto<T>>
where
    T: Display + FromStr + Clone + Send + Sync + 'static,
{
    let names = ["auto".into()].into_iter().chain(all.iter().map(T::to_string));
    PossibleValuesParser::new(names).map(|name| name.parse().ok())
}

pub fn one_of<T>(all: &[T]) -> impl TypedValueParser<Value = T>
where
    T: Display + FromStr<Err = Error> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(all.iter().map(T::to_string)).try_map(|name| name.parse::<T>())
}

pub fn parse_size(text: &str) -> Result<usize, String> {
    text.parse().map_err(|error: std::num::ParseIntError| match error.kind() {
        std::num::IntErrorKind::PosOverflow => "that board is too large".into(),
        _ => "expected the size of a board, such as 8".into(),
    })
}

pub fn parse_threads(text: &str) -> Result<usize, String> {
    let threads = text.parse().ok().filter(|threads| (1..=MAX_THREADS).contains(threads));
    threads.ok_or_else(|| format!("expected a number from 1 to {MAX_THREADS}"))
}

/// A time above zero, such as `90s`, `1.5h` or `1h 30m`.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    // humantime reads M as months, which nobody who writes 30M means.
    let duration = humantime::parse_duration(&text.to_lowercase()).ok();
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or_else(|| "expected a time above zero with its unit, such as 90s, 30m or 8h".into())
}
