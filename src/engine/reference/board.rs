//! The textbook search. Queens go in row by row. Boolean arrays say which columns are free, and
//! which of the 2n - 1 diagonals in each direction. Under rules, a new queen is also held against
//! each earlier one.

use rand::Rng;
use rand::seq::IndexedRandom;

use crate::engine::Watch;
use crate::job::Problem;
use crate::stop::{Stop, Stopped};

/// A tree of this many rows takes milliseconds at most.
pub(super) const QUICK_ROWS: usize = 10;

pub(super) struct TextbookBoard<'a> {
    problem: &'a Problem,
    has_rules: bool,
    /// The open columns of each row that is to be filled.
    open: Vec<u64>,
    /// The column of each filled row's queen.
    queens: Vec<usize>,
    free_column: Vec<bool>,
    free_rising: Vec<bool>,
    free_falling: Vec<bool>,
    /// How many queens the search has put down in each row.
    pub placed: Vec<u64>,
}

impl<'a> TextbookBoard<'a> {
    pub fn new(problem: &'a Problem, open: Vec<u64>) -> Self {
        let diagonals = (2 * problem.n()).saturating_sub(1);
        TextbookBoard {
            problem,
            has_rules: problem.has_rules(),
            open,
            queens: vec![0; problem.n()],
            free_column: vec![true; problem.n()],
            free_rising: vec![true; diagonals],
            free_falling: vec![true; diagonals],
            placed: vec![0; problem.n()],
        }
    }

    fn is_free(&self, row: usize, column: usize) -> bool {
        self.open[row] >> column & 1 == 1
            && self.free_column[column]
            && self.free_rising[row + column]
            && self.free_falling[row + self.problem.n() - 1 - column]
            && (!self.has_rules || self.keeps_the_rules(row, column))
    }

    /// Whether no queen attacks this square or an image of it. On a full board each image then
    /// holds a queen, since its row has one.
    #[inline(never)]
    fn keeps_the_rules(&self, row: usize, column: usize) -> bool {
        let (n, rules) = (self.problem.n(), self.problem.rules());
        let queens = || self.queens[..row].iter().copied().chain([column]).enumerate();
        self.problem.orbit((row, column)).all(|image| {
            let attacks = |(r, c)| rules.attacks(n, image.0.abs_diff(r), image.1.abs_diff(c));
            queens().all(|queen| queen == image || !attacks(queen))
        })
    }

    fn set_free(&mut self, row: usize, column: usize, free: bool) {
        self.queens[row] = column;
        self.free_column[column] = free;
        self.free_rising[row + column] = free;
        self.free_falling[row + self.problem.n() - 1 - column] = free;
    }

    /// The ways to fill `row` and all rows below it.
    pub fn count_from(&mut self, row: usize, stop: &Stop) -> Result<u128, Stopped> {
        if row == self.open.len() {
            return Ok(1);
        }
        stop.check()?;
        let mut solutions = 0;
        for column in 0..self.problem.n() {
            if self.is_free(row, column) {
                self.placed[row] += 1;
                self.set_free(row, column, false);
                solutions += self.count_from(row + 1, stop)?;
                self.set_free(row, column, true);
            }
        }
        Ok(solutions)
    }

    /// The same count, which reports on each choice in the rows that have a large tree below.
    pub fn count_watched(&mut self, row: usize, watch: &Watch) -> Result<u128, Stopped> {
        if self.open.len() - row <= QUICK_ROWS {
            return self.count_from(row, watch.stop);
        }
        let choices = self.free_columns(row);
        let mut solutions = 0;
        for (index, &column) in choices.iter().enumerate() {
            self.placed[row] += 1;
            self.set_free(row, column, false);
            solutions += self.count_watched(row + 1, &watch.part(index, choices.len()))?;
            self.set_free(row, column, true);
        }
        Ok(solutions)
    }

    /// Puts a queen on a random free square of `row`, and says how many there were.
    pub fn place_at_random(&mut self, row: usize, random: &mut impl Rng) -> Option<f64> {
        let choices = self.free_columns(row);
        self.set_free(row, *choices.choose(random)?, false);
        Some(choices.len() as f64)
    }

    pub fn free_columns(&self, row: usize) -> Vec<usize> {
        (0..self.problem.n()).filter(|&column| self.is_free(row, column)).collect()
    }
}
