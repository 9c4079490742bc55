//! The squares of one colour, and which of them attack each other.
//!
//! Side 0 is the sub-board on even columns, the X side, and side 1 is the Y side. Within a side,
//! rows and columns are numbered from 0 again.

use std::array::from_fn;

use crate::engine::split::audit::sets::Set;
use crate::job::Problem;
use crate::simd::fields::Sixteen;

/// Whether a queen attacks the square that lies so many rows and columns away. This is all that
/// the search knows of how a queen moves.
fn attacks(problem: &Problem, rows: usize, columns: usize) -> bool {
    problem.rules().attacks(problem.n(), rows, columns)
}

pub(super) struct Colour {
    n: usize,
    /// 0 for the even squares.
    parity: usize,
    /// Each side's open squares, row by row.
    open: [Sixteen; 2],
    /// For each side, row and column: the squares of each side that a queen there spares.
    spared: Vec<[[Sixteen; 2]; 16]>,
}

impl Colour {
    pub fn new(problem: &Problem, parity: usize) -> Colour {
        let n = problem.n();
        let square = |side: usize, row: usize, column: usize| {
            (2 * row + (side + parity) % 2, 2 * column + side)
        };
        let squares = |is_wanted: &dyn Fn(usize, usize) -> bool| {
            let field = |side, row| {
                let columns = (0..16).filter(|&column| {
                    let (row, column) = square(side, row, column);
                    row < n && column < n && is_wanted(row, column)
                });
                columns.map(|column| 1 << column).sum()
            };
            from_fn(|side| Sixteen(from_fn(|row| field(side, row))))
        };
        let spared_by = |(row, column): (usize, usize)| {
            squares(&|r, c| !attacks(problem, r.abs_diff(row), c.abs_diff(column)))
        };
        let spared =
            (0..32).map(|at| from_fn(|column| spared_by(square(at / 16, at % 16, column))));
        let open = squares(&|row, column| problem.open()[row] >> column & 1 == 1);
        Colour { n, parity, open, spared: spared.collect() }
    }

    /// The open squares of the empty board, with the X side held to the columns `x`.
    pub fn open(&self, x: Set) -> [Sixteen; 2] {
        [Sixteen(self.open[0].0.map(|row| row & x)), self.open[1]]
    }

    /// For each column, what a queen spares that stands there in this row.
    pub fn spared(&self, side: usize, row: u8) -> &[[Sixteen; 2]; 16] {
        &self.spared[16 * side + usize::from(row)]
    }

    /// How far a row lies from the middle of the board: 0 there, and nearly 1 at the edge.
    pub fn outwardness(&self, side: usize, row: usize) -> f64 {
        let row = 2 * row + (side + self.parity) % 2;
        (2 * row + 1).abs_diff(self.n) as f64 / self.n as f64
    }
}
