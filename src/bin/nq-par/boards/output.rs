//! `--format` for the commands that print solutions.

use std::io::{self, Write};

use clap::{Args, ValueEnum};
use nq_par::board::{Constraints, Format, Picture, Solution};

use super::terminal;
use crate::exit::Failure;

/// The most boards in one picture. It holds all 352 solutions of n = 9.
pub(super) const MAX_SHEET_BOARDS: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum FormatName {
    /// Each row's column, from 1, top row first: 2 4 1 3
    #[value(alias = "text")]
    Columns,
    /// The same numbers, one a line
    Lines,
    /// Rows of Q and dots; in colour on a terminal
    Grid,
    /// As in chess: b4 d3 a2 c1
    Algebraic,
    /// One object a line, with n and columns
    Json,
    /// A picture
    Svg,
}

#[derive(Args, Debug)]
pub(super) struct FormatArg {
    /// How to print a board
    #[arg(long, value_enum, default_value_t = FormatName::Columns)]
    format: FormatName,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Output {
    Text(Format),
    ColouredGrid,
    Svg,
}

impl FormatArg {
    /// Refuses a board that is too large for the format, before any search.
    pub fn resolve(&self, n: usize) -> Result<Output, Failure> {
        let format = match self.format {
            FormatName::Svg => return Ok(Output::Svg),
            FormatName::Grid if terminal::can_draw(n) => return Ok(Output::ColouredGrid),
            FormatName::Grid => Format::Grid,
            FormatName::Columns => Format::Columns,
            FormatName::Lines => Format::Lines,
            FormatName::Algebraic => Format::Algebraic,
            FormatName::Json => Format::Json,
        };
        format
            .admits(n)
            .map_err(|error| Failure::new(format_args!("{error}; try --format svg")))?;
        Ok(Output::Text(format))
    }
}

impl Output {
    pub fn write(
        self,
        solution: &Solution,
        constraints: &Constraints,
        out: &mut impl Write,
    ) -> io::Result<()> {
        match self {
            Output::Text(format) => format.write(solution, out),
            Output::ColouredGrid => terminal::draw(solution, constraints, out),
            Output::Svg => Picture::of_solution(solution, constraints).write_svg(out),
        }
    }

    pub fn separator(self) -> &'static str {
        match self {
            Output::Text(format) => format.separator(),
            Output::ColouredGrid | Output::Svg => "\n",
        }
    }
}

/// One picture at full size, or any other number on a contact sheet.
pub(super) fn write_pictures(pictures: &[Picture], out: &mut impl Write) -> io::Result<()> {
    match pictures {
        [picture] => picture.write_svg(out),
        _ => Picture::write_svg_sheet(pictures, out),
    }
}
