//! The terms by their definition: one queen after the other, with no sharing and no vectors.
//!
//! It is the oracle of the vector search, and shares only the sets and the weights with it.

use super::sets::{Set, all, half, lines, sets_of};
use super::terms::Terms;
use crate::engine::{Block, Halt, Watch};
use crate::job::Problem;
use crate::stop::{Stop, Stopped};

/// A part is one A with one X.
pub(super) struct Plain<'a> {
    pub problem: &'a Problem,
    pub terms: Terms<'a>,
}

impl Block for Plain<'_> {
    fn parts(&self) -> usize {
        self.terms.a_sets.len() * self.terms.x_sets.len()
    }

    fn count(&self, part: usize, watch: &Watch) -> Result<Vec<u128>, Halt> {
        let stop = watch.stop;
        let Terms { a_sets, b_sets, x_sets, weights } = &self.terms;
        let (a, x) = (a_sets[part % a_sets.len()], x_sets[part / a_sets.len()]);
        let [p, q] = [0, 1].map(|parity| half(self.problem.n(), parity));
        let mut total = 0;
        for &b in b_sets {
            let even = cells(self.problem, 0, [a, b], x, stop)?;
            let odd = cells(self.problem, 1, [a ^ all(p), b ^ all(q)], x ^ all(p), stop)?;
            let y_sets = sets_of(b.count_ones() as usize, q);
            let mut y_weights = vec![0; y_sets.len()];
            weights.fill([a, b, x], &y_sets, &mut y_weights);
            for (y, weight) in y_sets.into_iter().zip(y_weights) {
                let solutions =
                    u128::from(even[y as usize]) * u128::from(odd[(y ^ all(q)) as usize]);
                total += u128::from(weight) * solutions;
            }
        }
        Ok(vec![total])
    }
}

/// For each set of odd columns, the placements on this colour that use it, these even and odd
/// rows, and the even columns `x`.
pub(super) fn cells(
    problem: &Problem,
    colour: usize,
    rows: [Set; 2],
    x: Set,
    stop: &Stop,
) -> Result<Vec<u64>, Stopped> {
    let n = problem.n();
    let columns = [lines(x).map(|index| 1 << (2 * index)).sum(), 0xaaaa_aaaa];
    let side = |row: usize| (row + colour) % 2;
    let mut rows = Vec::from_iter(
        (0..n)
            .filter(|row| rows[row % 2] >> (row / 2) & 1 == 1)
            .map(|row| (row, u64::from(problem.open()[row] & columns[side(row)]))),
    );
    rows.sort_by_key(|&(row, _)| (side(row), (2 * row).abs_diff(n)));
    // A cell of 64 bits cannot fill up one placement at a time.
    let mut cells = vec![0; 1 << half(n, 1)];
    let leap = problem.rules().leaper.map(|leaper| leaper.lengths());
    place(&rows, [0; 3], leap, 0, stop, &mut cells)?;
    Ok(cells)
}

fn place(
    rows: &[(usize, u64)],
    [columns, falling, rising]: [u64; 3],
    leap: Option<[u32; 2]>,
    y: usize,
    stop: &Stop,
    cells: &mut [u64],
) -> Result<(), Stopped> {
    let Some((&(row, squares), rest)) = rows.split_first() else {
        cells[y] += 1;
        return Ok(());
    };
    stop.check()?;
    let mut free = squares & !(columns | falling >> (31 - row) | rising >> row);
    while free != 0 {
        let column = free.trailing_zeros() as usize;
        let queen = 1 << column;
        free ^= queen;
        let taken = [columns | queen, falling | queen << (31 - row), rising | queen << row];
        let y = y | (column % 2) << (column / 2);
        match leap {
            None => place(rest, taken, leap, y, stop, cells)?,
            Some(by) => place(&out_of_reach(rest, row, queen, by), taken, leap, y, stop, cells)?,
        }
    }
    Ok(())
}

/// The rows without the squares to which a queen in `row` can leap.
fn out_of_reach(
    rows: &[(usize, u64)],
    row: usize,
    queen: u64,
    [a, b]: [u32; 2],
) -> Vec<(usize, u64)> {
    let sideways = |by| queen.unbounded_shl(by) | queen.unbounded_shr(by);
    let reached = |other: usize| match other.abs_diff(row) as u32 {
        down if down == a => sideways(b),
        down if down == b => sideways(a),
        _ => 0,
    };
    rows.iter().map(|&(other, squares)| (other, squares & !reached(other))).collect()
}
