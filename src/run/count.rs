//! The settings of a count, their checks, and what a count gives back.

use std::path::PathBuf;
use std::time::Duration;

use super::tally::Tally;
use super::{execute, memory};
use crate::board::Constraints;
use crate::engine::Wanted;
use crate::error::Error;
use crate::event::Event;
use crate::job::{Engine, Job, Named, PlanName, Problem, Rules, Shard, Turn};
use crate::limits::{MAX_N, MAX_PREFIX_ROWS, MAX_SYMMETRIC_N};
use crate::pool::{available_threads, check_threads};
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
    engine: Option<Engine>,
    plan: Option<PlanName>,
    prefix_rows: Option<usize>,
    simd: Option<Simd>,
    threads: Option<usize>,
    memory: Option<u64>,
    time_limit: Option<Duration>,
    pub(super) shard: Option<Shard>,
    pub(super) saving: Saving,
    pub(super) rescue_paths: Vec<PathBuf>,
    forecast: bool,
    pub(super) unique: bool,
    pub(super) cross_check: bool,
    pub(super) stop: Stop,
}

#[derive(Clone, Debug)]
pub(super) enum Saving {
    Never,
    Always(PathBuf),
    After(Duration, PathBuf),
}

/// What a [`Count`] found, and what this run did for it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The result, and its checks.
    pub tally: Tally,
    /// The instructions that were used.
    pub simd: Simd,
    /// The threads that the run could use.
    pub threads: usize,
    /// The time from start to end.
    pub elapsed: Duration,
    /// The steps of the engine's inner loop in this run. They do not depend on the machine.
    pub steps: u64,
    /// The time that this run spent building lists, over all threads.
    pub list_time: Duration,
    /// The file that it saved to, or tried to.
    pub checkpoint: Option<PathBuf>,
    /// Why the last save failed, if it did. The tally is right all the same.
    pub save_error: Option<Error>,
    /// The file of [`Count::rescue_to`] that then took the work, if any could.
    pub rescued: Option<PathBuf>,
}

impl Outcome {
    /// The number of solutions. `None` for a shard, or a run that was stopped.
    pub fn count(&self) -> Option<u128> {
        self.tally.count()
    }
}

/// The settings that have defaults or limits, checked and filled in.
pub(super) struct Setup {
    pub job: Job,
    pub wanted: Wanted,
    pub simd: Simd,
    pub threads: usize,
    pub memory: u64,
    /// The part of `memory` that each thread's stack takes.
    pub stack: u64,
    /// Whether to sample for the time left.
    pub forecast: bool,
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
            engine: None,
            plan: None,
            prefix_rows: None,
            simd: None,
            threads: None,
            memory: None,
            time_limit: None,
            shard: None,
            saving: Saving::Never,
            rescue_paths: Vec::new(),
            forecast: true,
            unique: false,
            cross_check: false,
            stop: Stop::new(),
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

    pub(super) fn of_job(job: &Job) -> Count {
        Count { row_set: job.row_set, ..Count::new(job.n()).of_problem(job.board.clone()) }
    }

    /// By the same means, another problem of the same size.
    pub(super) fn of_problem(self, problem: Problem) -> Count {
        let (rules, turn) = (problem.rules(), problem.turn());
        Count { board: Some(problem), rules, turn, row_set: None, ..self }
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
    /// plain words, and [`Outcome::simd`] says so.
    pub fn simd(mut self, simd: Simd) -> Self {
        self.simd = Some(simd);
        self
    }

    /// The size of the count's own thread pool. The default is [`available_threads`], and no more
    /// than 32 times that many are started.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads);
        self
    }

