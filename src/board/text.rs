//! Solutions as text. [`Boards`](super::Boards) reads each of these formats back.

use std::io::{self, Write};

use super::{Error, MAX_GRID_SIZE, MAX_SIZE, Solution, within_limit};

/// A way to write a solution. All of them count columns from 1, and begin with the top row.
///
/// ```
/// use nq_par::board::{Constraints, Format, Solve};
///
/// let solution = Solve::new(&Constraints::new(4)?).run()?.expect("there are two");
/// let mut text = Vec::new();
/// Format::Algebraic.write(&solution, &mut text)?;
/// assert_eq!(text, b"b4 d3 a2 c1\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// `2 4 1 3`
    Columns,
    /// The same numbers, one a line.
    Lines,
    /// A line for each row, such as `.Q..`
    Grid,
    /// `b4 d3 a2 c1`
    Algebraic,
    /// `{"n":4,"columns":[2,4,1,3]}`
    Json,
}

impl Format {
    /// Says, before any search, whether a board of this size can be written and read back.
    ///
    /// # Errors
    /// For a grid above n = 10,000, and for any board above [`MAX_SIZE`].
    pub fn admits(self, n: usize) -> Result<(), Error> {
        match self {
            Format::Grid => within_limit("a grid", n, MAX_GRID_SIZE),
            _ => within_limit("a board", n, MAX_SIZE),
        }
    }

    /// What to write between two solutions: an empty line, where one takes several lines.
    pub fn separator(self) -> &'static str {
        if matches!(self, Format::Lines | Format::Grid) { "\n" } else { "" }
    }

    /// Writes a solution and ends the line. It writes in small pieces, so buffer `out`.
    ///
    /// # Errors
    /// Those of `out`.
    pub fn write(self, solution: &Solution, out: &mut impl Write) -> io::Result<()> {
        let n = solution.n();
        match self {
            Format::Columns => write_columns(solution, b' ', out)?,
            Format::Lines => write_columns(solution, b'\n', out)?,
            Format::Grid => return write_grid(solution, out),
            Format::Algebraic => {
                for queen in solution.queens() {
                    write!(out, "{}{}", if queen.row() == 0 { "" } else { " " }, queen.name(n))?;
                }
            }
            Format::Json => {
                write!(out, r#"{{"n":{n},"columns":["#)?;
                write_columns(solution, b',', out)?;
                out.write_all(b"]}")?;
            }
        }
        out.write_all(b"\n")
    }
}

fn write_columns(solution: &Solution, separator: u8, out: &mut impl Write) -> io::Result<()> {
    let mut digits = itoa::Buffer::new();
    for queen in solution.queens() {
        if queen.row() > 0 {
            out.write_all(&[separator])?;
        }
        out.write_all(digits.format(queen.column() + 1).as_bytes())?;
    }
    Ok(())
}

fn write_grid(solution: &Solution, out: &mut impl Write) -> io::Result<()> {
    let mut row = vec![b'.'; solution.n()];
    row.push(b'\n');
    for column in solution.columns() {
        row[column] = b'Q';
        out.write_all(&row)?;
        row[column] = b'.';
    }
    Ok(())
}
