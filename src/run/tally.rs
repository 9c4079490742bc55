//! The sum of a job's finished units, and every check that can be made of it.

use std::fmt;
use std::time::Duration;

use rayon::ThreadPool;

use crate::checkpoint::Header;
use crate::event::{Event, Observer, Stage};
use crate::job::{Engine, Job, Rules, Shard, Turn};
use crate::stop::{Stop, Stopped};
use crate::{known, symmetric};

/// What is known of a count, whether it is whole, a shard, or unfinished.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tally {
    /// The engine that counted.
    pub engine: Engine,
    /// The name and version of its plan, which defines the units.
    pub plan: String,
    /// The shard, if only one was counted.
    pub shard: Option<Shard>,
    /// The sum of the finished units. For the answer, see [`count`](Self::count).
    pub partial: u128,
    /// The finished units, those of a checkpoint included.
    pub units_done: usize,
    /// All units of the job, or of its shard.
    pub units_total: usize,
    /// The processor time that the finished units took, over all threads and runs.
    pub core_time: Duration,
    /// The counts up to symmetry, if they were asked for and reached.
    pub unique: Option<Unique>,
    /// The second engine's count, if it was asked for and reached.
    pub cross_check: Option<CrossCheck>,
    /// The stage after the count that a [`Stop`] cut short, if any.
    pub stopped_in: Option<Stage>,
    job: Job,
    cost_done: u64,
    cost_total: u64,
}

/// The solutions up to symmetry, and the symmetric ones from which that number follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unique {
    /// Solutions up to rotation and reflection (OEIS A002562). `None` if Burnside's lemma gives no
    /// whole number, which proves a count wrong.
    pub classes: Option<u128>,
    /// Solutions that a half turn leaves unchanged (OEIS A032522).
    pub half_turn: u128,
    /// Solutions that a quarter turn leaves unchanged (OEIS A033148).
    pub quarter_turn: u128,
}

/// The same problem, counted by another engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CrossCheck {
    /// The second engine.
    pub engine: Engine,
    /// Its count.
    pub count: u128,
}

/// A comparison of a computed number with one from elsewhere.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Check {
    /// Which number.
    pub quantity: Quantity,
    /// Our value.
    pub computed: u128,
    /// The other value.
    pub expected: u128,
    /// Where that comes from, such as `OEIS A000170`.
    pub source: String,
}

/// A number that can be checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quantity {
    /// [`Tally::count`].
    Count,
    /// [`Unique::classes`].
    Unique,
    /// [`Unique::half_turn`].
    HalfTurn,
    /// [`Unique::quarter_turn`].
    QuarterTurn,
    /// A number in the top row of a [`Breakdown`](crate::Breakdown).
    FirstRow,
    /// The sum of a row or a column of a table by square.
    Line,
    /// The sum of a table by depth.
    Nodes,
}

/// The outcome of all checks together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The count agrees with a published one or with a second engine, and no check failed.
    Match,
    /// A check failed.
    Mismatch,
    /// There is nothing to compare the count with.
    Unknown,
}

impl Tally {
    pub(crate) fn new(header: &Header, shard: Option<Shard>, units: usize, cost: u64) -> Tally {
        Tally {
            engine: header.plan.engine(),
            plan: header.plan.to_string(),
            shard,
            partial: 0,
            units_done: 0,
            units_total: units,
            core_time: Duration::ZERO,
            unique: None,
            cross_check: None,
            stopped_in: None,
            job: header.job.clone(),
            cost_done: 0,
            cost_total: cost,
        }
    }

    pub(crate) fn add(&mut self, count: u128, cost: u64, time: Duration) {
        self.partial += count;
        self.units_done += 1;
        self.cost_done += cost;
        self.core_time += time;
    }

    /// The modelled cost of the finished units, and of all.
    pub(crate) fn costs(&self) -> (u64, u64) {
        (self.cost_done, self.cost_total)
    }

    /// The size of the board.
    pub fn n(&self) -> usize {
        self.job.n()
    }

    /// The row set that the count was kept to.
    pub fn row_set(&self) -> Option<u32> {
        self.job.row_set
    }

    /// How its queens attack.
    pub fn rules(&self) -> Rules {
        self.job.board.rules()
    }

