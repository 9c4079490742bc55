//! The search for symmetric solutions. Each step places a queen and its images, so the tree is a
//! half or a quarter as deep as a full one.

use super::tree::{OpenRows, ROWS, Tree, columns};
use crate::stop::{Stop, Stopped};

/// A lower tree ends too soon to be worth stopping.
const STOPPABLE_HEIGHT: usize = 6;

/// Rows are copied so many at a time, which keeps the length of that loop predictable.
const CHUNK: usize = 4;

/// The solutions below `root`, and the steps that the search took.
pub(super) fn search(tree: &Tree, root: &OpenRows, stop: &Stop) -> Result<(u128, u64), Stopped> {
    let mut search = OrbitSearch { tree, stop, steps: 0 };
    let solutions = match tree.height(root) {
        0 => 1,
        1 => root.open[root.rows.ilog2() as usize].count_ones().into(),
        height => search.below(&root.open, root.rows, &mut vec![[0; ROWS]; height - 2])?,
    };
    Ok((solutions.into(), search.steps))
}

struct OrbitSearch<'a> {
    tree: &'a Tree,
    stop: &'a Stop,
    steps: u64,
}

impl OrbitSearch<'_> {
    /// `deeper` has room for a node of each choice below this one, but the last. A step finds at
    /// most four solutions, so their number would take centuries to overflow.
    fn below(
        &mut self,
        open: &[u64; ROWS],
        rows: u32,
        deeper: &mut [[u64; ROWS]],
    ) -> Result<u64, Stopped> {
        if deeper.len() >= STOPPABLE_HEIGHT {
            self.stop.check()?;
        }
        let row = rows.ilog2() as usize;
        let (spared, mut solutions) = (self.tree.spared(row), 0);
        for column in columns(open[row]) {
            self.steps += 1;
            let spared = &spared[column];
            let rows = rows & spared.rows;
            let next = rows.ilog2() as usize;
            let choices = open[next] & spared.open[next];
            if choices == 0 {
                continue;
            }
            let [child, deeper @ ..] = deeper else {
                solutions += u64::from(choices.count_ones());
                continue;
            };
            for first in (0..next / CHUNK + 1).map(|chunk| chunk * CHUNK) {
                (first..first + CHUNK).for_each(|at| child[at] = open[at] & spared.open[at]);
            }
            solutions += self.below(child, rows, deeper)?;
        }
        Ok(solutions)
    }
}
