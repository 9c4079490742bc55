//! The second opinion on a unit, and that of the two engines whose units are prefixes.
//!
//! Theirs is a plain search that no counter uses: it prunes nothing, and its diagonals have fixed
//! numbers where the backtrack engine shifts them from row to row.

use super::Halt;
use crate::job::{Method, Problem};
use crate::stop::{Stop, Stopped};

/// Counts the units of one plan again, on any number of threads at once.
pub(crate) trait Auditor: Sync {
    /// The method that it really uses.
    fn method(&self) -> Method;

    /// How many units it takes the plan to have.
    fn units(&self) -> usize;

    /// Prepares the second count of a unit, which takes milliseconds at most.
    fn recount(&self, unit: usize) -> Box<dyn Recount + '_>;
}

/// A second count, in independent parts of about the same size, so that threads can share it.
pub(crate) trait Recount: Send + Sync {
    /// At least 1.
    fn parts(&self) -> usize;

    /// Notices a [`Stop`] within a fraction of a second.
    fn count(&self, part: usize, stop: &Stop) -> Result<u128, Halt>;

    /// All parts, on this thread.
    #[cfg(test)]
    fn total(&self) -> u128 {
        (0..self.parts()).map(|part| self.count(part, &Stop::new()).unwrap()).sum()
    }
}

/// Audits a plan whose units are the solutions that start with a prefix, times a weight.
pub(super) struct Prefixes<'a, F> {
    pub problem: &'a Problem,
    pub units: usize,
    pub prefix_and_weight: F,
}

impl<F: Fn(usize) -> (Vec<u8>, u128) + Sync> Auditor for Prefixes<'_, F> {
    fn method(&self) -> Method {
        Method::Plain
    }

    fn units(&self) -> usize {
        self.units
    }

    fn recount(&self, unit: usize) -> Box<dyn Recount + '_> {
        let (prefix, weight) = (self.prefix_and_weight)(unit);
        Box::new(Prefix { problem: self.problem, prefix, weight })
    }
}

struct Prefix<'a> {
    problem: &'a Problem,
    prefix: Vec<u8>,
    weight: u128,
}

impl Prefix<'_> {
    /// A part fixes the queens of two more rows, where the board has them.
    fn part_rows(&self) -> u32 {
        (self.problem.n() - self.prefix.len()).min(2) as u32
    }
}

impl Recount for Prefix<'_> {
    fn parts(&self) -> usize {
        self.problem.n().pow(self.part_rows())
    }

    /// The solutions whose columns go on with the digits of `part` in base n.
    fn count(&self, part: usize, stop: &Stop) -> Result<u128, Halt> {
        let n = self.problem.n();
        let digits = (0..self.part_rows()).map(|place| part / n.pow(place) % n);
        let fixed_columns = self.prefix.iter().map(|&column| usize::from(column)).chain(digits);
        let mut open = self.problem.open().to_vec();
        open.iter_mut().zip(fixed_columns).for_each(|(row, column)| *row &= 1 << column);
        Ok(self.weight * count_from(&open, 0, Taken::default(), stop)?)
    }
}

/// Square (r, c) lies on column c, on rising diagonal r + c and on falling diagonal 31 - r + c.
#[derive(Clone, Copy, Default)]
struct Taken {
    columns: u64,
    rising: u64,
    falling: u64,
}

fn count_from(open: &[u32], row: usize, taken: Taken, stop: &Stop) -> Result<u128, Stopped> {
    let Some(&squares) = open.get(row) else { return Ok(1) };
    stop.check()?;
    let attacked = taken.columns | taken.rising >> row | taken.falling >> (31 - row);
    let mut untried = u64::from(squares) & !attacked;
    let mut solutions = 0;
    while untried != 0 {
        let queen = 1 << untried.trailing_zeros();
        untried ^= queen;
        let taken = Taken {
            columns: taken.columns | queen,
            rising: taken.rising | queen << row,
            falling: taken.falling | queen << (31 - row),
        };
        solutions += count_from(open, row + 1, taken, stop)?;
    }
    Ok(solutions)
}
