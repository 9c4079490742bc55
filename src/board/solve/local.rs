//! Local search, after Sosič and Gu: a greedy start, then swaps.
//!
//! The queens always hold one row and one column each, so only diagonals can be shared.
//!
//! ```text
//! shuffle the free columns
//! for each row:  take one of the next few columns that nobody attacks, or else any
//! while a queen is attacked:
//!     swap its column with that of a random row, unless that adds conflicts
//! start afresh if this takes too long
//! ```
//!
//! The greedy start leaves a few dozen conflicts however large the board, so time is linear in n.

use super::diagonals::Diagonals;
use super::effort::{Dice, Effort};
use super::remainder::{free_lines, with_given};
use crate::board::{Constraints, Square};
use crate::stop::Stopped;

/// How many columns the greedy start tries for a row.
const GREEDY_TRIES: usize = 128;

/// How many swaps an attempt may try for each free row.
const SWAPS_PER_ROW: usize = 200;

/// The columns of a solution. `None` means that there plainly is none, or that all attempts failed.
/// The given queens must not attack each other, nor stand on blocked squares.
pub(super) fn search(
    constraints: &Constraints,
    seed: u64,
    attempts: usize,
    effort: &mut Effort,
) -> Result<Option<Vec<u32>>, Stopped> {
    let mut search = Swapper::new(constraints, seed);
    for attempt in 0..attempts {
        let suspects = search.start_greedily(effort)?;
        if search.repair(suspects, effort)? {
            return Ok(Some(with_given(constraints, search.queens.into_iter())));
        }
        search.queens.iter().for_each(|&queen| search.diagonals.remove(queen));
        if attempt == 0 && search.has_closed_line(effort)? {
            break;
        }
    }
    Ok(None)
}

struct Swapper<'a> {
    constraints: &'a Constraints,
    /// The queens that are not given, top row first.
    queens: Vec<Square>,
    /// Counts the given queens too.
    diagonals: Diagonals,
    dice: Dice,
}

impl<'a> Swapper<'a> {
    fn new(constraints: &'a Constraints, seed: u64) -> Swapper<'a> {
        let (n, given) = (constraints.n(), constraints.queens());
        let free = |line| free_lines(constraints, line);
        let mut queens = Vec::with_capacity(n);
        let lines = free(Square::row).zip(free(Square::column));
        queens.extend(lines.map(|(row, column)| Square::new(row, column)));
        Swapper { constraints, queens, diagonals: Diagonals::new(n, given), dice: Dice::new(seed) }
    }

    /// Where the queen `index` would stand with the column of the queen `other`.
    #[inline]
    fn crossing(&self, index: usize, other: usize) -> Square {
        Square::new(self.queens[index].row(), self.queens[other].column())
    }

    #[inline]
    fn swap_columns(&mut self, index: usize, other: usize) {
        (self.queens[index], self.queens[other]) =
            (self.crossing(index, other), self.crossing(other, index));
    }

    /// What a new queen on this square would add.
    #[inline]
    fn conflicts(&self, square: Square) -> u32 {
        self.diagonals.occupied_through(square) + u32::from(self.constraints.is_blocked(square))
    }

    /// Returns the queens that were placed in conflict. Every conflict involves one of them.
    fn start_greedily(&mut self, effort: &mut Effort) -> Result<Vec<usize>, Stopped> {
        let count = self.queens.len();
        for index in 1..count {
            effort.step()?;
            let other = self.dice.below(index + 1);
            self.swap_columns(index, other);
        }
        let mut suspects = Vec::new();
        for index in 0..count {
            effort.progress.rows = self.constraints.queens().len() + index;
            effort.step()?;
            let mut candidates = index..count.min(index + GREEDY_TRIES);
            match candidates.find(|&other| self.conflicts(self.crossing(index, other)) == 0) {
                Some(other) => self.swap_columns(index, other),
                None => suspects.push(index),
            }
            self.diagonals.add(self.queens[index]);
        }
        Ok(suspects)
    }

    /// Returns whether all conflicts are gone.
    fn repair(&mut self, mut suspects: Vec<usize>, effort: &mut Effort) -> Result<bool, Stopped> {
        let mut swaps_left = SWAPS_PER_ROW.saturating_mul(self.queens.len());
        while !suspects.is_empty() {
            let place = self.dice.below(suspects.len());
            let (index, other) = (suspects[place], self.dice.below(self.queens.len()));
            let queen = self.queens[index];
            if !self.diagonals.is_attacked(queen) && !self.constraints.is_blocked(queen) {
                suspects.swap_remove(place);
                continue;
            }
            if swaps_left == 0 {
                return Ok(false);
            }
            swaps_left -= 1;
            effort.step()?;
            if index != other && self.try_swap(index, other) {
                suspects.push(other);
            }
        }
        Ok(true)
    }

    /// Swaps two columns, unless that adds conflicts. Returns whether it did.
    fn try_swap(&mut self, index: usize, other: usize) -> bool {
        let before = self.lift(index) + self.lift(other);
        self.swap_columns(index, other);
        let after = self.put(index) + self.put(other);
        if after > before {
            self.lift(index);
            self.lift(other);
            self.swap_columns(index, other);
            self.put(index);
            self.put(other);
        }
        after <= before
    }

    /// Takes a queen off the counters, and returns how many conflicts that ends.
    fn lift(&mut self, index: usize) -> u32 {
        self.diagonals.remove(self.queens[index]);
        self.conflicts(self.queens[index])
    }

    /// Puts a queen on the counters, and returns how many conflicts that adds.
    fn put(&mut self, index: usize) -> u32 {
        let conflicts = self.conflicts(self.queens[index]);
        self.diagonals.add(self.queens[index]);
        conflicts
    }

    /// Whether the constraints alone close a whole row or column. Only the given queens may be on
    /// the counters.
    fn has_closed_line(&self, effort: &mut Effort) -> Result<bool, Stopped> {
        let lines = 0..self.queens.len();
        let is_closed = |row, column| self.conflicts(self.crossing(row, column)) > 0;
        for line in lines.clone() {
            effort.step()?;
            if lines.clone().all(|column| is_closed(line, column))
                || lines.clone().all(|row| is_closed(row, line))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
