//! The settings of a count, and their checks.

use std::path::PathBuf;
use std::time::Duration;

use super::passes::check_request;
use crate::board::Constraints;
use crate::checkpoint::Request;
use crate::engine::Wanted;
use crate::error::Error;
use crate::job::{By, Engine, Named, PlanName, Problem, Rules, Shard, Turn};
use crate::limits::{MAX_N, MAX_PREFIX_ROWS, MAX_SYMMETRIC_N};
use crate::run::options::{Destination, Options};
use crate::simd::Simd;
use crate::stop::Stop;

/// Counts solutions. Settings are checked when it runs.
///
/// ```
/// use nq_par::{Count, Engine, Verdict};
///
/// let outcome = Count::new(10).engine(Engine::Backtrack).threads(2).run()?;
/// assert_eq!(outcome.count(), Some(724));
/// assert_eq!(outcome.tally.verdict(), Verdict::Match);
/// # Ok::<(), nq_par::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Count {
    n: usize,
    /// Where some squares are closed.
    board: Option<Problem>,
    /// Whether squares are closed on a board too large for that.
    is_too_large_a_puzzle: bool,
    rules: Rules,
    turn: Option<Turn>,
    row_set: Option<u32>,
    by: Option<By>,
    engine: Option<Engine>,
    plan: Option<PlanName>,
    prefix_rows: Option<usize>,
    pub(in crate::run) request: Request,
    pub(in crate::run) options: Options,
}

impl Count {
    /// A count of the n x n board, for n up to [`MAX_N`] unless it is [`symmetric`](Self::symmetric).
    pub fn new(n: usize) -> Count {
        Count {
            n,
            board: None,
            is_too_large_a_puzzle: false,
            rules: Rules::default(),
            turn: None,
            row_set: None,
            by: None,
            engine: None,
            plan: None,
            prefix_rows: None,
            request: Request::default(),
            options: Options { forecast: true, ..Options::default() },
        }
    }

    /// A count of the solutions that keep the given queens and avoid the blocked squares.
    ///
    /// ```
    /// use nq_par::Count;
    /// use nq_par::board::{Constraints, Square};
    ///
    /// let nauck = Constraints::new(8)?.place([Square::parse("b4", 8)?, Square::parse("d5", 8)?])?;
    /// assert_eq!(Count::completions(nauck).run()?.count(), Some(2));
    /// # Ok::<(), nq_par::Error>(())
    /// ```
    pub fn completions(constraints: Constraints) -> Count {
        let open = || constraints.open_rows().iter().map(|&row| row as u32).collect();
        // A larger board is refused when it runs.
        let board = (constraints.n() <= MAX_N).then(|| Problem::with_open(open()));
        let is_too_large_a_puzzle = board.is_none() && !constraints.is_empty();
        Count { board, is_too_large_a_puzzle, ..Count::new(constraints.n()) }
    }

    /// The count of a problem that a file names.
    pub(in crate::run) fn of_problem(problem: &Problem) -> Count {
        Count {
            board: Some(problem.without_row_set()),
            rules: problem.rules(),
            turn: problem.turn(),
            row_set: problem.row_set(),
            by: problem.by(),
            ..Count::new(problem.n())
        }
    }

    /// Counts queens that attack by these rules.
    pub fn rules(mut self, rules: Rules) -> Self {
        self.rules = rules;
        self
    }

    /// Counts only the solutions that this turn leaves unchanged, which is far quicker than
    /// counting all. A board with no closed square may then have up to [`MAX_SYMMETRIC_N`] lines.
    ///
    /// ```
    /// use nq_par::{Count, Turn};
    ///
    /// assert_eq!(Count::new(20).symmetric(Turn::Quarter).run()?.count(), Some(480));
    /// # Ok::<(), nq_par::Error>(())
    /// ```
    pub fn symmetric(mut self, turn: Turn) -> Self {
        self.turn = Some(turn);
        self
    }

    /// Counts only the solutions whose queens on even squares stand in exactly these rows: bit r
    /// for row r. Over all row sets, these counts add up to the whole.
    pub fn row_set(mut self, rows: u32) -> Self {
        self.row_set = Some(rows);
        self
    }

