//! `nq-par check`

use std::fmt::Write as _;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::builder::Resettable;
use clap::{Arg, Args, ValueEnum};
use nq_par::board::{Board, Boards, Constraints, InputFormat, Picture};

use super::ConstraintArgs;
use super::constraints::{open, unreadable};
use super::output::{MAX_SHEET_BOARDS, write_pictures};
use super::remarks::Remarks;
use super::repeats::Repeats;
use super::verdict::Verdict;
use crate::args::{QuietArg, RulesArgs, parse_size};
use crate::exit::{Exit, Failure, Status};
use crate::streams::{self, Results};

pub(super) const EXAMPLES: &str = "\
Boards may be columns from 0 or from 1, row and column pairs, grids, chess notation or FEN.
The exit status is 0 if all are solutions, 1 if one is not, and 2 if the input is unreadable.

Examples:
  echo 2 4 1 3 | nq-par check
  nq-par check homework.txt --format svg > attacks.svg
  nq-par check answers/*.txt --board puzzle.txt --format json";

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Verdicts {
    /// A line for each board
    Text,
    /// An object for each board, with valid, n and columns
    Json,
    /// A picture that shows the attacks
    Svg,
}

/// Here `--input-format` is that of the boards to check, and so needs no `--board`.
fn for_the_files(input_format: Arg) -> Arg {
    let help = "How the boards in the files are spelt, so that no choice is made";
    input_format.requires(Resettable::Reset).help(help)
}

#[derive(Args, Debug)]
#[command(mut_arg("input_format", for_the_files))]
pub struct CheckArgs {
    /// The files of boards; - is standard input
    #[arg(default_value = "-", value_name = "FILE")]
    files: Vec<PathBuf>,

    /// The size that every board must have
    #[arg(short, long, value_name = "N", value_parser = parse_size, allow_negative_numbers = true)]
    n: Option<usize>,

    #[command(flatten)]
    constraints: ConstraintArgs,

    #[command(flatten)]
    rules: RulesArgs,

    /// How to give the verdicts
    #[arg(long, value_enum, default_value_t = Verdicts::Text)]
    format: Verdicts,

    #[command(flatten)]
    quiet: QuietArg,
}

pub(super) fn run(args: &CheckArgs) -> Exit {
    let reads_input = args.files.iter().any(|file| file == Path::new("-"));
    if reads_input && args.constraints.reads_standard_input() {
        return Err(Failure::new(
            "standard input cannot hold both the puzzle and the boards; name a file",
        ));
    }
    let has_puzzle = args.n.is_some() || args.constraints.any();
    let (format, constraints) = args.constraints.split_off_format();
    let puzzle = has_puzzle.then(|| constraints.resolve(args.n)).transpose()?;
    if let Some(puzzle) = &puzzle {
        args.constraints.tell_what_was_read(puzzle, &args.quiet);
    }
    if reads_input && io::stdin().is_terminal() {
        args.quiet.note("type or paste boards, and end with Ctrl-D");
    }
    let mut check = Check {
        args,
        format,
        puzzle,
        gives_places: has_puzzle || !reads_input || args.files.len() > 1,
        checked: 0,
        invalid: 0,
        sentence: String::new(),
        repeats: Repeats::default(),
        pictures: Vec::new(),
    };
    let is_whole = match streams::write_results(|out| check.files(out)) {
        // A script that reads only the first verdict should still learn of an invalid board.
        Err(Failure::ClosedPipe) if check.invalid > 0 => return Ok(Status::No),
        written => written?,
    };
    let Check { checked, invalid, repeats, .. } = check;
    if checked > 1 && (is_whole.is_ok() || args.files.len() > 1) {
        args.quiet.note(format_args!("{} of {checked} boards are solutions", checked - invalid));
        if checked - invalid > 1 {
            args.quiet.note(repeats);
        }
    }
    is_whole.map(|()| if invalid == 0 { Status::Done } else { Status::No })
}

struct Check<'a> {
    args: &'a CheckArgs,
    format: Option<InputFormat>,
    puzzle: Option<Constraints>,
    /// Whether each verdict comes with its file and line. In a plain pipe, that would be noise.
    gives_places: bool,
    checked: u64,
    invalid: u64,
    /// The latest verdict as a line of text. It may go to both streams, and is worded only once.
    sentence: String,
    repeats: Repeats,
    pictures: Vec<Picture>,
}

impl Check<'_> {
    /// One file that cannot be read keeps no other from its verdicts.
    fn files(&mut self, out: &mut Results) -> io::Result<Result<(), Failure>> {
        let (files, mut unread) = (&self.args.files, 0);
        for file in files {
            match self.file(file, out)? {
                Ok(()) => {}
                Err(Failure::Message(message)) if files.len() > 1 => {
                    streams::error(message);
                    unread += 1;
                }
                failure => return Ok(failure),
            }
            if self.pictures.len() > MAX_SHEET_BOARDS {
                return Ok(Err(Failure::new(format_args!(
                    "a picture holds up to {MAX_SHEET_BOARDS} boards; give fewer, or use text"
                ))));
            }
        }
        if !self.pictures.is_empty() {
            write_pictures(&self.pictures, out)?;
        }
        let failure = format_args!("{unread} of the {} files could not be read", files.len());
        Ok(if unread == 0 { Ok(()) } else { Err(Failure::new(failure)) })
    }

    /// The verdicts on the boards before an unreadable line are still printed.
    fn file(&mut self, file: &Path, out: &mut Results) -> io::Result<Result<(), Failure>> {
        let mut boards = match open(file) {
            Ok(input) => Boards::new(input),
            Err(failure) => return Ok(Err(failure)),
        };
        if let Some(puzzle) = &self.puzzle {
            boards = boards.size(puzzle.n());
        }
        if let Some(format) = self.format {
            boards = boards.format(format);
        }
        let mut remarks = Remarks::on(file);
        while self.pictures.len() <= MAX_SHEET_BOARDS {
            match boards.next() {
                Some(Ok(board)) => self.board(board, (file, boards.line()), out, &mut remarks)?,
                Some(Err(error)) => return Ok(Err(unreadable(file, &error))),
                None => break,
            }
        }
        Ok(Ok(()))
    }

    fn board(
        &mut self,
        board: Board,
        (file, line): (&Path, u64),
        out: &mut Results,
        remarks: &mut Remarks,
    ) -> io::Result<()> {
        let verdict = Verdict::on(&board, self.puzzle.as_ref(), self.args.rules.get());
        let (is_valid, is_quiet) = (verdict.is_valid(), self.args.quiet.quiet);
        self.checked += 1;
        self.invalid += u64::from(!is_valid);
        self.sentence.clear();
        _ = writeln!(self.sentence, "{verdict}");
        match self.args.format {
            Verdicts::Text => out.write_all(self.sentence.as_bytes())?,
            Verdicts::Json => verdict.write_json(self.gives_places.then_some((file, line)), out)?,
            Verdicts::Svg => {
                let picture = Picture::of_board_under(&board, self.args.rules.get());
                self.pictures.push(self.puzzle.iter().fold(picture, Picture::with_constraints));
            }
        }
        if !is_quiet && (self.gives_places || !is_valid) {
            remarks.add(line, &self.sentence);
        }
        if is_valid && !is_quiet {
            self.repeats.add(board);
        }
        Ok(())
    }
}
