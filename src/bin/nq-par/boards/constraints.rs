//! `--place` and `--board`, and the files that boards are read from.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use nq_par::board::{Constraints, Error, InputFormat, Square};

use crate::args::QuietArg;
use crate::exit::Failure;
use crate::human::counted;
use crate::streams;

/// A summary names the given queens, or the blocked squares, if they are no more than this.
const MAX_NAMED_SQUARES: usize = 8;

#[derive(Clone, Copy, Debug, ValueEnum)]
enum InputFormatName {
    /// Each row's column, one board to a line or a list: 2 4 1 3, or 2413
    Columns,
    /// The same after a serial number: 1 2 4 1 3
    Numbered,
    /// Each row's column, one number a line
    Lines,
    /// Rows and columns: pairs, facts, a table, or one flat list
    #[value(alias = "facts")]
    Pairs,
    /// A grid or a matrix
    #[value(alias = "matrix")]
    Grid,
    /// As in chess: b4 d3 a2 c1
    #[value(alias = "chess")]
    Algebraic,
    /// 1Q2/3Q/Q3/2Q1
    Fen,
    /// JSON objects or arrays
    Json,
}

impl From<InputFormatName> for InputFormat {
    fn from(name: InputFormatName) -> InputFormat {
        match name {
            InputFormatName::Columns => InputFormat::Columns,
            InputFormatName::Numbered => InputFormat::Numbered,
            InputFormatName::Lines => InputFormat::Lines,
            InputFormatName::Pairs => InputFormat::Pairs,
            InputFormatName::Grid => InputFormat::Grid,
            InputFormatName::Algebraic => InputFormat::Algebraic,
            InputFormatName::Fen => InputFormat::Fen,
            InputFormatName::Json => InputFormat::Json,
        }
    }
}

#[derive(Args, Clone, Debug)]
pub struct ConstraintArgs {
    /// Keep queens on these squares, such as b4,d5; rank 1 is the bottom row
    #[arg(long, value_name = "SQUARES")]
    place: Vec<String>,

    /// Start from the grid in this file, which gives n: Q is a queen, X is blocked, . is free
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,

    /// How the --board file is spelt, so that no choice is made
    #[arg(long, value_enum, value_name = "FORMAT", requires = "board")]
    input_format: Option<InputFormatName>,
}

impl ConstraintArgs {
    /// Whether either flag was given.
    pub fn any(&self) -> bool {
        !self.place.is_empty() || self.board.is_some()
    }

    /// The format, and the flags without it. In `check` it is that of the boards, not the puzzle's.
    pub(super) fn split_off_format(&self) -> (Option<InputFormat>, ConstraintArgs) {
        (self.input_format.map(Into::into), ConstraintArgs { input_format: None, ..self.clone() })
    }

    pub(super) fn reads_standard_input(&self) -> bool {
        self.board.as_deref() == Some(Path::new("-"))
    }

    /// Says what the flags were taken to mean, so that a misreading cannot go unseen.
    pub fn tell_what_was_read(&self, constraints: &Constraints, quiet: &QuietArg) {
        if self.any() {
            quiet.note(summary(constraints));
        }
    }

    /// The puzzle that the flags and the size describe. Warns if the given queens rule out every
    /// solution.
    pub fn resolve(&self, size: Option<usize>) -> Result<Constraints, Failure> {
        let constraints = match (&self.board, size) {
            (Some(path), _) => {
                let read = match self.input_format {
                    Some(format) => Constraints::read_as(open(path)?, size, format.into()),
                    None => Constraints::read(open(path)?, size),
                };
                read.map_err(|error| unreadable(path, &error))?
            }
            (None, Some(n)) => Constraints::new(n)?,
            (None, None) => {
                return Err(Failure::new(
                    "give the size of the board, as in --n 8, or --board FILE",
                ));
            }
        };
        let n = constraints.n();
        let names = self.place.iter().flat_map(|list| list.split([',', ';', ' ', '\t', '\n']));
        let queens = names.filter(|name| !name.is_empty()).map(|name| Square::parse(name, n));
        let queens: Vec<Square> = queens.collect::<Result<_, _>>()?;
        if queens.is_empty() && !self.place.is_empty() {
            return Err(Failure::new("--place names no square; give some, such as b4,d5"));
        }
        let constraints = constraints.place(queens)?;

        if let Some(attack) = constraints.attacking_pair() {
            streams::warn(format_args!("{attack}, so there is no solution"));
        }
        if let Some(queen) =
            constraints.queens().iter().find(|&&queen| constraints.is_blocked(queen))
        {
            let name = queen.name(n);
            streams::warn(format_args!(
                "{name} is both given and blocked, so there is no solution"
            ));
        }
        Ok(constraints)
    }
}

/// `puzzle: n = 8, 2 given queens (d5, b4), 0 blocked squares`
fn summary(constraints: &Constraints) -> String {
    let n = constraints.n();
    let list = |squares: &[Square], noun| {
        let count = counted(squares.len(), noun);
        if !(1..=MAX_NAMED_SQUARES).contains(&squares.len()) {
            return count;
        }
        let names: Vec<String> = squares.iter().map(|square| square.name(n).to_string()).collect();
        format!("{count} ({})", names.join(", "))
    };
    let queens = list(constraints.queens(), "given queen");
    format!("puzzle: n = {n}, {queens}, {}", list(constraints.blocked(), "blocked square"))
}

/// A file, or standard input for `-`.
pub(super) fn open(path: &Path) -> Result<Box<dyn Read>, Failure> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin().lock()));
    }
    let file = File::open(path).map_err(|error| unreadable(path, &error.into()))?;
    Ok(Box::new(file))
}

pub(super) fn file_name(path: &Path) -> Cow<'_, str> {
    if path == Path::new("-") { "standard input".into() } else { path.to_string_lossy() }
}

pub(super) fn unreadable(path: &Path, error: &Error) -> Failure {
    let name = file_name(path);
    match error {
        Error::Io(error) => Failure::new(format_args!("cannot read {name}: {error}")),
        Error::Unreadable { .. } => Failure::new(format_args!("{name}, {error}")),
        _ => Failure::new(format_args!("{name}: {error}")),
    }
}
