//! A term by its definition: a plain search of each colour, with no lists and no join.
//!
//! It is the second opinion that `verify` asks for, so it shares nothing with the kernel. Its
//! sets and weights are the plan's.

use super::plan::split_1::{Level, Term};
use crate::job::Problem;
use crate::stop::{Stop, Stopped};

pub(super) fn count(
    problem: &Problem,
    level: &Level,
    term: &Term,
    stop: &Stop,
) -> Result<u128, Stopped> {
    // For each side and colour, the rank of each set of columns. A set without one is in no term.
    let ranks = [0, 1].map(|side| {
        let width = (problem.n() + 1 - side) / 2;
        [0, (1 << width) - 1].map(|complement: usize| {
            let mut ranks = vec![u16::MAX; 1 << width];
            for (rank, &set) in level.columns[side].iter().enumerate() {
                ranks[set as usize ^ complement] = rank as u16;
            }
            ranks
        })
    });
    let cell_of = |colour: usize, columns: [usize; 2]| {
        let [x, y] = [0, 1].map(|side| usize::from(ranks[side][colour][columns[side]]));
        (term.xs.contains(&x) && y < term.ys).then_some((x, y))
    };
    let index = |(x, y): (usize, usize)| (x - term.xs.start) * term.ys + y;

    // A cell of 64 bits cannot fill up one placement at a time.
    let mut even = vec![0u64; term.xs.len() * term.ys];
    search_colour(problem, term.rows, 0, stop, |columns| {
        if let Some(cell) = cell_of(0, columns) {
            even[index(cell)] += 1;
        }
    })?;

    let mut total = 0;
    search_colour(problem, !term.rows, 1, stop, |columns| {
        if let Some((x, y)) = cell_of(1, columns) {
            let doubled = x < term.doubled_below[0] && y < term.doubled_below[1];
            let weight = term.weight * level.x_weights[x] * if doubled { 2 } else { 1 };
            total += u128::from(even[index((x, y))]) * u128::from(weight);
        }
    })?;
    Ok(total)
}

/// Calls `found` with the even and the odd columns of each placement on these rows and this colour.
fn search_colour(
    problem: &Problem,
    rows: u32,
    colour: usize,
    stop: &Stop,
    mut found: impl FnMut([usize; 2]),
) -> Result<(), Stopped> {
    let n = problem.n();
    let squares = |row: usize| u64::from(problem.open()[row]) & 0x5555_5555 << ((row + colour) % 2);
    let mut rows: Vec<_> =
        (0..n).filter(|row| rows >> row & 1 == 1).map(|row| (row, squares(row))).collect();
    rows.sort_by_key(|&(row, _)| (2 * row).abs_diff(n));
    place(&rows, [0; 3], [0; 2], stop, &mut found)
}

fn place(
    rows: &[(usize, u64)],
    [columns, falling, rising]: [u64; 3],
    halves: [usize; 2],
    stop: &Stop,
    found: &mut impl FnMut([usize; 2]),
) -> Result<(), Stopped> {
    let Some((&(row, squares), rest)) = rows.split_first() else {
        found(halves);
        return Ok(());
    };
    stop.check()?;
    let mut free = squares & !(columns | falling >> (31 - row) | rising >> row);
    while free != 0 {
        let column = free.trailing_zeros() as usize;
        let queen = 1 << column;
        free ^= queen;
        let taken = [columns | queen, falling | queen << (31 - row), rising | queen << row];
        let mut halves = halves;
        halves[column % 2] |= 1 << (column / 2);
        place(rest, taken, halves, stop, found)?;
    }
    Ok(())
}
