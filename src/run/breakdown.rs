//! Tables of counts: by the top row's queen, by square, and by depth.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use super::count::{Count, Saving, Setup};
use super::drive::drive;
use super::execute;
use super::tally::{Check, Quantity, Verdict};
use crate::board::{Square, write_heat_map};
use crate::error::Error;
use crate::event::{Event, Observer, Progress, Stage};
use crate::job::{By, Job, Problem};
use crate::known::{self, Published};
use crate::limits::MAX_N;
use crate::pool::thread_pool;
use crate::stop::Stop;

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
    /// The time from start to end.
    pub elapsed: Duration,
}

impl Count {
    /// Counts a table. It is not saved, so a stop or a time limit gives [`Error::Stopped`].
    ///
    /// ```
    /// use nq_par::{By, Count};
    ///
    /// let table = Count::new(8).breakdown(By::FirstRow)?;
    /// assert_eq!(table.rows, [[4, 8, 16, 18, 18, 16, 8, 4]]);
    /// # Ok::<(), nq_par::Error>(())
    /// ```
    pub fn breakdown(&self, by: By) -> Result<Breakdown, Error> {
        self.breakdown_with(by, |_| {})
    }

    /// Counts a table, and tells `observe` of progress, on the calling thread.
    pub fn breakdown_with(
        &self,
        by: By,
        mut observe: impl FnMut(Event<'_>),
    ) -> Result<Breakdown, Error> {
        let started = Instant::now();
        self.allow_a_table()?;
        let setup = self.setup()?;
        let n = setup.job.n();
        let rows = self.within_time_limit(|stop| match by {
            By::FirstRow if n == 0 => Ok(vec![Vec::new()]),
            By::FirstRow => self.by_square(&setup.job, 1, stop, &mut observe),
            By::Square => self.by_square(&setup.job, n, stop, &mut observe),
            By::Depth => Ok(vec![by_depth(&setup, stop, &mut observe)?]),
        })?;
        let mut table = Breakdown { by, n, rows, checks: Vec::new(), elapsed: started.elapsed() };
        table.checks = table.compare(&setup.job);
        Ok(table)
    }

    fn allow_a_table(&self) -> Result<(), Error> {
        let clash = if self.unique {
            "a table counts every solution, and a unique count only one of each class"
        } else if self.cross_check {
            "a cross-check compares one number, and a table has many"
        } else if self.shard.is_some() {
            "a shard is part of one count, and a table has many"
        } else if !matches!(self.saving, Saving::Never) {
            "a checkpoint holds one count, and a table has many"
        } else if self.job()?.n() > MAX_N {
            "a table stops at n = 32, even where a symmetric count goes further"
        } else {
            return Ok(());
        };
        Err(Error::Incompatible(clash))
    }

    /// One count for each square of the first `rows` rows, but for those that mirror an earlier one.
    fn by_square(
        &self,
        job: &Job,
        rows: usize,
        stop: &Stop,
        observe: Observer,
    ) -> Result<Vec<Vec<u128>>, Error> {
        let (problem, started) = (job.problem(), Instant::now());
        let first_image = first_images(&problem);
        let row = |row| (0..job.n()).map(move |column| Square::new(row, column));
        let mut counts: BTreeMap<Square, u128> =
            (0..rows).flat_map(row).map(|square| (first_image(square), 0)).collect();

        observe(Event::Began(Stage::Count));
        let total = counts.len();
        for (done, (&square, count)) in counts.iter_mut().enumerate() {
            let part = self.clone().forecast(false).of_problem(with_queen(&problem, square));
            let outcome = execute::run(&part, stop, &mut |event| {
                let Event::Progress(within) = event else { return };
                let (fraction, time) =
                    ((done as f64 + within.fraction) / total as f64, started.elapsed());
                observe(Event::Progress(Progress::steady(
                    Stage::Count,
                    (done, total),
                    fraction,
                    time,
                )));
            })?;
            *count = outcome.count().ok_or(Error::Stopped)?;
        }
        let counts_of = |at| row(at).map(|square| counts[&first_image(square)]).collect();
        Ok((0..rows).map(counts_of).collect())
    }
}

/// Gives the first of a square's images, under the symmetries that the open squares have.
fn first_images(problem: &Problem) -> impl Fn(Square) -> Square {
    let n = problem.n();
    let image = move |symmetry: u8, square: Square| {
        let flipped = |line: usize, bit: u8| if symmetry & bit == 0 { line } else { n - 1 - line };
        let (row, column) = (flipped(square.row(), 1), flipped(square.column(), 2));
        if symmetry & 4 == 0 { Square::new(row, column) } else { Square::new(column, row) }
    };
    let is_open = |square: Square| problem.open()[square.row()] >> square.column() & 1 == 1;
    let squares = || (0..n * n).map(|index| Square::new(index / n, index % n));
    let holds = |&symmetry: &u8| squares().all(|at| is_open(at) == is_open(image(symmetry, at)));
    let symmetries: Vec<u8> = (1..8).filter(holds).collect();
    move |square| symmetries.iter().map(|&by| image(by, square)).fold(square, Square::min)
}

/// The solutions with a queen on `queen`: every square that it attacks is closed.
fn with_queen(problem: &Problem, queen: Square) -> Problem {
    let (n, rules) = (problem.n(), problem.rules());
    let spared = |row: usize| -> u32 {
        let is_spared = |&column: &usize| {
            let (down, across) = (row.abs_diff(queen.row()), column.abs_diff(queen.column()));
            (down, across) == (0, 0) || !rules.attacks(n, down, across)
        };
        (0..n).filter(is_spared).map(|column| 1 << column).sum()
    };
    let open = problem.open().iter().enumerate().map(|(row, open)| open & spared(row));
    Problem::with_open(open.collect()).under(rules, problem.turn())
}

fn by_depth(setup: &Setup, stop: &Stop, observe: Observer) -> Result<Vec<u128>, Error> {
    let problem = setup.job.problem().in_table(Some(By::Depth));
    let plan = setup.wanted.best_plan(&problem).build(&problem)?;
    let counter = plan.counter(setup.simd, setup.threads, setup.memory);
    let (pool, tasks, started) = (thread_pool(setup.threads)?, plan.units(), Instant::now());
    let (mut ways, mut done) = (vec![0; setup.job.n() + 1], 0);
    observe(Event::Began(Stage::Count));
    let count = |task| Ok((task, counter.open(&[task as u32], stop)?.count_alone(&stop.into())?));
    drive(&pool, pool.current_num_threads(), tasks, count, |finished| {
        for (unit, result) in finished {
            plan.add_to(&mut ways, unit, &result);
            done += 1;
        }
        let (fraction, time) = (done as f64 / tasks as f64, started.elapsed());
        observe(Event::Progress(Progress::steady(Stage::Count, (done, tasks), fraction, time)));
    })?;
    if done == tasks { Ok(ways) } else { Err(Error::Stopped) }
}

impl Breakdown {
    /// The number of solutions, as the table gives it.
    pub fn count(&self) -> u128 {
        match self.by {
            By::Depth => self.rows[0][self.n],
            // The empty board's one solution has no queen to be counted by.
            _ if self.n == 0 => 1,
            _ => self.rows[0].iter().sum(),
        }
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

    fn compare(&self, job: &Job) -> Vec<Check> {
        let (n, count) = (self.n, self.count());
        let mut checks = Vec::new();
        let mut check = |published: Option<Published>, quantity, computed| {
            checks.extend(published.map(|value| Check::against(value, quantity, computed)));
        };
        check(job.published(), Quantity::Count, count);

        let is_ordinary = job.is_unconstrained() && !job.board.has_rules();
        let term = |sequence, index| known::term(sequence, index).filter(|_| is_ordinary);
        if self.by == By::Depth {
            check(term(known::NODES, n), Quantity::Nodes, self.rows[0].iter().sum());
        } else {
            // That triangle is numbered straight through its rows, from 1.
            for column in 0..n {
                let published = term(known::FIRST_ROW, n * (n - 1) / 2 + column + 1);
                check(published, Quantity::FirstRow, self.rows[0][column]);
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
        let count = Count::new(6);
        for (by, row) in [(By::FirstRow, 0), (By::Square, 3), (By::Depth, 0)] {
            let mut table = count.breakdown(by).unwrap();
            assert_eq!(table.verdict(), Verdict::Match, "{by}");
            table.rows[row][2] += 1;
            table.checks = table.compare(&count.job().unwrap());
            assert_eq!(table.verdict(), Verdict::Mismatch, "{by}");
        }
    }
}
