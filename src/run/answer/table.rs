//! Tables of counts: by the top row's queen, by square, and by depth.

use std::io::{self, Write};
use std::time::Duration;

use super::check::{Check, Quantity, Verdict};
use crate::board::write_heat_map;
use crate::job::{By, Problem};
use crate::known::{self, Published};

/// A table of counts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Breakdown {
    /// What it is of.
    pub by: By,
    /// The size of the board.
    pub n: usize,
    /// One row of numbers or, by square, one for each row of the board, from the top.
    pub rows: Vec<Vec<u128>>,
    /// Every comparison with a published number. By square, also those of the lines' sums.
    pub checks: Vec<Check>,
    /// The time from start to end. In a tally's table, it is the processor time of all units.
    pub elapsed: Duration,
}

/// The number of solutions that an answer stands for, be it one number or a table.
pub(super) fn solutions(by: Option<By>, n: usize, answer: &[u128]) -> u128 {
    match (by, n) {
        (None, _) => answer[0],
        (Some(By::Depth), n) => answer[n],
        // The empty board's one solution has no queen to be counted by.
        (Some(_), 0) => 1,
        (Some(_), n) => answer[..n].iter().sum(),
    }
}

impl Breakdown {
    /// `None` if the problem asks for no table.
    pub(super) fn new(problem: &Problem, answer: &[u128], elapsed: Duration) -> Option<Breakdown> {
        let (by, n) = (problem.by()?, problem.n());
        let rows = match by {
            By::Square => answer.chunks(n.max(1)).map(Vec::from).collect(),
            By::FirstRow | By::Depth => vec![answer.to_vec()],
        };
        let table = Breakdown { by, n, rows, checks: Vec::new(), elapsed };
        Some(Breakdown { checks: table.compare(problem), ..table })
    }

    /// The number of solutions, as the table gives it.
    pub fn count(&self) -> u128 {
        solutions(self.by.into(), self.n, &self.rows.concat())
    }

    /// Sums up [`checks`](Self::checks). Lines that only agree with each other are no match.
    pub fn verdict(&self) -> Verdict {
        Verdict::on(&self.checks)
    }

    /// Draws a table [`By::Square`] as a heat map in SVG.
    ///
    /// # Errors
    /// Those of `out`, and [`io::ErrorKind::InvalidInput`] for any other table.
    pub fn write_svg(&self, out: &mut impl Write) -> io::Result<()> {
        if self.by != By::Square {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "the table is not by square"));
        }
        write_heat_map(&self.rows, self.count(), out)
    }

    fn compare(&self, problem: &Problem) -> Vec<Check> {
        let (n, count) = (self.n, self.count());
        let mut checks = Vec::new();
        let mut check = |published: Option<Published>, quantity, computed| {
            checks.extend(published.map(|value| Check::against(value, quantity, computed)));
        };
        check(known::count(problem), Quantity::Count, count);
        if self.by == By::Depth {
            check(known::nodes(problem), Quantity::Nodes, self.rows[0].iter().sum());
        } else {
            for column in 0..n {
                check(known::first_row(problem, column), Quantity::FirstRow, self.rows[0][column]);
            }
        }
        if self.by == By::Square {
            let rows = self.rows.iter().skip(1).map(|row| row.iter().sum());
            let columns = (0..n).map(|column| self.rows.iter().map(|row| row[column]).sum());
            for sum in rows.chain(columns) {
                let top_row = Published { value: count, source: "the top row's sum".into() };
                check(Some(top_row), Quantity::Line, sum);
            }
        }
        checks
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_wrong_number_is_a_mismatch() {
        for (by, place) in [(By::FirstRow, 2), (By::Square, 20), (By::Depth, 2)] {
            let mut answer = crate::Count::new(6).breakdown(by).unwrap().rows.concat();
            let problem = Problem::whole(6).in_table(Some(by));
            let verdict = |answer: &[u128]| {
                Breakdown::new(&problem, answer, Duration::ZERO).unwrap().verdict()
            };
            assert_eq!(verdict(&answer), Verdict::Match, "{by}");
            answer[place] += 1;
            assert_eq!(verdict(&answer), Verdict::Mismatch, "{by}");
        }
    }
}