    /// Counts a table in place of one number. [`Tally::table`](crate::Tally::table) gives it.
    pub fn by(mut self, by: By) -> Self {
        self.by = Some(by);
        self
    }

    /// The default is the checkpoint's engine, or else the faster kind for the problem. A
    /// checkpoint of this engine goes on under its own plan, even where a newer one exists.
    pub fn engine(mut self, engine: Engine) -> Self {
        self.engine = Some(engine);
        self
    }

    /// Insists on this plan, and so on its engine. The default is the checkpoint's plan, or else
    /// the best for the problem, which never depends on the machine.
    pub fn plan(mut self, plan: PlanName) -> Self {
        self.plan = Some(plan);
        self
    }

    /// Uses [`Engine::Backtrack`], with tasks that fix this many rows, from 1 to 8.
    pub fn prefix_rows(mut self, rows: usize) -> Self {
        self.prefix_rows = Some(rows);
        self
    }

    /// The default is [`Simd::best`]. An engine that has no use for these instructions counts in
    /// plain words, and [`Outcome::simd`](crate::Outcome::simd) says so.
    pub fn simd(mut self, simd: Simd) -> Self {
        self.options.simd = Some(simd);
        self
    }

    /// The size of the count's own thread pool. The default is [`available_threads`](crate::available_threads), and no more
    /// than 32 times that many are started.
    pub fn threads(mut self, threads: usize) -> Self {
        self.options.threads = Some(threads);
        self
    }

