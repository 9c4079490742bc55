//! The way up in which the search sees the board. A rerun sees it upside down.
//!
//! An odd board is turned by 180 degrees, which reverses each of the sets A, B, X and Y. On an even
//! board that would exchange X and Y, but the search needs few sets X. So there only the rows are
//! reversed, which makes each square the other colour. Either way, doing it twice undoes it.

use crate::bits::low_bits;
use crate::engine::split::audit::Set;
use crate::engine::split::plan::sets::{halves, reverse};
use crate::job::Problem;

#[derive(Clone, Copy)]
pub(super) struct View {
    n: usize,
    is_upside_down: bool,
}

impl View {
    pub fn upright(n: usize) -> View {
        View { n, is_upside_down: false }
    }

    pub fn upside_down(n: usize) -> View {
        View { n, is_upside_down: true }
    }

    /// Whether the even rows of the one view are the odd rows of the other.
    pub fn exchanges_rows(self) -> bool {
        self.is_upside_down && self.n.is_multiple_of(2)
    }

    pub fn board(self, problem: &Problem) -> Problem {
        if !self.is_upside_down {
            return problem.clone();
        }
        let seen = |&row: &u32| if self.n % 2 == 1 { reverse(row, self.n) } else { row };
        Problem::with_open(problem.open().iter().rev().map(seen).collect())
            .under(problem.rules(), None)
    }

    /// What becomes of the even colour's set of rows of this parity.
    pub fn rows(self, parity: usize, set: u32) -> Set {
        let width = halves(self.n)[parity];
        match (self.is_upside_down, self.n % 2) {
            (false, _) => set as Set,
            (true, 1) => reverse(set, width) as Set,
            (true, _) => reverse(set ^ low_bits(width), width) as Set,
        }
    }

    /// What becomes of its set of columns of this parity.
    pub fn columns(self, parity: usize, set: u32) -> Set {
        let width = halves(self.n)[parity];
        match (self.is_upside_down, self.n % 2) {
            (false, _) => set as Set,
            (true, 1) => reverse(set, width) as Set,
            (true, _) => (set ^ low_bits(width)) as Set,
        }
    }

    /// The upright A and B of a row set that has these in this view.
    pub fn upright_rows(self, [a, b]: [Set; 2]) -> [u32; 2] {
        let [a, b] = if self.exchanges_rows() { [b, a] } else { [a, b] };
        [self.rows(0, a.into()).into(), self.rows(1, b.into()).into()]
    }
}
