//! Pictures of boards: what each one shows, and how several are laid out on a sheet.

mod attacks;
mod draw;
mod heat_map;

use std::io::{self, Write};

use attacks::Attacks;
use draw::Frame;
pub(crate) use heat_map::write_heat_map;

use super::{Board, Constraints, Solution, Square};
use crate::job::Rules;

/// Larger boards are drawn as a scatter of dots.
const MAX_CHESSBOARD_SIZE: usize = 128;

/// More dots than this would only make the file larger, and the picture an even grey.
const MAX_DOTS: usize = 100_000;

/// A board as it will be drawn in SVG: a chessboard up to n = 128, and above that a scatter of
/// dots. The queens are paths, so they need no font.
///
/// ```
/// use nq_par::board::{Board, Picture};
///
/// let mut svg = Vec::new();
/// Picture::of_board(&Board::from_columns([0, 1, 2, 3])?).write_svg(&mut svg)?;
/// assert!(svg.starts_with(b"<svg"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Picture {
    n: usize,
    /// Perhaps a sample of `all_queens`.
    queens: Vec<Square>,
    all_queens: usize,
    given: Vec<Square>,
    blocked: Vec<Square>,
    attacks: Attacks,
}

impl Picture {
    /// A solution, with the given queens in blue and the blocked squares crossed out.
    pub fn of_solution(solution: &Solution, constraints: &Constraints) -> Picture {
        Picture {
            n: solution.n(),
            queens: sample(solution.queens()),
            all_queens: solution.n(),
            given: sample(constraints.queens().iter().copied()),
            blocked: sample(constraints.blocked().iter().copied()),
            attacks: Attacks::default(),
        }
    }

    /// Any board, with its attacks and its empty rows in red.
    pub fn of_board(board: &Board) -> Picture {
        Picture::of_board_under(board, Rules::default())
    }

    /// The same, for queens that attack by these rules.
    pub fn of_board_under(board: &Board, rules: Rules) -> Picture {
        Picture {
            n: board.n(),
            queens: sample(board.queens().iter().copied()),
            all_queens: board.queens().len(),
            given: Vec::new(),
            blocked: Vec::new(),
            attacks: Attacks::on(board, rules),
        }
    }

    /// Shows a puzzle of the same size too: its blocked squares, and in blue the given queens that
    /// the board has kept. A puzzle of another size is left out.
    #[must_use]
    pub fn with_constraints(mut self, constraints: &Constraints) -> Picture {
        if constraints.n() == self.n {
            let is_given = |queen: &Square| constraints.queens().binary_search(queen).is_ok();
            self.given = self.queens.iter().copied().filter(is_given).collect();
            self.blocked = sample(constraints.blocked().iter().copied());
        }
        self
    }

    /// Writes this picture alone, with coordinates.
    ///
    /// # Errors
    /// Those of `out`.
    pub fn write_svg(&self, out: &mut impl Write) -> io::Result<()> {
        let (n, has_dots) = (self.n, self.is_scatter());
        let side = n.saturating_mul(56).clamp(224, 1000);
        let (left, top) = (if has_dots { 96 } else { 40 }, 20);
        let right = if has_dots { 48 } else { 20 };
        let note = (self.queens.len() < self.all_queens)
            .then(|| format!("{} of the {} queens are drawn", self.queens.len(), self.all_queens));
        let bottom = if note.is_some() { 64 } else { 40 };

        let title = format!("Queens on a {n} x {n} board");
        draw::open_document(out, left + side + right, top + side + bottom, &title)?;
        let frame = Frame::new(self, left, top, side);
        frame.draw(out)?;
        frame.coordinates(out)?;
        if let Some(note) = note {
            frame.caption(out, &note, 50)?;
        }
        draw::close_document(out)
    }

    /// Writes a contact sheet: small pictures, numbered from 1 in reading order.
    ///
    /// # Errors
    /// Those of `out`.
    pub fn write_svg_sheet(pictures: &[Picture], out: &mut impl Write) -> io::Result<()> {
        const MARGIN: usize = 20;
        const CAPTION: usize = 16;
        let largest = pictures.iter().map(|picture| picture.n).max().unwrap_or(0);
        let side = largest.saturating_mul(20).clamp(120, 480);
        let across = pictures.len().saturating_sub(1).isqrt() + 1;
        let down = pictures.len().div_ceil(across);
        let (pitch_x, pitch_y) = (side + MARGIN, side + MARGIN + CAPTION);

        let title = format!("{} boards", pictures.len());
        draw::open_document(out, MARGIN + across * pitch_x, MARGIN + down * pitch_y, &title)?;
        for (index, picture) in pictures.iter().enumerate() {
            let (left, top) = (index % across * pitch_x, index / across * pitch_y);
            let frame = Frame::new(picture, MARGIN + left, MARGIN + top, side);
            frame.draw(out)?;
            frame.caption(out, &(index + 1).to_string(), CAPTION)?;
        }
        draw::close_document(out)
    }

    fn is_scatter(&self) -> bool {
        self.n > MAX_CHESSBOARD_SIZE
    }
}

/// At most [`MAX_DOTS`] squares, evenly spaced.
fn sample(squares: impl ExactSizeIterator<Item = Square>) -> Vec<Square> {
    let step = squares.len().div_ceil(MAX_DOTS).max(1);
    squares.step_by(step).collect()
}
