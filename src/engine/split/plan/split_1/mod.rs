//! The plan `split-1`, which docs/plan-split.md defines.

mod bands;
mod rings;

use std::ops::Range;

pub(crate) use bands::Bands;
pub(crate) use rings::Rings;

use super::sizes::Sizes;
use crate::job::Problem;

/// The row sets and column sets that put the same number of queens on each sub-board.
#[derive(Debug)]
pub(crate) struct Level {
    pub sizes: Sizes,
    /// The even colour's sets X, and its sets Y. A set's position here is its *rank*.
    pub columns: [Vec<u32>; 2],
    /// By rank: how many sets each X stands for.
    pub x_weights: Vec<u8>,
}

/// One row set's part of a unit: the sum of `E * O * weight` over a rectangle of column sets.
#[derive(Clone, Debug)]
pub(crate) struct Term {
    /// The rows of the even colour.
    pub rows: u32,
    /// The ranks of X.
    pub xs: Range<usize>,
    /// Y has the ranks below this.
    pub ys: usize,
    /// A cell whose X and Y rank below these also stands for its transpose, and counts twice.
    pub doubled_below: [usize; 2],
    pub weight: u8,
}

/// A problem's terms, gathered into units in one of two ways.
pub(crate) enum Units {
    Rings(Rings),
    Bands(Bands),
}

impl Units {
    pub fn new(problem: &Problem) -> Units {
        if !problem.has_closed_squares() && problem.n().is_multiple_of(2) {
            Units::Rings(Rings::new(problem.n()))
        } else {
            Units::Bands(Bands::new(problem))
        }
    }

    pub fn levels(&self) -> &[Level] {
        match self {
            Units::Rings(rings) => &rings.levels,
            Units::Bands(bands) => &bands.levels,
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Units::Rings(rings) => rings.len(),
            Units::Bands(bands) => bands.len(),
        }
    }

    pub fn cost(&self, unit: usize) -> u64 {
        match self {
            Units::Rings(rings) => rings.cost(unit),
            Units::Bands(bands) => bands.cost(unit),
        }
    }

    /// The number of the unit's level, and the terms whose sum is the unit's count.
    pub fn terms(&self, unit: usize) -> (usize, Vec<Term>) {
        match self {
            Units::Rings(rings) => rings.terms(unit),
            Units::Bands(bands) => bands.terms(unit),
        }
    }
}

/// The modelled cost of a unit with this many cells.
fn cost_of_cells(cells: u64, sizes: Sizes) -> u64 {
    let cell_cost = 12 + (2 * sizes.most_queens() - sizes.n).pow(2) as u64;
    1 + cells * cell_cost / 1024
}
