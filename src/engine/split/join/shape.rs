//! The rows of a sub-board, without their position on the board.
//!
//! Placements stay valid when all their rows are shifted, or turned upside down. So a list is known
//! by the [`Shape`] of its rows, and serves every row set of that shape.

use rand::Rng;
use rand::seq::IteratorRandom;

use super::placement::MAX_QUEENS;
use crate::bits::members;

/// A row of a sub-board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Row {
    /// Sub-board rows from the first row of the shape.
    pub offset: u8,
    /// The sub-board columns where its queen may stand.
    pub open: u16,
}

/// Rows in the order of a placement's queens: central ones first, since they attack the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Shape {
    rows: [Row; MAX_QUEENS],
    queens: u8,
}

/// Where a shape lies: the board row of its first row, and 1 if it runs downward, or else -1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    origin: i32,
    direction: i32,
}

impl Frame {
    /// Board rows from the shape's first row, in the shape's own direction.
    fn distance_to(self, board_row: i32) -> i32 {
        (board_row - self.origin) * self.direction
    }
}

impl Shape {
    /// The shape of some board rows of one parity. `open` gives each board row's open columns.
    /// Of the views from above and from below it takes the smaller, so that both get one list.
    pub fn of(board_rows: u32, open: &[u16]) -> (Shape, Frame) {
        let first = board_rows.trailing_zeros() as i32;
        let last = 31 - board_rows.leading_zeros() as i32;
        let seen_from = |frame: Frame| {
            let mut shape = Shape { queens: board_rows.count_ones() as u8, ..Shape::default() };
            for (row, board_row) in shape.rows.iter_mut().zip(members(board_rows)) {
                let offset = (frame.distance_to(board_row as i32) / 2) as u8;
                *row = Row { offset, open: open[board_row] };
            }
            shape.rows[..usize::from(shape.queens)].sort_unstable_by_key(|row| {
                ((4 * i32::from(row.offset) - (last - first)).abs(), row.offset)
            });
            (shape, frame)
        };
        let downward = seen_from(Frame { origin: first, direction: 1 });
        let upward = seen_from(Frame { origin: last, direction: -1 });
        if upward.0 < downward.0 { upward } else { downward }
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows[..usize::from(self.queens)]
    }

    /// The position of each queen's row, when the shape lies in `own` and is seen from `other`.
    pub fn rows_seen_from(&self, own: Frame, other: Frame) -> [i8; MAX_QUEENS] {
        let mut seen = [0; MAX_QUEENS];
        for (seen, row) in seen.iter_mut().zip(self.rows()) {
            *seen = other.distance_to(own.origin + own.direction * 2 * i32::from(row.offset)) as i8;
        }
        seen
    }

    /// Thins its list for an estimate, by fixing its first queens on random squares until about
    /// `most` placements are left. Returns how many such choices there were, which is the factor
    /// that scales a result back up.
    pub fn narrow(&mut self, width: usize, most: usize, random: &mut impl Rng) -> f64 {
        let mut shapes = 1.0;
        for queen in 0..usize::from(self.queens) {
            let open = u32::from(self.rows[queen].open);
            if self.expected_placements(width) > most as f64
                && let Some(column) = members(open).choose(random)
            {
                self.rows[queen].open = 1 << column;
                shapes *= f64::from(open.count_ones());
            }
        }
        shapes
    }

    /// About how many placements it has, if queens met independently of each other.
    pub fn expected_placements(&self, width: usize) -> f64 {
        let width = width as f64;
        let mut expected = 1.0;
        for (placed, row) in self.rows().iter().enumerate() {
            expected *= f64::from(row.open.count_ones()) * (1.0 - placed as f64 / width);
            for other in &self.rows()[..placed] {
                let gap = f64::from(row.offset.abs_diff(other.offset));
                expected *= 1.0 - 2.0 * (width - gap).max(0.0) / (width * (width - 1.0)).max(1.0);
            }
        }
        expected
    }
}
