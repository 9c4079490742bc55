//! The tree that is searched: which row is filled next, and what a queen there closes.
//!
//! Under a turn a queen comes with its images, so only the upper half of the rows is filled.

use std::array::from_fn;

use crate::bits::low_bits;
use crate::job::{Problem, Reach, Turn};

/// All rows of a board of 32 lines, or the upper half of one of 64.
pub(super) const ROWS: usize = 32;

/// A node of the tree: the squares that some queens leave open. Two groups of queens leave the
/// intersection of what each leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct OpenRows {
    /// The open squares of each row. Those of a filled row mean nothing.
    pub open: [u64; ROWS],
    /// The rows that are still to fill.
    pub rows: u32,
}

pub(super) struct Tree {
    n: usize,
    turn: Option<Turn>,
    /// `None` if the number of queens alone rules out a solution.
    pub root: Option<OpenRows>,
    /// For each square in reading order, what a queen there leaves of an empty board.
    spared: Vec<OpenRows>,
}

impl Tree {
    pub fn new(problem: &Problem) -> Tree {
        let (n, turn) = (problem.n(), problem.turn());
        let rows = if turn.is_some() { n.div_ceil(2) } else { n };
        let (reach, open) = (Reach::new(problem.rules(), n), problem.wide_open());
        let mut root = OpenRows { open: [0; ROWS], rows: low_bits(rows) };
        let mut spared = Vec::with_capacity(rows * n);
        for (row, column) in (0..rows * n).map(|square| (square / n, square % n)) {
            let mut left = OpenRows { open: [u64::MAX; ROWS], rows: u32::MAX };
            let mut can_stand = true;
            for (r, c) in problem.orbit((row, column)) {
                let attacks_it = reach.attacked(r.abs_diff(row), c) >> column & 1 == 1;
                can_stand &= open[r] >> c & 1 == 1 && ((r, c) == (row, column) || !attacks_it);
                left.rows &= !1u32.checked_shl(r as u32).unwrap_or(0);
                for (other, open) in left.open[..rows].iter_mut().enumerate() {
                    *open &= !reach.attacked(r.abs_diff(other), c);
                }
            }
            root.open[row] |= u64::from(can_stand) << column;
            spared.push(left);
        }

        let mut tree = Tree { n, turn, root: Some(root), spared };
        // Only the centre is its own image. Every other queen is one of two, or of four.
        if turn == Some(Turn::Quarter) && n % 4 > 1 {
            tree.root = None;
        } else if turn.is_some() && n % 2 == 1 {
            tree.root = (root.open[n / 2] != 0).then(|| tree.place(&root, n / 2, n / 2));
        }
        tree
    }

    /// The top row that is left or, under a turn, that nearest the centre, where queens close most.
    pub fn next_row(&self, node: &OpenRows) -> Option<usize> {
        let lowest = node.rows.checked_ilog2()?;
        Some(if self.turn.is_some() { lowest } else { node.rows.trailing_zeros() } as usize)
    }

    /// How many choices lead from `node` to a solution. A quarter turn fills two rows with each.
    pub fn height(&self, node: &OpenRows) -> usize {
        node.rows.count_ones() as usize >> u32::from(self.turn == Some(Turn::Quarter))
    }

    /// For each column, what a queen leaves that stands there in this row.
    #[inline]
    pub fn spared(&self, row: usize) -> &[OpenRows] {
        &self.spared[row * self.n..][..self.n]
    }

    pub fn place(&self, node: &OpenRows, row: usize, column: usize) -> OpenRows {
        let spared = &self.spared(row)[column];
        OpenRows {
            open: from_fn(|at| node.open[at] & spared.open[at]),
            rows: node.rows & spared.rows,
        }
    }

    /// The mirror image of a node, from left to right. Every rule is its own mirror image, so the
    /// two have trees of the same shape.
    pub fn mirrored(&self, node: &OpenRows) -> OpenRows {
        let mirrored = |row: u64| row.reverse_bits().unbounded_shr(u64::BITS - self.n as u32);
        OpenRows { open: node.open.map(mirrored), rows: node.rows }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.spared[..])
    }
}

/// The columns of a mask, from the left.
#[inline]
pub(super) fn columns(mut squares: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let column = (squares != 0).then(|| squares.trailing_zeros() as usize);
        squares &= squares.wrapping_sub(1);
        column
    })
}
