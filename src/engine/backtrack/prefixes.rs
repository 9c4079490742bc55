//! The ways to make the first choices of the search, with one of each group that a symmetry makes
//! alike. A *prefix* is the columns of those choices.
//!
//! Checkpoints and shards rest on everything here. docs/plan-backtrack.md defines it.

use std::cmp::Ordering;
use std::ops::ControlFlow;

use super::tree::{OpenRows, Tree, columns};
use crate::job::Problem;

pub(super) struct Prefixes {
    pub tree: Tree,
    n: u8,
    /// Whether the mirror maps open squares to open squares, and so solutions to solutions.
    can_mirror: bool,
    can_shift: bool,
}

/// Whether moving every queen one column on, round the edge, maps solutions to solutions.
pub(super) fn can_shift(problem: &Problem) -> bool {
    problem.rules().torus && problem.turn().is_none() && !problem.has_closed_squares()
}

impl Prefixes {
    pub fn new(problem: &Problem) -> Prefixes {
        Prefixes {
            tree: Tree::new(problem),
            n: problem.n() as u8,
            can_mirror: problem.is_its_mirror_image(),
            can_shift: can_shift(problem),
        }
    }

    /// How many choices make a solution.
    pub fn height(&self) -> usize {
        self.tree.root.map_or(0, |root| self.tree.height(&root))
    }

    /// How many prefixes this one stands for.
    ///
    /// Of a prefix and its mirror image, the smaller counts for both and the larger for nothing.
    /// On a whole torus the first queen stands in column 0 for all n columns, and the mirror runs
    /// through that column.
    pub fn weight(&self, prefix: &[u8]) -> u128 {
        let n = self.n;
        let shifts = match prefix.first() {
            Some(&first) if self.can_shift => u128::from(first == 0) * u128::from(n),
            _ => 1,
        };
        let image = |&column: &u8| if self.can_shift { (n - column) % n } else { n - 1 - column };
        match prefix.iter().copied().cmp(prefix.iter().map(image)) {
            Ordering::Less if self.can_mirror => 2 * shifts,
            Ordering::Greater if self.can_mirror => 0,
            _ => shifts,
        }
    }

    /// The ways to make `depth` choices, whether alike or not.
    pub fn total_weight(&self, depth: usize) -> u128 {
        let mut total = 0;
        self.for_each(depth, |prefix, _| total += self.weight(prefix));
        total
    }

    /// How many have this depth, or `None` as soon as they are more than `limit`.
    pub fn count_within(&self, depth: usize, limit: usize) -> Option<usize> {
        // Two choices settle a weight, so the squares of a later row need no visit each.
        let visited = if depth > 2 { depth - 1 } else { depth };
        let mut count = 0;
        let outcome = self.try_for_each(visited, |_, left| {
            let last_row = self.tree.next_row(left).filter(|_| visited < depth);
            count += last_row.map_or(1, |row| left.open[row].count_ones() as usize);
            if count > limit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        outcome.is_continue().then_some(count)
    }

    /// The greatest depth, up to `wanted`, down to which no depth has more than `limit` prefixes.
    pub fn deepest_within(&self, wanted: usize, limit: usize) -> usize {
        let wanted = wanted.min(self.height());
        (1..=wanted).take_while(|&depth| self.count_within(depth, limit).is_some()).count()
    }

    /// Visits each prefix of this depth that has a weight, in lexicographic order, with the
    /// squares that it leaves open.
    pub fn for_each(&self, depth: usize, mut visit: impl FnMut(&[u8], &OpenRows)) {
        let _ = self.try_for_each(depth, |prefix, left| {
            visit(prefix, left);
            ControlFlow::Continue(())
        });
    }

    fn try_for_each(
        &self,
        depth: usize,
        mut visit: impl FnMut(&[u8], &OpenRows) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        match &self.tree.root {
            Some(root) => self.extend(&mut Vec::with_capacity(depth), root, depth, &mut visit),
            None => ControlFlow::Continue(()),
        }
    }

    fn extend(
        &self,
        prefix: &mut Vec<u8>,
        left: &OpenRows,
        depth: usize,
        visit: &mut impl FnMut(&[u8], &OpenRows) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if prefix.len() == depth {
            return visit(prefix, left);
        }
        let row = self.tree.next_row(left).expect("a prefix is no deeper than the tree");
        for column in columns(left.open[row]) {
            prefix.push(column as u8);
            if self.weight(prefix) > 0 {
                self.extend(prefix, &self.tree.place(left, row, column), depth, visit)?;
            }
            prefix.pop();
        }
        ControlFlow::Continue(())
    }
}
