//! The tree of placements, row by row from the top, and how it is cut into small subtrees.

use std::collections::VecDeque;
use std::sync::Arc;

use super::canonical::is_canonical;
use crate::board::solve::is_completable;
use crate::board::{MAX_BITMASK_SIZE, ones};
use crate::job::{Reach, Rules};
use crate::stop::{Stop, Stopped};

/// A subtree fills at most this many rows, which bounds its time and its solutions whatever n is.
const SUBTREE_ROWS: usize = 13;

/// With this many rows left, proving a placement hopeless is cheaper than searching below it.
const PRUNED_ROWS: usize = 17;

/// Queens in the top rows.
#[derive(Clone, Debug)]
pub(super) struct TopRows {
    columns: [u8; MAX_BITMASK_SIZE],
    rows: usize,
    attacks: Attacks,
}

/// The squares of the next row that the queens above attack, by direction.
#[derive(Clone, Copy, Debug, Default)]
struct Attacks {
    down: u64,
    down_right: u64,
    down_left: u64,
}

impl Attacks {
    #[inline]
    fn any(self) -> u64 {
        self.down | self.down_right | self.down_left
    }

    /// The attacks one row further down, with queens in these columns of this row.
    #[inline]
    fn below(self, queens: u64) -> Attacks {
        Attacks {
            down: self.down | queens,
            down_right: (self.down_right | queens) << 1,
            down_left: (self.down_left | queens) >> 1,
        }
    }
}

/// The solutions of one subtree, end to end.
#[derive(Debug, Default)]
pub(super) struct Found {
    pub count: usize,
    pub columns: VecDeque<u8>,
}

#[derive(Debug)]
pub(super) struct Tree {
    open: Vec<u64>,
    only_canonical: bool,
    /// `None` under the rules of chess, where the three masks of [`Attacks`] say it all.
    reach: Option<Reach>,
}

impl Tree {
    pub fn new(open: Vec<u64>, only_canonical: bool, rules: Rules) -> Tree {
        let reach = (!rules.is_ordinary()).then(|| Reach::new(rules, open.len()));
        Tree { open, only_canonical, reach }
    }

    /// The squares of the row below the queens in `columns` that they attack.
    #[inline]
    fn attacked(&self, columns: &[u8], attacks: Attacks) -> u64 {
        let Some(reach) = &self.reach else { return attacks.any() };
        let queens = columns.iter().rev().zip(1..);
        queens.fold(0, |all, (&column, rows)| all | reach.attacked(rows, column.into()))
    }

    pub fn n(&self) -> usize {
        self.open.len()
    }

    pub fn search(&self, mut root: TopRows) -> Found {
        let mut found = Found::default();
        self.descend(&mut root.columns[..self.n()], root.rows, root.attacks, &mut found);
        found
    }

    fn descend(&self, columns: &mut [u8], row: usize, attacks: Attacks, found: &mut Found) {
        let Some(open) = self.open.get(row) else {
            if !self.only_canonical || is_canonical(columns) {
                found.count += 1;
                found.columns.extend(&*columns);
            }
            return;
        };
        // Most queens leave the next row no square, and that is cheaper to see here than in a call.
        let next_open = self.open.get(row + 1).copied();
        for column in ones(open & !self.attacked(&columns[..row], attacks)) {
            let below = attacks.below(1 << column);
            if next_open.is_none_or(|open| open & !below.any() != 0) {
                columns[row] = column as u8;
                self.descend(columns, row + 1, below, found);
            }
        }
    }

    fn children(&self, node: &TopRows) -> Vec<TopRows> {
        let child = |column: usize| {
            let mut columns = node.columns;
            columns[node.rows] = column as u8;
            TopRows { columns, rows: node.rows + 1, attacks: node.attacks.below(1 << column) }
        };
        let attacked = self.attacked(&node.columns[..node.rows], node.attacks);
        ones(self.open[node.rows] & !attacked).map(child).collect()
    }

    fn is_completable(&self, node: &TopRows, stop: &Stop) -> Result<bool, Stopped> {
        let mut open = self.open.clone();
        for (open, column) in open.iter_mut().zip(&node.columns[..node.rows]) {
            *open = 1 << column;
        }
        is_completable(&open, stop)
    }
}

/// The roots of the subtrees, in lexicographic order.
#[derive(Debug)]
pub(super) struct Subtrees {
    tree: Arc<Tree>,
    /// The nodes still to visit, the next one last.
    stack: Vec<TopRows>,
}

impl Subtrees {
    pub fn new(tree: Arc<Tree>) -> Subtrees {
        let top = TopRows { columns: [0; MAX_BITMASK_SIZE], rows: 0, attacks: Attacks::default() };
        Subtrees { tree, stack: vec![top] }
    }

    /// The next root, or `None` after the last one or once `stop` is requested.
    pub fn next(&mut self, stop: &Stop) -> Option<TopRows> {
        let n = self.tree.n();
        // Small boards are cut below their third row, so that they too keep many threads busy.
        let root_rows = n.saturating_sub(SUBTREE_ROWS).max(3).min(n);
        loop {
            stop.check().ok()?;
            let node = self.stack.pop()?;
            if node.rows == root_rows {
                return Some(node);
            }
            if n - node.rows < PRUNED_ROWS || self.tree.is_completable(&node, stop).ok()? {
                self.stack.extend(self.tree.children(&node).into_iter().rev());
            }
        }
    }
}