    /// The turn that leaves its solutions unchanged, if only those were counted.
    pub fn symmetric(&self) -> Option<Turn> {
        self.job.board.turn()
    }

    /// Whether given queens or blocked squares close any square.
    pub fn is_constrained(&self) -> bool {
        self.job.board.has_closed_squares()
    }

    /// The number of solutions. `None` for a shard, and while units are missing.
    pub fn count(&self) -> Option<u128> {
        (self.shard.is_none() && self.units_done == self.units_total).then_some(self.partial)
    }

    /// Whether all that was asked for is done, be that only a shard.
    pub fn is_finished(&self) -> bool {
        self.units_done == self.units_total && self.stopped_in.is_none()
    }

    /// The finished part of the units, from 0 to 1, weighed by their cost.
    pub fn fraction_done(&self) -> f64 {
        if self.cost_total == 0 { 1.0 } else { self.cost_done as f64 / self.cost_total as f64 }
    }

    /// The comparison of the count with its published value, where there is one.
    pub fn published(&self) -> Option<Check> {
        Some(Check::against(self.job.published()?, Quantity::Count, self.count()?))
    }

    /// Every comparison that can be made, the failed ones too.
    pub fn checks(&self) -> Vec<Check> {
        let second = self.cross_check.map(|CrossCheck { engine, count }| Check {
            quantity: Quantity::Count,
            computed: self.partial,
            expected: count,
            source: format!("the {engine} engine"),
        });
        let symmetric =
            self.unique.filter(|_| self.rules().is_ordinary()).into_iter().flat_map(|unique| {
                [
                    (Quantity::Unique, known::UNIQUE, unique.classes),
                    (Quantity::HalfTurn, known::HALF_TURN, Some(unique.half_turn)),
                    (Quantity::QuarterTurn, known::QUARTER_TURN, Some(unique.quarter_turn)),
                ]
            });
        let symmetric = symmetric.filter_map(|(quantity, sequence, computed)| {
            Some(Check::against(known::term(sequence, self.n())?, quantity, computed?))
        });
        self.published().into_iter().chain(second).chain(symmetric).collect()
    }

    /// Sums up [`checks`](Self::checks), and the test that Burnside's lemma gives.
    pub fn verdict(&self) -> Verdict {
        let is_indivisible = self.unique.is_some_and(|unique| unique.classes.is_none());
        if is_indivisible { Verdict::Mismatch } else { Verdict::on(&self.checks()) }
    }

    /// Fills in `unique`, if the count is whole.
    pub(crate) fn count_unique(&mut self, pool: &ThreadPool, stop: &Stop, observe: Observer) {
        let (n, Some(total)) = (self.n(), self.count()) else { return };
        observe(Event::Began(Stage::Symmetric));
        let count = |turn| symmetric::count(n, self.rules(), turn, stop);
        let search = || Ok((count(Turn::Half)?, count(Turn::Quarter)?));
        match pool.install(search) {
            Ok((half_turn, quarter_turn)) => {
                let classes = symmetric::unique(n, total, half_turn, quarter_turn);
                self.unique = Some(Unique { classes, half_turn, quarter_turn });
            }
            Err(Stopped) => self.stopped_in = Some(Stage::Symmetric),
        }
    }
}

impl Verdict {
    pub(super) fn on(checks: &[Check]) -> Verdict {
        if !checks.iter().all(Check::passed) {
            Verdict::Mismatch
        } else if checks.iter().any(|check| check.quantity == Quantity::Count) {
            Verdict::Match
        } else {
            Verdict::Unknown
        }
    }
}

impl Check {
    pub(super) fn against(
        published: known::Published,
        quantity: Quantity,
        computed: u128,
    ) -> Check {
        Check { quantity, computed, expected: published.value, source: published.source }
    }

    /// Whether the two values are equal.
    pub fn passed(&self) -> bool {
        self.computed == self.expected
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Quantity::Count => "the count",
            Quantity::Unique => "the unique count",
            Quantity::HalfTurn => "the half-turn count",
            Quantity::QuarterTurn => "the quarter-turn count",
            Quantity::FirstRow => "the top row",
            Quantity::Line => "the sum of a row or column",
            Quantity::Nodes => "the sum over all depths",
        })
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Verdict::Match => "match",
            Verdict::Mismatch => "mismatch",
            Verdict::Unknown => "unknown",
        })
    }
}
