//! `nq-par check`

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use nq_par::board::{Board, Boards, Fault, Picture};

use super::constraints::{open, unreadable};
use super::output::{MAX_SHEET_BOARDS, write_pictures};
use crate::args::QuietArg;
use crate::exit::{Exit, Failure, Status};
use crate::streams;

pub(super) const EXAMPLES: &str = "\
Boards may be columns from 0 or from 1, row and column pairs, grids, chess notation or FEN.
The exit status is 0 if all are solutions, 1 if one is not, and 2 if the input is unreadable.

Examples:
  echo 2 4 1 3 | nq-par check
  nq-par check homework.txt --format svg > attacks.svg";

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Verdicts {
    /// A line for each board
    Text,
    /// An object for each board, with valid, n and columns
    Json,
    /// A picture that shows the attacks
    Svg,
}

#[derive(Args, Debug)]
pub struct CheckArgs {
    /// The file of boards; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,

    /// How to give the verdicts
    #[arg(long, value_enum, default_value_t = Verdicts::Text)]
    format: Verdicts,

    #[command(flatten)]
    quiet: QuietArg,
}

pub(super) fn run(args: &CheckArgs) -> Exit {
    if args.file == Path::new("-") && io::stdin().is_terminal() {
        args.quiet.note("type or paste boards, and end with Ctrl-D");
    }
    let boards = Boards::new(open(&args.file)?);
    let (mut checked, mut invalid) = (0u64, 0u64);
    let mut pictures = Vec::new();
    // The verdicts on the boards before an unreadable line are still printed.
    let written = streams::write_results(|out| {
        for board in boards {
            let board = match board {
                Ok(board) => board,
                Err(error) => return Ok(Err(unreadable(&args.file, &error))),
            };
            let fault = board.fault();
            checked += 1;
            invalid += u64::from(fault.is_some());
            match args.format {
                Verdicts::Text => write_text(&board, fault, out)?,
                Verdicts::Json => write_json(&board, fault, out)?,
                Verdicts::Svg if pictures.len() == MAX_SHEET_BOARDS => {
                    return Ok(Err(Failure::new(format_args!(
                        "a picture holds up to {MAX_SHEET_BOARDS} boards; give fewer, or use text"
                    ))));
                }
                Verdicts::Svg => pictures.push(Picture::of_board(&board)),
            }
        }
        if !pictures.is_empty() {
            write_pictures(&pictures, out)?;
        }
        Ok(Ok(()))
    });
    match written {
        // A script that reads only the first verdict should still learn of an invalid board.
        Err(Failure::ClosedPipe) if invalid > 0 => return Ok(Status::No),
        written => written??,
    }
    if checked > 1 {
        args.quiet.note(format_args!("{} of {checked} boards are solutions", checked - invalid));
    }
    Ok(if invalid == 0 { Status::Done } else { Status::No })
}

fn write_text(board: &Board, fault: Option<Fault>, out: &mut impl Write) -> io::Result<()> {
    let n = board.n();
    match fault {
        None => writeln!(out, "valid: a solution for n = {n}"),
        Some(fault) => writeln!(out, "invalid: for n = {n}, {fault}"),
    }
}

/// Streams the columns, since a tree of JSON values would take gigabytes for a large board.
fn write_json(board: &Board, fault: Option<Fault>, out: &mut impl Write) -> io::Result<()> {
    write!(out, r#"{{"valid":{},"n":{},"columns":"#, fault.is_none(), board.n())?;
    let from_one = |mut columns: Vec<usize>| {
        columns.iter_mut().for_each(|column| *column += 1);
        columns
    };
    serde_json::to_writer(&mut *out, &board.columns().map(from_one))?;
    if let Some(fault) = fault {
        write!(out, r#","reason":{}"#, serde_json::Value::from(fault.to_string()))?;
    }
    writeln!(out, "}}")
}
