//! A placement: one queen in each of some rows of a sub-board, none attacking another.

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
