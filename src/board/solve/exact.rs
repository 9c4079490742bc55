//! Finds a completion or proves that there is none, where at most 64 rows are to be filled.
//!
//! Every row and every column needs a queen, so the search branches on whichever of them has the
//! fewest open squares. One unlucky early choice can still cost hours, so it starts afresh, in
//! another order, whenever a budget of steps is spent. The budget grows each time, and a search
//! that ends within it is a proof.

use super::effort::{Dice, Effort};
use crate::board::{MAX_BITMASK_SIZE, Square, ones};
use crate::stop::{Stop, Stopped};

const FIRST_BUDGET: u64 = 1000;

/// Which squares attack which.
pub(super) trait Geometry {
    /// The columns of another row that a queen attacks.
    fn attacked(&self, queen: Square, row: usize) -> u64;
}

/// A board up to n = 64, with all its rows and columns.
pub(super) struct Whole;

impl Geometry for Whole {
    #[inline]
    fn attacked(&self, queen: Square, row: usize) -> u64 {
        let (column, distance) = (1u64 << queen.column(), row.abs_diff(queen.row()));
        column | column << distance | column >> distance
    }
}

/// The answer that the caller thinks likelier. It changes only the speed.
#[derive(Clone, Copy)]
pub(super) enum Expect {
    /// Many fresh starts, since one of them may be lucky.
    Solution,
    /// Few, since each throws away a part of the proof.
    Nothing,
}

/// The columns of a solution with a queen on an open square of each row, if there is one.
pub(super) fn complete(
    open: &[u64],
    geometry: &impl Geometry,
    expect: Expect,
    seed: u64,
    effort: &mut Effort,
) -> Result<Option<Vec<u32>>, Stopped> {
    let all = (0..open.len()).fold(0, |all, line| all | 1 << line);
    let mut start = Position { open: [0; MAX_BITMASK_SIZE], free_rows: all, free_columns: all };
    start.open[..open.len()].copy_from_slice(open);
    let mut search =
        Brancher { columns: vec![0; open.len()], dice: Dice::new(seed), budget: 0, effort };
    let growth = match expect {
        Expect::Solution => 2,
        Expect::Nothing => 8,
    };
    let mut budget = FIRST_BUDGET;
    loop {
        search.budget = budget;
        match search.descend(&start, geometry)? {
            Outcome::Found => return Ok(Some(search.columns)),
            Outcome::Impossible => return Ok(None),
            Outcome::OverBudget => budget = budget.saturating_mul(growth),
        }
    }
}

/// Whether some solution has a queen on an open square of each row.
pub(crate) fn is_completable(open: &[u64], stop: &Stop) -> Result<bool, Stopped> {
    Ok(complete(open, &Whole, Expect::Nothing, 0, &mut Effort::new(stop, &mut |_| {}))?.is_some())
}

struct Position {
    /// For each free row, the columns that are neither closed nor attacked.
    open: [u64; MAX_BITMASK_SIZE],
    free_rows: u64,
    free_columns: u64,
}

/// A row or a column that needs a queen.
#[derive(Clone, Copy)]
enum Line {
    Row(usize),
    Column(usize),
}

impl Position {
    fn with_queen(&self, queen: Square, geometry: &impl Geometry) -> Position {
        let (free_rows, column) = (self.free_rows & !(1 << queen.row()), 1u64 << queen.column());
        let mut open = self.open;
        for row in ones(free_rows) {
            open[row] &= !geometry.attacked(queen, row);
        }
        Position { open, free_rows, free_columns: self.free_columns & !column }
    }

    /// The line with the fewest open squares, and a bit for each of those squares.
    fn most_constrained(&self) -> Option<(Line, u64)> {
        let best_row = ones(self.free_rows).min_by_key(|&row| self.open[row].count_ones())?;
        let in_row = (Line::Row(best_row), self.open[best_row]);
        if in_row.1.count_ones() <= 1 {
            return Some(in_row);
        }
        // Bit c of plane p is bit p of the number of open squares in column c.
        let mut planes = [0u64; 7];
        for row in ones(self.free_rows) {
            let mut carry = self.open[row];
            for plane in &mut planes {
                (*plane, carry) = (*plane ^ carry, *plane & carry);
            }
        }
        let keep_lower = |columns: u64, plane: &u64| match columns & !plane {
            0 => columns,
            lower => lower,
        };
        let column = planes.iter().rev().fold(self.free_columns, keep_lower).trailing_zeros();
        let rows =
            ones(self.free_rows).fold(0, |rows, row| rows | (self.open[row] >> column & 1) << row);
        let in_column = (Line::Column(column as usize), rows);
        Some(if rows.count_ones() < in_row.1.count_ones() { in_column } else { in_row })
    }
}

enum Outcome {
    Found,
    Impossible,
    OverBudget,
}

struct Brancher<'a, 'b> {
    columns: Vec<u32>,
    dice: Dice,
    budget: u64,
    effort: &'a mut Effort<'b>,
}

impl Brancher<'_, '_> {
    fn descend(
        &mut self,
        position: &Position,
        geometry: &impl Geometry,
    ) -> Result<Outcome, Stopped> {
        let Some((line, choices)) = position.most_constrained() else { return Ok(Outcome::Found) };
        let later = u64::MAX << self.dice.below(self.columns.len());
        for choice in ones(choices & later).chain(ones(choices & !later)) {
            if self.budget == 0 {
                return Ok(Outcome::OverBudget);
            }
            self.budget -= 1;
            self.effort.step()?;
            let queen = match line {
                Line::Row(row) => Square::new(row, choice),
                Line::Column(column) => Square::new(choice, column),
            };
            self.columns[queen.row()] = queen.column() as u32;
            match self.descend(&position.with_queen(queen, geometry), geometry)? {
                Outcome::Impossible => {}
                outcome => return Ok(outcome),
            }
        }
        Ok(Outcome::Impossible)
    }
}
