//! The coloured board that `--format grid` draws on a terminal.
//!
//! Free squares hold a dot in their own colour, so that a board copied from the screen still reads
//! back as a grid.

use std::env;
use std::io::{self, IsTerminal, Write};

use clap::builder::styling::{Ansi256Color, Style};
use nq_par::board::{Constraints, Solution, Square};

/// Up to here squares are three characters wide, have letters below them, and fit 80 columns.
const MAX_WIDE_SIZE: usize = 25;

/// A larger board is easier to see as plain text, which is half as wide.
const MAX_COLOURED_SIZE: usize = 64;

const LIGHT: Ansi256Color = Ansi256Color(223);
const DARK: Ansi256Color = Ansi256Color(179);
const BLACK: Ansi256Color = Ansi256Color(16);
const WHITE: Ansi256Color = Ansi256Color(231);
const BLUE: Ansi256Color = Ansi256Color(26);
const GREY: Ansi256Color = Ansi256Color(243);

pub(super) fn can_draw(n: usize) -> bool {
    let is_unwanted = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || env::var_os("TERM").is_some_and(|term| term == "dumb");
    n <= MAX_COLOURED_SIZE && io::stdout().is_terminal() && !is_unwanted
}

pub(super) fn draw(
    solution: &Solution,
    constraints: &Constraints,
    out: &mut impl Write,
) -> io::Result<()> {
    let n = solution.n();
    let padding = if n <= MAX_WIDE_SIZE { " " } else { "" };
    for queen in solution.queens() {
        write!(out, "{:>2} ", n - queen.row())?;
        for square in (0..n).map(|column| Square::new(queen.row(), column)) {
            // As in chess, a1 is dark.
            let ground = if (n - square.row() + square.column()) % 2 == 1 { DARK } else { LIGHT };
            let (mark, ink, ground) = match square == queen {
                true if constraints.queens().contains(&square) => ('♛', WHITE, BLUE),
                true => ('♛', BLACK, ground),
                false if constraints.is_blocked(square) => ('×', WHITE, GREY),
                false => ('·', ground, ground),
            };
            let style = Style::new().fg_color(Some(ink.into())).bg_color(Some(ground.into()));
            write!(out, "{style}{padding}{mark} {style:#}")?;
        }
        writeln!(out)?;
    }
    if n <= MAX_WIDE_SIZE {
        let files: String = ('a'..='z').take(n).flat_map(|file| [' ', ' ', file]).collect();
        writeln!(out, "  {files}")?;
    }
    Ok(())
}
