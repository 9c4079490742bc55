//! The second opinion on a unit of the backtrack or the reference engine, under rules.
//!
//! It has its own reading of each rule: diagonals have numbers, which wrap on the torus, a leap is
//! a look at the square where it lands, and a turn puts down each image of a queen.

use super::{Auditor, Halt, Recount};
use crate::job::{Method, Problem, Turn};
use crate::limits::MAX_SYMMETRIC_N;
use crate::stop::{Stop, Stopped};

/// A part fixes the queens of so many more rows.
const PART_ROWS: u32 = 2;

/// Audits a plan whose units are the solutions that have some queens, times a weight.
pub(super) struct GivenQueens<'a, F> {
    pub problem: &'a Problem,
    pub units: usize,
    pub queens_and_weight: F,
}

impl<F: Fn(usize) -> (Vec<(usize, usize)>, u128) + Sync> Auditor for GivenQueens<'_, F> {
    fn method(&self) -> Method {
        Method::Plain
    }

    fn units(&self) -> usize {
        self.units
    }

    fn recount(&self, unit: usize) -> Box<dyn Recount + '_> {
        let (queens, weight) = (self.queens_and_weight)(unit);
        let (problem, n) = (self.problem, self.problem.n());
        let mut rows = Vec::from_iter(0..n);
        if problem.turn().is_some() {
            rows.sort_by_key(|row| (2 * row + 1).abs_diff(n));
        }
        let mut leaps = Vec::new();
        if let Some(leaper) = problem.rules().leaper {
            let [a, b] = leaper.lengths().map(i64::from);
            leaps.extend([a, -a].into_iter().flat_map(|a| [(a, b), (a, -b), (b, a), (-b, a)]));
        }
        Box::new(Unit { problem, open: problem.wide_open(), rows, leaps, queens, weight })
    }
}

struct Unit<'a> {
    problem: &'a Problem,
    open: Vec<u64>,
    /// In the order in which they are filled.
    rows: Vec<usize>,
    leaps: Vec<(i64, i64)>,
    queens: Vec<(usize, usize)>,
    weight: u128,
}

#[derive(Clone, Copy)]
struct Position {
    /// The column of each row's queen.
    queens: [Option<u8>; MAX_SYMMETRIC_N],
    columns: u64,
    rising: u128,
    falling: u128,
}

impl Unit<'_> {
    /// The position with a queen on this square, if one is there already or can stand there.
    fn with_queen(&self, position: Position, (row, column): (usize, usize)) -> Option<Position> {
        if let Some(taken) = position.queens[row] {
            return (usize::from(taken) == column).then_some(position);
        }
        let (n, torus) = (self.problem.n(), self.problem.rules().torus);
        let [rising, falling] = [row + column, n + row - column]
            .map(|line| 1u128 << if torus && line >= n { line - n } else { line });
        let line_at = |line: usize, by: i64| {
            let line = line as i64 + by;
            usize::try_from(if torus { line.rem_euclid(n as i64) } else { line }).ok()
        };
        let lands_on_a_queen = |&(down, across): &(i64, i64)| {
            let queen = line_at(row, down).and_then(|row| *position.queens.get(row)?);
            queen.is_some_and(|queen| line_at(column, across) == Some(queen.into()))
        };
        if (self.open[row] & !position.columns) >> column & 1 == 0
            || position.rising & rising != 0
            || position.falling & falling != 0
            || self.leaps.iter().any(lands_on_a_queen)
        {
            return None;
        }
        let mut queens = position.queens;
        queens[row] = Some(column as u8);
        Some(Position {
            queens,
            columns: position.columns | 1 << column,
            rising: position.rising | rising,
            falling: position.falling | falling,
        })
    }

    fn with_images(&self, position: Position, (row, column): (usize, usize)) -> Option<Position> {
        let last = self.problem.n() - 1;
        let (opposite, across) = (last - row, last - column);
        let images = [(row, column), (opposite, across), (column, opposite), (across, row)];
        let count = match self.problem.turn() {
            None => 1,
            Some(Turn::Half) => 2,
            Some(Turn::Quarter) => 4,
        };
        images[..count].iter().try_fold(position, |so_far, &image| self.with_queen(so_far, image))
    }

    fn next_row(&self, position: &Position) -> Option<usize> {
        self.rows.iter().copied().find(|&row| position.queens[row].is_none())
    }

    fn count_from(&self, position: Position, stop: &Stop) -> Result<u128, Stopped> {
        let Some(row) = self.next_row(&position) else { return Ok(1) };
        stop.check()?;
        (0..self.problem.n())
            .filter(|column| position.columns >> column & 1 == 0)
            .filter_map(|column| self.with_images(position, (row, column)))
            .map(|next| self.count_from(next, stop))
            .sum()
    }

    /// The unit's queens, and then one for each digit of `part` in base n. A full board takes only
    /// the digit 0.
    fn start_of(&self, part: usize) -> Option<Position> {
        let empty = Position { queens: [None; MAX_SYMMETRIC_N], columns: 0, rising: 0, falling: 0 };
        let given = self.queens.iter().try_fold(empty, |at, &queen| self.with_images(at, queen))?;
        let base = self.problem.n().max(1);
        let mut digits = (0..PART_ROWS).map(|place| part / base.pow(place) % base);
        digits.try_fold(given, |position, column| match self.next_row(&position) {
            Some(row) => self.with_images(position, (row, column)),
            None => (column == 0).then_some(position),
        })
    }
}

impl Recount for Unit<'_> {
    fn parts(&self) -> usize {
        self.problem.n().max(1).pow(PART_ROWS)
    }

    fn count(&self, part: usize, stop: &Stop) -> Result<u128, Halt> {
        let Some(start) = self.start_of(part) else { return Ok(0) };
        Ok(self.weight * self.count_from(start, stop)?)
    }
}
