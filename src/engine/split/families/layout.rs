//! Where the lanes of a family's row sets lie.
//!
//! A row set needs two lanes: one has its lower last row first, and one its higher. A word has
//! sixteen lanes, so a family takes a word for each batch of eight row sets.
//!
//! | batches | their words |
//! |---|---|
//! | two together | One word has the lower rows of both first, and the other their higher rows. Each word's second rows are then the other's first rows, which saves half the picking, and both add to one sum |
//! | one that is left over | Its word has both lanes of each row set side by side |

use std::array::from_fn;

use bytemuck::Zeroable;

use super::cells::Cells;
use super::colour::Side;
use super::cover::MOST_BATCHES;
use crate::simd::planes::{PAIRS, Planes};

const _: () = assert!(MOST_BATCHES == 3, "a family has at most two batches together, and one more");

/// What turns a word of rows into the words of a family's lanes.
#[derive(Clone, Copy)]
pub(super) struct Pickers<P: Planes> {
    /// For each word.
    first_rows: [P::Word; MOST_BATCHES],
    /// For the word of a batch that is left over.
    second_rows: P::Word,
}

impl<P: Planes> Pickers<P> {
    /// For a family of `B` batches: its words for the lanes' first rows, and those for their second.
    #[inline(always)]
    pub fn pick<const B: usize>(self, p: P, rows: P::Word) -> [[P::Word; B]; 2] {
        let mut first = [rows; B];
        for (word, picker) in first.iter_mut().zip(self.first_rows) {
            *word = p.pick(rows, picker);
        }
        let mut second = first;
        if B >= 2 {
            second.swap(0, 1);
        }
        if B % 2 == 1 {
            second[B - 1] = p.pick(rows, self.second_rows);
        }
        [first, second]
    }
}

pub(super) struct Layout<P: Planes> {
    pub pickers: Pickers<P>,
    /// By the gap between two columns, for each batch: its lanes whose rows have another gap.
    gates: [[P::Word; MOST_BATCHES]; 16],
}

impl<P: Planes> Layout<P> {
    /// `added` has the two last rows of each row set.
    pub fn new(p: P, y_side: Side, added: &[u32]) -> Self {
        let rows = |batch: usize, at: usize| {
            // A lane without a row set gets row 0, and its cells are never used.
            let both = added.get(batch * PAIRS + at).map_or(1, |&rows| rows.max(1));
            [both.trailing_zeros(), both.ilog2()].map(|row| y_side.height(row as usize) as u8 / 2)
        };
        let is_open = |batch, at, gap: usize| {
            let [lower, higher] = rows(batch, at);
            usize::from(lower.abs_diff(higher)) != gap
        };
        let batches = added.len().div_ceil(PAIRS);
        let (mut first_rows, mut gates) =
            (<[_; MOST_BATCHES]>::zeroed(), <[[_; MOST_BATCHES]; 16]>::zeroed());
        for batch in 0..batches {
            let is_left_over = batch >= batches / 2 * 2;
            first_rows[batch] = p.picker(from_fn(|at| match is_left_over {
                true => rows(batch, at),
                false => [rows(0, at)[batch], rows(1, at)[batch]],
            }));
            for (gap, gates) in gates.iter_mut().enumerate() {
                let lanes =
                    |at| from_fn(|lane| (is_left_over || lane == batch) && is_open(batch, at, gap));
                gates[batch] = p.gate(from_fn(lanes));
            }
        }
        let second_rows = p.picker(from_fn(|at| from_fn(|lane| rows(batches - 1, at)[1 - lane])));
        Layout { pickers: Pickers { first_rows, second_rows }, gates }
    }

    /// Adds the sums of two columns that are `gap` apart to the cells of their Y.
    #[inline(always)]
    pub fn add<const B: usize>(&self, p: P, sums: Sums<P>, gap: u8, cells: &mut [Cells; B]) {
        let gates = &self.gates[usize::from(gap % 16)];
        if let Some(two) = cells.first_chunk_mut() {
            p.add_apart(two, sums.together, [gates[0], gates[1]]);
        }
        if B % 2 == 1 {
            p.add(&mut cells[B - 1], sums.left_over, gates[B - 1]);
        }
    }
}

/// For each lane of a family, the nodes that have room for its queens in two given columns.
#[derive(Clone, Copy)]
pub(super) struct Sums<P: Planes> {
    together: P::Word,
    left_over: P::Word,
}

impl<P: Planes> Sums<P> {
    #[inline(always)]
    pub fn zero() -> Self {
        Sums { together: Zeroable::zeroed(), left_over: Zeroable::zeroed() }
    }

    /// Gives the sums of a family of `B` batches, and leaves them zero.
    #[inline(always)]
    pub fn take<const B: usize>(&mut self) -> Self {
        let taken = *self;
        if B >= 2 {
            self.together = Zeroable::zeroed();
        }
        if B % 2 == 1 {
            self.left_over = Zeroable::zeroed();
        }
        taken
    }

    /// Adds the nodes that are in both `first` and `second`, which have `W` words of nodes.
    #[inline(always)]
    pub fn count_common<const B: usize, const W: usize>(
        &mut self,
        p: P,
        first: &[[P::Word; B]; W],
        second: &[[P::Word; B]; W],
    ) {
        let Sums { mut together, mut left_over } = *self;
        for (first, second) in first.iter().zip(second) {
            for (&first, &second) in first.iter().zip(second).take(B / 2 * 2) {
                together = p.count_common(together, first, second);
            }
            if B % 2 == 1 {
                left_over = p.count_common(left_over, first[B - 1], second[B - 1]);
            }
        }
        *self = Sums { together, left_over };
    }
}
