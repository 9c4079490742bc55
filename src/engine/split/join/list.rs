//! Finds all placements of one sub-board on one shape of rows, by a bitmask search.

use super::placement::{LABEL_SHIFT, NO_LABEL, Placement, label};
use super::shape::{Row, Shape};
use super::sort::sort_into;
use crate::bits::members;
use crate::engine::{Halt, reserve};
use crate::stop::{Stop, Stopped};

/// Every placement of a shape whose column set has a label, sorted by label.
#[derive(Debug)]
pub(super) struct List(Vec<Placement>);

impl List {
    /// `labels` is indexed by column set.
    pub fn new(shape: &Shape, labels: &[u16], stop: &Stop) -> Result<List, Halt> {
        let mut search = PlacementFinder { rows: shape.rows(), labels, stop, found: Vec::new() };
        let expected = shape.expected_placements(labels.len().ilog2() as usize);
        reserve(&mut search.found, expected as usize)?;
        search.place(0, Partial::default())?;
        let mut sorted = Vec::new();
        reserve(&mut sorted, search.found.len())?;
        sorted.resize(search.found.len(), 0);
        sort_into(&search.found, &mut sorted, labels.len(), label, stop)?;
        Ok(List(sorted))
    }

    /// The placements whose labels lie in this range.
    pub fn labelled(&self, labels: std::ops::Range<usize>) -> &[Placement] {
        let start_of = |first| self.0.partition_point(|&placement| label(placement) < first);
        &self.0[start_of(labels.start)..start_of(labels.end)]
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }
}

/// The first queens of a placement. Each diagonal has a fixed bit, since rows come in any order.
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

struct PlacementFinder<'a> {
    rows: &'a [Row],
    labels: &'a [u16],
    stop: &'a Stop,
    found: Vec<Placement>,
}

impl PlacementFinder<'_> {
    fn place(&mut self, queen: usize, partial: Partial) -> Result<(), Stopped> {
        match self.rows[queen..] {
            [] => self.keep(partial),
            // The last two rows hold most of the search, so they go without a call.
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
