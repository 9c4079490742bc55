//! The audit's own reading of each rule: diagonals have numbers, which wrap on the torus, a leap is
//! a look at the square where it lands, and a turn puts down each image of a queen.

use crate::job::{Problem, Turn};
use crate::limits::MAX_SYMMETRIC_N;
use crate::stop::{Stop, Stopped};

/// Some queens, and the lines that they take.
#[derive(Clone, Copy)]
pub(super) struct Position {
    /// The column of each row's queen.
    queens: [Option<u8>; MAX_SYMMETRIC_N],
    columns: u64,
    rising: u128,
    falling: u128,
}

impl Position {
    pub const EMPTY: Position =
        Position { queens: [None; MAX_SYMMETRIC_N], columns: 0, rising: 0, falling: 0 };

    pub fn queens(&self) -> usize {
        self.columns.count_ones() as usize
    }

    /// The column of each queen, from the top.
    pub fn columns(&self) -> impl Iterator<Item = usize> {
        self.queens.into_iter().flatten().map(usize::from)
    }
}

/// Decides where a queen may stand.
pub(super) struct Referee<'a> {
    pub problem: &'a Problem,
    open: Vec<u64>,
    /// In the order in which they are filled.
    rows: Vec<usize>,
    /// How far each leap goes, down and across.
    leaps: Vec<(i64, i64)>,
}

impl<'a> Referee<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let n = problem.n();
        let mut rows = Vec::from_iter(0..n);
        if problem.turn().is_some() {
            rows.sort_by_key(|row| (2 * row + 1).abs_diff(n));
        }
        let mut leaps = Vec::new();
        if let Some(leaper) = problem.rules().leaper {
            let [a, b] = leaper.lengths().map(i64::from);
            leaps.extend([a, -a].into_iter().flat_map(|a| [(a, b), (a, -b), (b, a), (-b, a)]));
        }
        Referee { problem, open: problem.wide_open(), rows, leaps }
    }

    /// The position with a queen on this square, if one is there already or can stand there.
    pub fn with_queen(
        &self,
        position: Position,
        (row, column): (usize, usize),
    ) -> Option<Position> {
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

    /// The same, with a queen on each image of the square too.
    pub fn with_images(
        &self,
        position: Position,
        (row, column): (usize, usize),
    ) -> Option<Position> {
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

    pub fn next_row(&self, position: &Position) -> Option<usize> {
        self.rows.iter().copied().find(|&row| position.queens[row].is_none())
    }

    /// Adds `position` and each that goes on from it to `ways`, by its number of queens. It goes
    /// as deep as `ways` is long.
    pub fn search(
        &self,
        position: Position,
        ways: &mut [u128],
        stop: &Stop,
    ) -> Result<(), Stopped> {
        ways[position.queens()] += 1;
        let row = self.next_row(&position).filter(|_| position.queens() + 1 < ways.len());
        let Some(row) = row else { return Ok(()) };
        stop.check()?;
        (0..self.problem.n())
            .filter(|column| position.columns >> column & 1 == 0)
            .filter_map(|column| self.with_images(position, (row, column)))
            .try_for_each(|next| self.search(next, ways, stop))
    }
}
