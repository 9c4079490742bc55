//! The placements of one sub-board on one set of rows.
//!
//! A list does not change when its rows move or are turned upside down together, so it is known by
//! their [`Shape`], and serves every row set of that shape.

use rand::Rng;
use rand::seq::IteratorRandom;

use crate::bits::members;
use crate::engine::{Halt, reserve};
use crate::stop::{Stop, Stopped};

/// No colour of a solution has more queens than this on one sub-board: see `plan/spread.rs`.
pub(super) const MAX_QUEENS: usize = 12;

/// Stands for a column set that no term needs.
pub(super) const NO_LABEL: u16 = u16::MAX;

/// A placement in one word: four bits for each queen's column, and its label in the top sixteen.
pub(super) type Placement = u64;

pub(super) const LABEL_SHIFT: u32 = 4 * MAX_QUEENS as u32;

#[inline(always)]
pub(super) fn label(placement: Placement) -> usize {
    (placement >> LABEL_SHIFT) as usize
}

#[inline(always)]
pub(super) fn column(placement: Placement, queen: usize) -> usize {
    (placement >> (4 * queen) & 15) as usize
}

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

/// Where a shape lies on the board.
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

    /// Fixes its first queens at random until it has about `most` placements or fewer. Returns how
    /// many shapes could have come of that, which together have all the placements.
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

/// Every placement of a shape whose column set has a label, sorted by label.
#[derive(Debug)]
pub(super) struct List(Vec<Placement>);

impl List {
    /// `labels` is indexed by column set.
    pub fn new(shape: &Shape, labels: &[u16], stop: &Stop) -> Result<List, Halt> {
        let mut search = Search { rows: shape.rows(), labels, stop, found: Vec::new() };
        let expected = shape.expected_placements(labels.len().ilog2() as usize);
        reserve(&mut search.found, expected as usize)?;
        search.place(0, Partial::default())?;
        let mut sorted = Vec::new();
        reserve(&mut sorted, search.found.len())?;
        sorted.resize(search.found.len(), 0);
        sort_into(&search.found, &mut sorted, labels.len(), label, stop)?;
        Ok(List(sorted))
    }

    pub fn labelled(&self, labels: std::ops::Range<usize>) -> &[Placement] {
        let start_of = |first| self.0.partition_point(|&placement| label(placement) < first);
        &self.0[start_of(labels.start)..start_of(labels.end)]
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }
}

/// A stable counting sort. Returns where the placements of each key end.
pub(super) fn sort_into(
    placements: &[Placement],
    sorted: &mut [Placement],
    keys: usize,
    key: impl Fn(Placement) -> usize,
    stop: &Stop,
) -> Result<Vec<usize>, Stopped> {
    const BETWEEN_STOPS: usize = 1 << 20;
    let mut next = vec![0; keys];
    for piece in placements.chunks(BETWEEN_STOPS) {
        stop.check()?;
        piece.iter().for_each(|&placement| next[key(placement)] += 1);
    }
    let mut start = 0;
    for slot in &mut next {
        start += std::mem::replace(slot, start);
    }
    for piece in placements.chunks(BETWEEN_STOPS) {
        stop.check()?;
        for &placement in piece {
            let slot = &mut next[key(placement)];
            sorted[*slot] = placement;
            *slot += 1;
        }
    }
    Ok(next)
}

#[derive(Clone, Copy, Default)]
struct Partial {
    columns: u32,
    falling: u32,
    rising: u32,
    placement: Placement,
}

impl Partial {
    #[inline(always)]
    fn free(self, row: Row) -> u32 {
        let attacked = self.falling >> (15 - row.offset) | self.rising >> row.offset;
        u32::from(row.open) & !(self.columns | attacked)
    }

    #[inline(always)]
    fn with(self, queen: usize, row: Row, column: usize) -> Partial {
        let square = 1 << column;
        Partial {
            columns: self.columns | square,
            falling: self.falling | square << (15 - row.offset),
            rising: self.rising | square << row.offset,
            placement: self.placement | (column as u64) << (4 * queen),
        }
    }
}

struct Search<'a> {
    rows: &'a [Row],
    labels: &'a [u16],
    stop: &'a Stop,
    found: Vec<Placement>,
}

impl Search<'_> {
    fn place(&mut self, queen: usize, partial: Partial) -> Result<(), Stopped> {
        match self.rows[queen..] {
            [] => self.keep(partial),
            [row, last] => {
                for column in members(partial.free(row)) {
                    let partial = partial.with(queen, row, column);
                    for column in members(partial.free(last)) {
                        self.keep(partial.with(queen + 1, last, column));
                    }
                }
            }
            [row, ..] => {
                self.stop.check()?;
                for column in members(partial.free(row)) {
                    self.place(queen + 1, partial.with(queen, row, column))?;
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn keep(&mut self, whole: Partial) {
        let label = self.labels[whole.columns as usize];
        if label != NO_LABEL {
            self.found.push(whole.placement | u64::from(label) << LABEL_SHIFT);
        }
    }
}
