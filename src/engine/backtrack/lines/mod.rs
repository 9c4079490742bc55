//! The search under the rules of chess, whose nodes are three masks of attacked lines. This file
//! has the order of its walk, for plain words and vectors alike.
//!
//! A search that follows one path spends its time on mispredicted branches: most nodes have one
//! child or none, and nothing tells which. So each row keeps a pile of nodes, and a *sweep* takes
//! one step in a whole batch of them, with no branch that depends on the board:
//!
//! ```text
//! sweep(row):
//!     for each of the top BATCH nodes of pile[row]:
//!         queen = its lowest untried square
//!         keep it in pile[row] if it has other untried squares
//!         child = the node with that queen placed
//!         push child on pile[row + 1] if each of the next LOOKAHEAD rows has a safe square
//! ```
//!
//! The walk stays depth first, a batch at a time, so the piles stay small and in the first cache:
//!
//! ```text
//! until every pile is empty:
//!     sweep the deepest pile that holds a whole batch, or else the highest that is not empty
//!     each node that reaches the last row is a solution: one column is left, and it is safe
//! ```

mod attacks;
mod scalar;
mod vector;

use attacks::Attacks;
use scalar::Scalar;
use vector::Vectors;

use crate::simd::{AnyBackend, Backend, OnBackend};
use crate::stop::{Stop, Stopped};

/// Nodes in a sweep. With 64 the end of the loop is mispredicted too often, and with 256 the busy
/// piles outgrow the first cache.
const BATCH: usize = 128;

/// No pile reaches this: a sweep adds at most a batch, and only to a pile that holds less than one.
const PILE_LIMIT: usize = 2 * BATCH;

/// A child is dropped unless each of this many rows below it has a safe square. Looking at a fourth
/// row would cost as much as it saves.
pub(super) const LOOKAHEAD: usize = 3;

/// A search holds one pile for each row. Those of plain words are the largest.
pub(super) const BYTES_PER_ROW: usize = size_of::<Pile<<Scalar as Sweeper>::Nodes>>();

/// The ways to fill rows that have these open squares, and the queens that the search placed. As
/// many columns are open as there are rows, or fewer.
pub(super) fn search(
    backend: AnyBackend,
    open: &[u32],
    stop: &Stop,
) -> Result<(u128, u64), Stopped> {
    backend.run(LineSearch { open, stop })
}

/// The nodes of one row that still have a square to try.
#[derive(Clone)]
struct Pile<Nodes> {
    nodes: Nodes,
    len: usize,
}

/// A way to store the nodes of a pile, and to sweep them.
trait Sweeper: Copy {
    type Nodes: Clone;

    /// Room for a pile, with `first` and its untried squares at the bottom.
    fn nodes(first: Attacks, untried: u64) -> Self::Nodes;

    /// Sweeps the parents from `start` on. `ahead` has the open squares of the rows below theirs.
    fn sweep<const AHEAD: usize>(
        self,
        parents: &mut Pile<Self::Nodes>,
        start: usize,
        children: &mut Pile<Self::Nodes>,
        ahead: [u32; AHEAD],
    );
}

struct LineSearch<'a> {
    open: &'a [u32],
    stop: &'a Stop,
}

impl OnBackend for LineSearch<'_> {
    type Output = Result<(u128, u64), Stopped>;

    fn run<B: Backend>(self, backend: B) -> Self::Output {
        if B::WIDTH == 1 {
            return self.walk(Scalar);
        }
        backend.enable(
            #[inline(always)]
            move || self.walk(Vectors(backend)),
        )
    }
}

impl LineSearch<'_> {
    #[inline(always)]
    fn walk<S: Sweeper>(self, sweeper: S) -> Result<(u128, u64), Stopped> {
        let LineSearch { open, stop } = self;
        stop.check()?;
        let untried = match *open {
            [] => return Ok((1, 0)),
            [last] => return Ok(((last != 0).into(), 0)),
            [first, ..] => u64::from(first),
        };
        let mut piles = vec![Pile { nodes: S::nodes(Attacks::NONE, untried), len: 0 }; open.len()];
        piles[0].len = usize::from(untried != 0);

        let (mut solutions, mut steps) = (0, 0);
        // The piles above `highest` are empty, and those below `row` hold less than a batch.
        let (mut highest, mut row) = (0, 0);
        while let [parents, children, deeper @ ..] = &mut piles[row..] {
            if row > highest && parents.len < BATCH {
                row -= 1;
                continue;
            }
            if parents.len == 0 {
                highest += 1;
                row += 1;
                continue;
            }
            stop.check()?;
            let start = parents.len.saturating_sub(BATCH);
            steps += (parents.len - start) as u64;
            match open[row + 1..] {
                [a, b, c, ..] => sweeper.sweep::<LOOKAHEAD>(parents, start, children, [a, b, c]),
                [a, b] => sweeper.sweep(parents, start, children, [a, b]),
                _ => sweeper.sweep(parents, start, children, [open[row + 1]]),
            }
            if deeper.is_empty() {
                solutions += std::mem::take(&mut children.len) as u128;
            } else if children.len >= BATCH {
                row += 1;
            }
        }
        Ok((solutions, steps))
    }
}
