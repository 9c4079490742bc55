//! How much memory the split engine needs, worked out before any list exists.

use super::cells::STRIP;
use super::kernel::Scratch;
use super::patterns::{Block, SLOTS};
use super::placement::Placement;
use super::schedule;
use super::shape::Shape;
use super::tuning::Density;
use crate::bits::members;
use crate::engine::split::plan::sets::{halves, interleave};
use crate::engine::split::plan::split_1::Units;
use crate::engine::split::plan::spread;

/// Real lists are up to this much longer than [`Shape::expected_placements`]. A test checks it.
pub(super) const MARGIN: f64 = 1.25;

/// Idle lists beyond this gain little: on boards so large, a list costs less than one of its joins.
const MOST_IDLE: u64 = 384 << 20;

/// For building a list: the placements as they are found, and sorted.
pub(super) fn for_list(shape: &Shape, width: usize) -> u64 {
    (MARGIN * shape.expected_placements(width)) as u64 * 2 * size_of::<Placement>() as u64
}

/// For slicing a list: the blocks with their padding, and the placements sorted into groups.
pub(super) fn for_patterns(placements: usize, density: Density) -> u64 {
    let padding = if density == Density::Dense { 3 } else { 2 };
    let blocks = (padding * placements).div_ceil(SLOTS);
    (blocks * size_of::<Block>() + 2 * placements * size_of::<Placement>()) as u64
}

/// For building and slicing the lists of one join, given their lengths.
pub(super) fn for_join(queries: usize, patterns: usize) -> u64 {
    (2 * (queries + patterns) * size_of::<Placement>()) as u64
        + for_patterns(patterns, Density::Dense)
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Needs {
    /// The cells and buffers of one thread.
    pub thread: u64,
    /// The lists of one join, while they are built.
    pub join: u64,
    /// Every list of the level.
    pub all_lists: u64,
}

impl Needs {
    /// The most that any level needs. `open` is as in the plan.
    pub fn of_plan(open: &[Vec<u16>; 2], units: &Units) -> Needs {
        let widths = halves(open[0].len());
        let mut most = Needs::default();
        for (number, level) in units.levels().iter().enumerate() {
            let lists = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(colour, side)| {
                let queens = level.sizes.queens(colour)[side];
                longest_list(&open[side], (colour + side) % 2, queens, widths[side])
            });
            let placements = lists.into_iter().max().unwrap_or(0);
            let list = (placements * size_of::<Placement>()) as u64;
            let [xs, ys] = [0, 1].map(|side| level.columns[side].len());
            let xs = xs.min(2 * schedule::usual_xs(units, number, ys));
            let cells = ((xs + 2 * STRIP) * ys * size_of::<u16>()) as u64;
            most.thread = most.thread.max(2 * cells + Scratch::bytes(placements as u64));
            most.join = most.join.max(for_join(placements, placements));
            most.all_lists = most.all_lists.max(ys as u64 * 2 * list);
        }
        most
    }

    pub fn for_threads(self, threads: usize) -> u64 {
        self.thread * threads as u64
    }

    /// How much the cache may hold before it drops idle lists: those of a few neighbouring units.
    pub fn worth_keeping(self) -> u64 {
        self.all_lists.min(MOST_IDLE + self.join * 3 / 2)
    }

    /// About what the lists take if no thread ever waits for room. Most of `join` is needed only
    /// while lists are built, and neighbouring threads share most of the rest.
    pub fn ample_for_lists(self, threads: usize) -> u64 {
        let in_use = (self.join / 24 * threads as u64).min(self.all_lists);
        in_use.max(self.worth_keeping()).max(self.join)
    }
}

/// A bound on the placements of `queens` rows of one parity. Rows that lie far apart have the most,
/// so it takes the outermost ones, and gives them the squares of the most open ones.
fn longest_list(open: &[u16], parity: usize, queens: usize, width: usize) -> usize {
    let mut rows: Vec<u16> = open.iter().copied().skip(parity).step_by(2).collect();
    rows.sort_unstable_by_key(|row| std::cmp::Reverse(row.count_ones()));
    let usable = rows.iter().filter(|&&row| row != 0).count();
    if usable < queens {
        return 0;
    }
    let outermost = interleave(spread::outermost(rows.len(), queens), 0);
    let mut open = vec![0; open.len()];
    members(outermost).zip(rows).for_each(|(row, squares)| open[row] = squares);
    (MARGIN * Shape::of(outermost, &open).0.expected_placements(width)) as usize
}
