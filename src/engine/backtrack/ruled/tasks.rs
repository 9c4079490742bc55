//! The units of `backtrack-1` under rules: the ways to make the first choices, in lexicographic
//! order. Checkpoints and shards rest on them, and docs/plan-backtrack.md defines them.

use std::cmp::Ordering;

use super::tree::{Node, Tree, columns};
use crate::error::Error;
use crate::job::Problem;
use crate::limits::MAX_PREFIX_ROWS;

/// The most tasks that a plan may have. They then take 64 MiB.
const MAX_TASKS: usize = 1 << 23;

pub(super) struct Tasks {
    pub tree: Tree,
    n: usize,
    can_mirror: bool,
    can_shift: bool,
    /// The choices that each task has made.
    pub depth: usize,
    /// Their columns, padded with zeros.
    prefixes: Vec<[u8; MAX_PREFIX_ROWS]>,
}

pub(super) struct Task {
    /// The row and column of each choice.
    pub queens: Vec<(usize, usize)>,
    pub node: Node,
    /// How many prefixes it stands for.
    pub weight: u128,
}

/// Whether moving every queen one column on, round the edge, maps solutions to solutions.
pub(super) fn can_shift(problem: &Problem) -> bool {
    problem.rules().torus && problem.turn().is_none() && !problem.has_closed_squares()
}

impl Tasks {
    pub fn new(problem: &Problem, prefix_rows: usize) -> Result<Tasks, Error> {
        let tree = Tree::new(problem);
        let height = tree.root.map_or(0, |root| tree.height(&root) as usize);
        let mut tasks = Tasks {
            prefixes: tree.root.iter().map(|_| [0; MAX_PREFIX_ROWS]).collect(),
            tree,
            n: problem.n(),
            can_mirror: problem.is_its_mirror_image(),
            can_shift: can_shift(problem),
            depth: 0,
        };
        while tasks.depth < prefix_rows.min(height) {
            let (n, most_rows) = (tasks.n, tasks.depth);
            tasks.deepen().ok_or(Error::TooManyTasks { n, prefix_rows, most_rows })?;
        }
        Ok(tasks)
    }

    /// Makes one more choice in each task. `None` if that makes too many.
    fn deepen(&mut self) -> Option<()> {
        let mut deeper = Vec::new();
        for (index, mut prefix) in self.prefixes.iter().copied().enumerate() {
            let node = self.get(index).node;
            for column in columns(self.tree.next_row(&node).map_or(0, |row| node.open[row])) {
                prefix[self.depth] = column as u8;
                deeper.extend((self.weight(&prefix[..=self.depth]) > 0).then_some(prefix));
            }
            if deeper.len() > MAX_TASKS {
                return None;
            }
        }
        (self.prefixes, self.depth) = (deeper, self.depth + 1);
        Some(())
    }

    pub fn len(&self) -> usize {
        self.prefixes.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.prefixes[..]) + self.tree.bytes()
    }

    pub fn get(&self, task: usize) -> Task {
        let prefix = &self.prefixes[task][..self.depth];
        let mut node = self.tree.root.expect("a tree with no root has no tasks");
        let mut queens = Vec::with_capacity(self.depth);
        for &column in prefix {
            let row = self.tree.next_row(&node).expect("a prefix is no deeper than the tree");
            node = self.tree.place(&node, row, column.into());
            queens.push((row, column.into()));
        }
        Task { queens, node, weight: self.weight(prefix) }
    }

    /// Of a prefix and its mirror image, the smaller counts for both. On a whole torus the first
    /// queen stands in column 0 for all n, and the mirror runs through that column.
    fn weight(&self, prefix: &[u8]) -> u128 {
        let n = self.n as u8;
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
}