    /// The memory budget. The default is four fifths of what the process may use.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.memory = Some(bytes);
        self
    }

    /// Counts only this part. See [`Merge`](crate::Merge) for adding the parts up.
    pub fn shard(mut self, shard: Shard) -> Self {
        self.shard = Some(shard);
        self
    }

    /// Saves finished units to this file every few seconds, and goes on from it if it exists.
    /// Replaces any [`autosave`](Self::autosave).
    pub fn checkpoint(mut self, path: impl Into<PathBuf>) -> Self {
        self.saving = Saving::Always(path.into());
        self
    }

    /// Starts saving to this file once the run has lasted `after`, and makes its directory then.
    /// It never goes on from the file. Replaces any [`checkpoint`](Self::checkpoint).
    pub fn autosave(mut self, path: impl Into<PathBuf>, after: Duration) -> Self {
        self.saving = Saving::After(after, path.into());
        self
    }

    /// If the last save fails, saves to the first of these files that can be written, and makes
    /// its directory. A count can go on from that file. See [`Outcome::rescued`].
    pub fn rescue_to(mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.rescue_paths = paths.into_iter().map(Into::into).collect();
        self
    }

    /// Whether [`run_with`](Self::run_with) may sample the work ahead, on one more thread, so that
    /// a long count knows its time left early. It does by default. Turn it off to measure speed.
    pub fn forecast(mut self, forecast: bool) -> Self {
        self.forecast = forecast;
        self
    }

    /// Also counts up to rotation and reflection, into [`Tally::unique`].
    pub fn unique(mut self, unique: bool) -> Self {
        self.unique = unique;
        self
    }

    /// Also counts with a second engine, into [`Tally::cross_check`]. That count is not saved.
    pub fn cross_check(mut self, cross_check: bool) -> Self {
        self.cross_check = cross_check;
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
        self.stop = stop.clone();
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
        self.time_limit = Some(limit);
        self
    }

    /// Counts in silence.
    pub fn run(&self) -> Result<Outcome, Error> {
        self.clone().forecast(false).run_with(|_| {})
    }

    /// Counts, and tells `observe` what happens. It is called on this thread, which also saves the
    /// checkpoint, so it should return promptly.
    pub fn run_with(&self, mut observe: impl FnMut(Event<'_>)) -> Result<Outcome, Error> {
        self.within_time_limit(|stop| execute::run(self, stop, &mut observe))
    }

    pub(super) fn within_time_limit<T>(
        &self,
        run: impl FnOnce(&Stop) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let Some(limit) = self.time_limit else { return run(&self.stop) };
        (self.stop.within(limit, run))
            .map_err(|error| Error::ThreadsRefused { threads: 1, reason: error.to_string() })?
    }

    pub(super) fn setup(&self) -> Result<Setup, Error> {
        let job = self.job()?;
        if self.unique {
            job.allow_unique()?;
        }
        self.check_combinations()?;
        let wanted = self.wanted()?;
        let simd = self.simd.unwrap_or_else(Simd::best);
        if !simd.is_available() {
            return Err(Error::SimdUnavailable(simd));
        }
        Ok(Setup {
            job,
            wanted,
            simd,
            threads: check_threads(self.threads.unwrap_or_else(available_threads))?,
            memory: self.memory.unwrap_or_else(memory::default_budget),
            stack: memory::per_thread(),
            forecast: self.forecast,
        })
    }

    pub(super) fn job(&self) -> Result<Job, Error> {
        if self.n > MAX_N && self.turn.is_none() {
            return Err(Error::BoardTooLarge(self.n));
        }
        if self.n > MAX_SYMMETRIC_N || self.is_too_large_a_puzzle {
            return Err(Error::SymmetricBoardTooLarge(self.n));
        }
        let board = self.board.clone().unwrap_or_else(|| Problem::whole(self.n));
        Job::new(board.under(self.rules, self.turn), self.row_set)
    }

    /// The narrowest of the engine, the plan and the prefix rows, provided that they agree.
    pub(super) fn wanted(&self) -> Result<Wanted, Error> {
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

    fn check_combinations(&self) -> Result<(), Error> {
        let clash = if self.shard.is_some() && self.unique {
            "a unique count needs the total, which comes from merging, not from one shard"
        } else if self.shard.is_some() && self.cross_check {
            "a cross-check cannot compare one shard, since each engine has its own"
        } else {
            return Ok(());
        };
        Err(Error::Incompatible(clash))
    }
}
