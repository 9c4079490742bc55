//! Picks the search that suits a problem, and gives the three searches one face.

use super::rows::{self, RowSearch};
use super::tree::{OpenRows, ROWS, Tree};
use super::{lines, orbits};
use crate::job::{By, Problem};
use crate::simd::{AnyBackend, Simd};
use crate::stop::{Stop, Stopped};

/// The kinds of search, by the files that hold them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Lines,
    Rows,
    /// The search of `Rows`, set to visit the hopeless nodes too, which a table by depth counts.
    AllRows,
    Orbits,
}

impl Kind {
    pub fn of(problem: &Problem) -> Kind {
        if problem.turn().is_some() {
            Kind::Orbits
        } else if problem.by() == Some(By::Depth) {
            Kind::AllRows
        } else if problem.has_rules() {
            Kind::Rows
        } else {
            Kind::Lines
        }
    }
}

/// The memory of one thread's search.
pub(super) fn bytes(problem: &Problem) -> usize {
    match Kind::of(problem) {
        Kind::Lines => problem.n() * lines::BYTES_PER_ROW,
        Kind::Rows | Kind::AllRows | Kind::Orbits => rows::bytes(problem.n()),
    }
}

/// What some searches have found.
#[derive(Clone)]
pub(super) struct Found {
    /// The nodes that have so many choices left, and so first the solutions. Only a table by depth
    /// has all the others.
    pub by_height: [u128; ROWS + 1],
    /// The queens that were placed on the way.
    pub steps: u64,
}

impl Found {
    pub const NOTHING: Found = Found { by_height: [0; ROWS + 1], steps: 0 };
}

pub(super) struct Kernel<'a> {
    pub tree: &'a Tree,
    kind: Kind,
    n: usize,
    backend: AnyBackend,
    row_search: Option<RowSearch>,
}

impl<'a> Kernel<'a> {
    pub fn new(problem: &Problem, tree: &'a Tree, simd: Simd) -> Self {
        let (kind, backend) = (Kind::of(problem), AnyBackend::new(simd));
        let row_search = match kind {
            Kind::Rows => Some(RowSearch::new(problem, backend)),
            Kind::AllRows => Some(RowSearch::of_all_nodes(problem, backend)),
            Kind::Lines | Kind::Orbits => None,
        };
        Kernel { tree, kind, n: problem.n(), backend, row_search }
    }

    /// The instructions that it really uses. NEON has one lane, which is a plain word.
    pub fn simd(&self) -> Simd {
        match (self.kind, self.backend.simd()) {
            (Kind::Orbits, _) | (_, Simd::Neon) => Simd::Portable,
            (_, simd) => simd,
        }
    }

    /// Adds what lies below `root` to `found`, and `root` itself only if it is a solution.
    pub fn search(&self, root: &OpenRows, found: &mut Found, stop: &Stop) -> Result<(), Stopped> {
        let height = self.tree.height(root);
        if let Some(search) = self.row_search.as_ref().filter(|_| height > 0) {
            let placed = search.placed(root, stop)?;
            for (nodes, &queens) in found.by_height.iter_mut().zip(placed.iter().rev()) {
                *nodes += u128::from(queens);
                found.steps += queens;
            }
            return Ok(());
        }
        let (solutions, steps) = if self.kind == Kind::Orbits {
            orbits::search(self.tree, root, stop)?
        } else {
            let open = root.open.map(|row| row as u32);
            lines::search(self.backend, &open[self.n - height..self.n], stop)?
        };
        found.by_height[0] += solutions;
        found.steps += steps;
        Ok(())
    }
}
