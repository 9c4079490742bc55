//! One solution: the choice of method, and the check of whatever it finds.

mod diagonals;
mod effort;
mod exact;
mod first;
mod formula;
mod local;
mod remainder;

pub use effort::SolveProgress;

pub(crate) use exact::is_completable;

use effort::Effort;
use exact::{Expect, Whole};
use remainder::Remainder;

use crate::board::{Constraints, Error, MAX_BITMASK_SIZE, Solution, within_limit};
use crate::stop::{Stop, Stopped};

/// Up to here the first solution of an open board comes at once.
const MAX_QUICK_FIRST: usize = 24;

/// How often local search starts afresh before an exact search takes over, where there is one.
const ATTEMPTS_BEFORE_EXACT: usize = 3;

/// The same above n = 64. It is more, so that seeds which needed many attempts keep their boards.
const ATTEMPTS_BEFORE_EXACT_REMAINDER: usize = 128;

/// Each row's column, or `None` if there is no solution.
type Found = Result<Option<Vec<u32>>, Stopped>;

/// How to look for a solution.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// `First` for an open board up to n = 24 with no seed, and `Local` for all else.
    #[default]
    Auto,
    /// The lexicographically first solution, with at most 64 rows to fill. The time grows steeply
    /// with those.
    First,
    /// Local search from a random start, in time and memory linear in n.
    ///
    /// With at most 64 rows to fill, an exact search takes over if it fails, so there it always
    /// has an answer. With more, and no solution, it may run until it is stopped.
    Local,
    /// An explicit construction, which stores no board. It cannot keep constraints.
    Formula,
}

/// A search for one solution.
///
/// ```
/// use nq_par::board::{Constraints, Method, Solve};
///
/// let first = Solve::new(&Constraints::new(8)?).method(Method::First).run()?;
/// assert!(first.is_some_and(|first| first.columns().eq([0, 4, 7, 5, 2, 6, 1, 3])));
///
/// let large = Solve::new(&Constraints::new(10_000)?).seed(7).run()?;
/// assert!(large.is_some());
///
/// assert_eq!(Solve::new(&Constraints::new(3)?).run()?, None);
/// # Ok::<(), nq_par::board::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Solve<'a> {
    constraints: &'a Constraints,
    method: Method,
    seed: Option<u64>,
    stop: Stop,
}

impl<'a> Solve<'a> {
    /// A search for a solution that keeps the given queens and avoids the blocked squares.
    pub fn new(constraints: &'a Constraints) -> Solve<'a> {
        Solve { constraints, method: Method::Auto, seed: None, stop: Stop::new() }
    }

    /// Sets the method.
    pub fn method(self, method: Method) -> Self {
        Solve { method, ..self }
    }

    /// Seeds local search, which gives the same board for the same seed on every platform.
    /// The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Solve { seed: Some(seed), ..self }
    }

    /// Lets another thread, or the progress callback, end the search.
    pub fn stop(self, stop: &Stop) -> Self {
        Solve { stop: stop.clone(), ..self }
    }

    /// The method that will run, which is never [`Method::Auto`].
    pub fn chosen_method(&self) -> Method {
        let is_quick = self.constraints.is_empty() && self.constraints.n() <= MAX_QUICK_FIRST;
        match self.method {
            Method::Auto if is_quick && self.seed.is_none() => Method::First,
            Method::Auto => Method::Local,
            method => method,
        }
    }

    /// A solution that has passed its check, or `None` if it is proved that there is none.
    ///
    /// # Errors
    /// If the method does not take this size, a seed or constraints, or if the search is stopped.
    pub fn run(&self) -> Result<Option<Solution>, Error> {
        self.run_with(|_| {})
    }

    /// The same as [`run`](Self::run), and calls `report` many times a second while it searches.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub fn run_with(
        &self,
        mut report: impl FnMut(SolveProgress),
    ) -> Result<Option<Solution>, Error> {
        let (constraints, n) = (self.constraints, self.constraints.n());
        let effort = &mut Effort::new(&self.stop, &mut report);
        let found = match self.chosen_method() {
            Method::First | Method::Formula if self.seed.is_some() => {
                return Err(Error::Incompatible("only local search takes a seed; leave it out"));
            }
            Method::Formula if !constraints.is_empty() => {
                return Err(Error::Incompatible(
                    "the formula cannot keep given queens or blocked squares; use another method",
                ));
            }
            Method::Formula => Ok(formula::solution(n)),
            Method::First => {
                if !self.is_exact() {
                    within_limit("the search for the first solution", n, MAX_BITMASK_SIZE)?;
                }
                self.search(Solve::first, effort)
            }
            Method::Auto | Method::Local => self.search(Solve::local, effort),
        };
        found.map_err(|Stopped| Error::Stopped)?.map(Solution::checked).transpose()
    }

    /// Whether so few rows are left to fill that the exact search can take them.
    fn is_exact(&self) -> bool {
        self.constraints.n() <= self.constraints.queens().len() + MAX_BITMASK_SIZE
    }

    fn search(
        &self,
        method: fn(&Self, &mut Effort) -> Found,
        effort: &mut Effort,
    ) -> Result<Option<Solution>, Stopped> {
        let constraints = self.constraints;
        let is_blocked = |&queen| constraints.is_blocked(queen);
        if constraints.attacking_pair().is_some() || constraints.queens().iter().any(is_blocked) {
            return Ok(None);
        }
        Ok(method(self, effort)?.map(Solution::stored))
    }

    fn first(&self, effort: &mut Effort) -> Found {
        if self.constraints.n() <= MAX_BITMASK_SIZE {
            return first::search(self.constraints.open_rows(), &Whole, effort);
        }
        let rest = Remainder::of(self.constraints);
        Ok(first::search(rest.open_rows(), &rest, effort)?.map(|found| rest.put_back(&found)))
    }

    fn local(&self, effort: &mut Effort) -> Found {
        let (constraints, seed) = (self.constraints, self.seed.unwrap_or(0));
        let is_small = constraints.n() <= MAX_BITMASK_SIZE;
        let attempts = match (is_small, self.is_exact()) {
            (true, _) => ATTEMPTS_BEFORE_EXACT,
            (false, true) => ATTEMPTS_BEFORE_EXACT_REMAINDER,
            (false, false) => return local::search(constraints, seed, usize::MAX, effort),
        };
        if let Some(found) = local::search(constraints, seed, attempts, effort)? {
            return Ok(Some(found));
        } else if is_small {
            return exact::complete(
                &constraints.open_rows(),
                &Whole,
                Expect::Solution,
                seed,
                effort,
            );
        }
        let rest = Remainder::of(constraints);
        let found = exact::complete(&rest.open_rows(), &rest, Expect::Solution, seed, effort)?;
        Ok(found.map(|found| rest.put_back(&found)))
    }
}