    /// The memory budget. The default is four fifths of what the process may use.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.options.memory = Some(bytes);
        self
    }

    /// Counts only this part. See [`Merge`](crate::Merge) for adding the parts up.
    pub fn shard(mut self, shard: Shard) -> Self {
        self.request.shard = Some(shard);
        self.request.in_campaign = self.options.destination.is_campaign();
        self
    }

    /// Saves finished units to this file every few seconds, and goes on from it if it exists.
    /// Replaces any [`autosave`](Self::autosave).
    pub fn checkpoint(self, path: impl Into<PathBuf>) -> Self {
        self.saving_to(Destination::Checkpoint(path.into()))
    }

    /// Starts saving to this file once the run has lasted `after`, or is stopped with some units
    /// finished, and makes its directory then. It never goes on from the file. Replaces any
    /// [`checkpoint`](Self::checkpoint).
    pub fn autosave(self, path: impl Into<PathBuf>, after: Duration) -> Self {
        self.saving_to(Destination::Autosave(after, path.into()))
    }

    /// Counts only the units that no checkpoint in this directory holds, and saves them to a new
    /// file there. Any number of runs, with any shards, can share the directory. A shard then gets
    /// long runs of neighbouring units, and not those that it gets with a checkpoint of its own.
    ///
    /// ```
    /// use nq_par::{Count, Shard};
    ///
    /// let directory = tempfile::tempdir()?;
    /// let count = Count::new(10).campaign(directory.path());
    /// let first = count.clone().shard(Shard::new(1, 3)?).run()?;
    /// let rest = count.run()?;
    /// assert_eq!(rest.count(), Some(724));
    /// assert_eq!(first.effort.units_counted + rest.effort.units_counted, rest.tally.units_total);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn campaign(self, directory: impl Into<PathBuf>) -> Self {
        self.saving_to(Destination::Campaign(directory.into()))
    }

    pub(in crate::run) fn saving_to(mut self, destination: Destination) -> Self {
        self.request.in_campaign = destination.is_campaign();
        self.options.destination = destination;
        self
    }

    /// Notes in the checkpoint that the caller will go on to count larger boards in the same way,
    /// up to this size. See [`Status::last_size`](crate::Status::last_size).
    pub fn followed_by_sizes_to(mut self, last_size: usize) -> Self {
        self.request.last_size = Some(last_size).filter(|&last| last > self.n);
        self
    }

    /// If the last save fails, saves to the first of these files that can be written, and makes
    /// its directory. A count can go on from that file. See [`Outcome::rescued`](crate::Outcome::rescued).
    pub fn rescue_to(mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.options.rescue_paths = paths.into_iter().map(Into::into).collect();
        self
    }

    /// Whether [`run_with`](Self::run_with) may sample the work ahead, on one more thread, so that
    /// a long count knows its time left early. It does by default. Turn it off to measure speed.
    pub fn forecast(mut self, forecast: bool) -> Self {
        self.options.forecast = forecast;
        self
    }

    /// Also counts up to rotation and reflection, into [`Tally::unique`](crate::Tally::unique).
    pub fn unique(mut self, unique: bool) -> Self {
        self.request.unique = unique;
        self
    }

    /// Also counts with a second engine, into [`Tally::cross_check`](crate::Tally::cross_check).
    pub fn cross_check(mut self, cross_check: bool) -> Self {
        self.request.cross_check = cross_check;
        self
    }

    /// Lets `stop` end the run early. That is no error: the outcome holds the finished units. Only
    /// a stop that cuts short the reading of a very large checkpoint gives [`Error::Stopped`].
    ///
    /// ```
    /// use nq_par::{Count, Event, Stop};
    ///
    /// let stop = Stop::new();
    /// let outcome = Count::new(22).stop(&stop).run_with(|event| {
    ///     if let Event::Progress(progress) = event {
    ///         println!("{:.1}%", 100.0 * progress.fraction);
    ///         stop.request();
    ///     }
    /// })?;
    /// assert_eq!(outcome.count(), None);
    /// # Ok::<(), nq_par::Error>(())
    /// ```
    pub fn stop(mut self, stop: &Stop) -> Self {
        self.options.stop = stop.clone();
        self
    }

    /// Ends the run after this time, as a [`stop`](Self::stop) would, but without requesting it.
    ///
    /// ```
    /// use std::time::Duration;
    ///
    /// let outcome = nq_par::Count::new(22).time_limit(Duration::from_millis(50)).run()?;
    /// assert!(!outcome.tally.is_finished());
    /// # Ok::<(), nq_par::Error>(())
    /// ```
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.options.time_limit = Some(limit);
        self
    }

    /// The problem and the choice of plan, provided that the settings go together.
    pub(in crate::run) fn checked(&self) -> Result<(Problem, Wanted), Error> {
        let problem = self.problem()?;
        check_request(&self.request, &problem)?;
        Ok((problem, self.wanted()?))
    }

    fn problem(&self) -> Result<Problem, Error> {
        if self.n > MAX_N && self.turn.is_none() {
            return Err(Error::BoardTooLarge(self.n));
        }
        if self.n > MAX_SYMMETRIC_N || self.is_too_large_a_puzzle {
            return Err(Error::SymmetricBoardTooLarge(self.n));
        }
        let board = self.board.clone().unwrap_or_else(|| Problem::whole(self.n));
        let board = self.row_set.into_iter().fold(board, Problem::within_row_set);
        board.under(self.rules, self.turn).in_table(self.by).checked()
    }

    /// The narrowest of the engine, the plan and the prefix rows, provided that they agree.
    fn wanted(&self) -> Result<Wanted, Error> {
        let mut wanted = self.engine.map_or(Wanted::Any, Wanted::Engine);
        if let Some(prefix_rows) = self.prefix_rows {
            let plan = PlanName(Named::Backtrack1 { prefix_rows });
            if !wanted.accepts(plan) {
                return Err(Error::Incompatible(
                    "prefix rows belong to the backtrack engine, and another engine was asked for",
                ));
            }
            if !(1..=MAX_PREFIX_ROWS).contains(&prefix_rows) {
                return Err(Error::PrefixRowsOutOfRange(prefix_rows));
            }
            wanted = Wanted::Plan(plan);
        }
        match self.plan {
            None => Ok(wanted),
            Some(plan) if wanted.accepts(plan) => Ok(Wanted::Plan(plan)),
            Some(_) => Err(Error::Incompatible(
                "a plan fixes the engine and the prefix rows, and others were asked for",
            )),
        }
    }
}
