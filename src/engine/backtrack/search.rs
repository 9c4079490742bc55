//! The order in which the tree below a task is walked, for the scalar and the vector search alike.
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

use super::node::Node;
use crate::stop::{Stop, Stopped};

/// Nodes in a sweep. With 64 the end of the loop is mispredicted too often, and with 256 the busy
/// piles outgrow the first cache.
const BATCH: usize = 128;

/// No pile reaches this: a sweep adds at most a batch, and only to a pile that holds less than one.
pub(super) const PILE_LIMIT: usize = 2 * BATCH;

/// A child is dropped unless each of this many rows below it has a safe square. Looking at a fourth
/// row would cost as much as it saves.
const LOOKAHEAD: usize = 3;

/// What a search found, and how many queens it placed on the way.
#[derive(Default)]
pub(super) struct Found {
    pub solutions: u128,
    pub steps: u64,
}

/// The nodes of one row that still have a square to try.
#[derive(Clone)]
pub(super) struct Pile<Nodes> {
    pub nodes: Nodes,
    pub len: usize,
}

/// A way to store the nodes of a pile, and to sweep them.
pub(super) trait Sweeper: Copy {
    type Nodes: Clone;

    /// Room for a pile, with `first` and its untried squares at the bottom.
    fn nodes(first: Node, untried: u64) -> Self::Nodes;

    /// Sweeps the parents from `start` on. `ahead` has the open squares of the rows below theirs.
    fn sweep<const AHEAD: usize>(
        self,
        parents: &mut Pile<Self::Nodes>,
        start: usize,
        children: &mut Pile<Self::Nodes>,
        ahead: [u32; AHEAD],
    );
}

/// The job of counting the ways to fill the rows below `root`. `open` has their open squares.
pub(super) struct Search<'a> {
    pub root: Node,
    pub open: &'a [u32],
    pub stop: &'a Stop,
}

impl Search<'_> {
    #[inline(always)]
    pub fn walk<S: Sweeper>(self, sweeper: S) -> Result<Found, Stopped> {
        let Search { root, open, stop } = self;
        stop.check()?;
        let untried = match *open {
            [] => return Ok(Found { solutions: 1, steps: 0 }),
            [last] => return Ok(Found { solutions: (root.safe(last, 0) != 0).into(), steps: 0 }),
            [first, ..] => root.safe(first, 0),
        };
        let mut piles = vec![Pile { nodes: S::nodes(root, untried), len: 0 }; open.len()];
        piles[0].len = usize::from(untried != 0);

        let mut found = Found::default();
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
            found.steps += (parents.len - start) as u64;
            match open[row + 1..] {
                [a, b, c, ..] => sweeper.sweep::<LOOKAHEAD>(parents, start, children, [a, b, c]),
                [a, b] => sweeper.sweep(parents, start, children, [a, b]),
                _ => sweeper.sweep(parents, start, children, [open[row + 1]]),
            }
            if deeper.is_empty() {
                found.solutions += std::mem::take(&mut children.len) as u128;
            } else if children.len >= BATCH {
                row += 1;
            }
        }
        Ok(found)
    }
}
