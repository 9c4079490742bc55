//! The second opinion on a unit of the two engines whose units are prefixes.
//!
//! It is a plain search that no counter uses: it prunes nothing, and its diagonals have fixed
//! numbers where the backtrack engine shifts them from row to row.

use crate::job::Problem;
use crate::stop::{Stop, Stopped};

/// A part fixes the queens of this many rows after the prefix, where the board has them.
const PART_ROWS: usize = 2;

fn part_rows(problem: &Problem, prefix: &[u8]) -> usize {
    PART_ROWS.min(problem.n() - prefix.len())
}

/// Into how many parts the solutions that start with `prefix` are cut.
pub(super) fn parts(problem: &Problem, prefix: &[u8]) -> usize {
    problem.n().pow(part_rows(problem, prefix) as u32)
}

/// The solutions whose columns start with `prefix` and go on with the digits of `part` in base n.
pub(super) fn count_part(
    problem: &Problem,
    prefix: &[u8],
    part: usize,
    stop: &Stop,
) -> Result<u128, Stopped> {
    let n = problem.n();
    let digits = (0..part_rows(problem, prefix)).map(|place| part / n.pow(place as u32) % n);
    let fixed_columns = prefix.iter().map(|&column| usize::from(column)).chain(digits);
    let mut open = problem.open().to_vec();
    open.iter_mut().zip(fixed_columns).for_each(|(row, column)| *row &= 1 << column);
    count_from(&open, 0, Taken::default(), stop)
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
