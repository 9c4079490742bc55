//! The second opinion on the plans whose units begin with some given queens: those of the
//! backtrack and the reference engine.
//!
//! It is a plain search that no counter uses, and it prunes nothing.
//!
//! | here | its job |
//! |---|---|
//! | `mod.rs` | cuts a unit into parts |
//! | `rules.rs` | its own reading of each rule, and the search under rules |
//! | `ordinary.rs` | a faster search, for the rules of chess |

mod ordinary;
mod rules;

use std::ops::RangeInclusive;

use rules::{Position, Referee};

use super::{Auditor, Block, Halt, Watch};
use crate::job::{By, Method, Problem};

/// What a unit counts: the positions that have some queens, times a weight.
pub(super) struct GivenQueens {
    /// The row and the column of each.
    pub queens: Vec<(usize, usize)>,
    pub weight: u128,
    /// The columns of the next two queens must add up to `piece`, modulo `pieces`.
    pub piece: usize,
    pub pieces: usize,
}

impl GivenQueens {
    /// Every position that has these queens, once.
    pub fn once(queens: Vec<(usize, usize)>) -> GivenQueens {
        GivenQueens { queens, weight: 1, piece: 0, pieces: 1 }
    }
}

/// Audits a plan of `units` units, each of which `given` describes.
pub(super) struct PlainAuditor<'a, F> {
    pub problem: &'a Problem,
    pub units: usize,
    pub given: F,
}

impl<F: Fn(usize) -> GivenQueens + Send + Sync> Auditor for PlainAuditor<'_, F> {
    fn method(&self) -> Method {
        Method::Plain
    }

    fn units(&self) -> usize {
        self.units
    }

    fn recount(&self, unit: usize) -> Box<dyn Block + '_> {
        let (mut given, n) = ((self.given)(unit), self.problem.n());
        // A turn keeps the middle row's queen in that row, so it stands in the centre. That is no
        // choice, and must not count as one of the next two.
        if self.problem.turn().is_some() && n % 2 == 1 {
            given.queens.push((n / 2, n / 2));
        }
        let first = if self.problem.by() == Some(By::Depth) { given.queens.len() + 1 } else { n };
        Box::new(Recount { referee: Referee::new(self.problem), given, depths: first..=n })
    }
}

/// Counts the ways to fill the first k rows, for each k up to `rows`, as a table by depth has them.
pub(super) fn first_rows(problem: &Problem, rows: usize) -> Box<dyn Block + '_> {
    let given = GivenQueens::once(Vec::new());
    Box::new(Recount { referee: Referee::new(problem), given, depths: 0..=rows })
}

/// The problem of the solutions that have a queen on this square, which is open.
pub(super) fn with_queen(problem: &Problem, square: (usize, usize)) -> Problem {
    let referee = Referee::new(problem);
    let position = referee.with_queen(Position::EMPTY, square).expect("the square is open");
    let open_in = |row| {
        let can_stand = |&column: &usize| referee.with_queen(position, (row, column)).is_some();
        (0..problem.n()).filter(can_stand).map(|column| 1 << column).sum()
    };
    let open = (0..problem.n()).map(open_in).collect();
    Problem::with_open(open).under(problem.rules(), problem.turn())
}

/// One unit. A part fixes the columns of its next two queens, which are the part's digits in base n.
struct Recount<'a> {
    referee: Referee<'a>,
    given: GivenQueens,
    /// Only the positions with so many queens are the unit's own.
    depths: RangeInclusive<usize>,
}

impl Recount<'_> {
    fn base(&self) -> usize {
        self.referee.problem.n().max(1)
    }

    /// Adds each position of a part to `ways`, by its number of queens.
    fn search(&self, columns: [usize; 2], ways: &mut [u128], watch: &Watch) -> Result<(), Halt> {
        let referee = &self.referee;
        let add_queen = |position, &queen| referee.with_images(position, queen);
        let Some(mut position) = self.given.queens.iter().try_fold(Position::EMPTY, add_queen)
        else {
            return Ok(());
        };
        for (index, &column) in columns.iter().enumerate() {
            // Many parts pass through this position, and it belongs to the first of them.
            if columns[index..].iter().all(|&column| column == 0) {
                ways[position.queens()] += 1;
            }
            let row = referee.next_row(&position).filter(|_| position.queens() + 1 < ways.len());
            match row.and_then(|row| referee.with_images(position, (row, column))) {
                Some(next) => position = next,
                None => return Ok(()),
            }
        }
        if referee.problem.has_rules() {
            Ok(referee.search(position, ways, watch.stop)?)
        } else {
            Ok(ordinary::search(referee.problem.open(), position.columns(), ways, watch.stop)?)
        }
    }
}

impl Block for Recount<'_> {
    fn parts(&self) -> usize {
        self.base().pow(2)
    }

    fn count(&self, part: usize, watch: &Watch) -> Result<Vec<u128>, Halt> {
        let (problem, given) = (self.referee.problem, &self.given);
        let columns = [part % self.base(), part / self.base()];
        let mut ways = vec![0; problem.n() + 1];
        if (columns[0] + columns[1]) % given.pieces == given.piece {
            self.search(columns, &mut ways[..=*self.depths.end()], watch)?;
        }
        for (depth, ways) in ways.iter_mut().enumerate() {
            *ways *= if self.depths.contains(&depth) { given.weight } else { 0 };
        }
        Ok(ways.split_off(ways.len() - problem.numbers_in_result()))
    }
}
