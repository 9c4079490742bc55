//! In which order each set of rows is filled, so that many sets share their first rows.
//!
//! A set is a *stem* and one last row. A greedy cover picks few stems for many sets, then covers
//! the stems in the same way, and so on down to the empty set.

use std::collections::{BinaryHeap, HashMap};
use std::ops::Range;

use super::colour::Colour;
use crate::engine::split::audit::sets::{Set, lines};

/// The most last rows that one pass over a stem serves.
pub(super) const LAST_ROWS: usize = 8;

/// A row at the edge has more open squares than one in the middle, and multiplies the nodes by
/// about this much more. So stems keep to the middle where they can.
const EDGE_GROWTH: f64 = 1.8;

/// A set of rows, with the order in which they get their queens.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Path {
    pub rows: Vec<u8>,
    pub set: Set,
}

/// The paths of distinct `sets` of equally many rows of the Y side. Those that share rows come
/// side by side.
pub(super) fn paths(colour: &Colour, sets: &[Set]) -> Vec<Path> {
    let growth = std::array::from_fn(|row| EDGE_GROWTH.powf(colour.outwardness(1, row)));
    let mut last_rows = HashMap::new();
    let mut level = sets.to_vec();
    while level.first().is_some_and(|&set| set != 0) {
        level = cover(&level, &growth, &mut last_rows);
    }
    let path = |&set: &Set| {
        let (mut rows, mut stem) = (Vec::new(), set);
        while stem != 0 {
            rows.insert(0, last_rows[&stem]);
            stem ^= 1 << rows[0];
        }
        Path { rows, set }
    };
    let mut paths = Vec::from_iter(sets.iter().map(path));
    paths.sort_unstable();
    paths
}

/// Gives each set a last row, and returns the stems that this leaves.
fn cover(sets: &[Set], growth: &[f64; 16], last_rows: &mut HashMap<Set, u8>) -> Vec<Set> {
    let mut branches: HashMap<Set, Vec<u8>> = HashMap::new();
    for &set in sets {
        lines(set).for_each(|row| branches.entry(set ^ 1 << row).or_default().push(row as u8));
    }
    // Positive floats are in the order of their bits.
    let merit = |stem: Set, branches: usize| {
        let nodes: f64 = lines(stem).map(|row| growth[row]).product();
        (branches.min(LAST_ROWS) as f64 / nodes).to_bits()
    };
    let mut offers =
        BinaryHeap::from_iter(branches.iter().map(|(&stem, rows)| (merit(stem, rows.len()), stem)));
    let mut stems = Vec::new();
    while let Some((offered, stem)) = offers.pop() {
        let is_left = |row: &&u8| !last_rows.contains_key(&(stem | 1 << **row));
        let mut left = Vec::from_iter(branches[&stem].iter().filter(is_left));
        if merit(stem, left.len()) == offered {
            let taken = left.drain(..left.len().min(LAST_ROWS));
            last_rows.extend(taken.map(|&row| (stem | 1 << row, row)));
            stems.push(stem);
        }
        if !left.is_empty() {
            offers.push((merit(stem, left.len()), stem));
        }
    }
    stems.sort_unstable();
    stems.dedup();
    stems
}

/// Some paths that begin with the same rows.
pub(super) struct Tree {
    /// The last of those rows.
    pub row: u8,
    /// The places of the paths in their list.
    pub paths: Range<usize>,
    /// The rows that any of them has yet to fill.
    pub rows_ahead: Set,
    /// How many each has yet to fill.
    pub height: usize,
    pub branches: Vec<Tree>,
}

impl Tree {
    /// The tree of sorted paths, of which there must be one at least.
    pub fn new(paths: &[Path]) -> Tree {
        Tree::below(paths, 0, 0)
    }

    fn below(paths: &[Path], first: usize, depth: usize) -> Tree {
        let (mut branches, mut next) = (Vec::new(), first);
        let height = paths[0].rows.len() - depth;
        if height > 0 {
            for branch in paths.chunk_by(|a, b| a.rows[depth] == b.rows[depth]) {
                branches.push(Tree::below(branch, next, depth + 1));
                next += branch.len();
            }
        }
        Tree {
            row: depth.checked_sub(1).map_or(0, |last| paths[0].rows[last]),
            paths: first..first + paths.len(),
            rows_ahead: branches
                .iter()
                .fold(0, |rows, tree| rows | tree.rows_ahead | 1 << tree.row),
            height,
            branches,
        }
    }
}
