//! The sum of a job's finished units.

use std::time::Duration;

use super::check::{Check, Quantity, Verdict};
use super::table::{Breakdown, solutions};
use super::unique::Unique;
use crate::checkpoint::{Header, Results};
use crate::event::Stage;
use crate::job::{Engine, PlanName, Problem, Rules, Shard, Turn};
use crate::known;
use crate::run::deal::Share;
use crate::run::planned::Planned;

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
    /// The stage after the count that a [`Stop`](crate::Stop) cut short, if any.
    pub stopped_in: Option<Stage>,
    /// The finished units of that stage, and all of its units.
    pub stage_units: Option<(usize, usize)>,
    problem: Problem,
    /// The sum of the finished units' results. `None` for an audit, whose units are only a sample.
    answer: Option<Vec<u128>>,
    cost_done: u64,
    cost_total: u64,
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

impl Tally {
    /// Adds up the results of a share's units.
    pub(in crate::run) fn of(planned: &Planned, share: &Share, results: &Results) -> Tally {
        let problem = &planned.header.problem;
        let mut tally = Tally::empty(&planned.header, share.shard, share.len, share.cost);
        let mut answer = vec![0; problem.numbers_in_answer()];
        for record in share.runs.iter().flat_map(|run| results.within(run.clone())) {
            planned.plan.add_to(&mut answer, record.unit as usize, &record.result);
            tally.units_done += 1;
            tally.cost_done += planned.cost(record.unit);
            tally.core_time += record.time();
        }
        let partial = solutions(problem.by(), problem.n(), &answer);
        Tally { partial, answer: Some(answer), ..tally }
    }

    /// How far an audit is, by the number of its units. It has no sum.
    pub(in crate::run) fn of_an_audit(
        header: &Header,
        shard: Option<Shard>,
        (units_done, units_total): (usize, usize),
        core_time: Duration,
    ) -> Tally {
        let empty = Tally::empty(header, shard, units_total, units_total as u64);
        Tally { units_done, cost_done: units_done as u64, core_time, ..empty }
    }

    fn empty(header: &Header, shard: Option<Shard>, units_total: usize, cost_total: u64) -> Tally {
        Tally {
            engine: header.plan.engine(),
            plan: header.plan.to_string(),
            shard,
            partial: 0,
            units_done: 0,
            units_total,
            core_time: Duration::ZERO,
            unique: None,
            cross_check: None,
            stopped_in: None,
            stage_units: None,
            problem: header.problem.clone(),
            answer: None,
            cost_done: 0,
            cost_total,
        }
    }

    /// The modelled cost of all its units.
    pub(in crate::run) fn cost(&self) -> u64 {
        self.cost_total
    }

    /// What is counted.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The theorem that gave the answer, if nothing had to be counted.
    pub fn theorem(&self) -> Option<&'static str> {
        self.plan.parse::<PlanName>().ok()?.theorem()
    }

    /// The size of the board.
    pub fn n(&self) -> usize {
        self.problem.n()
    }

    /// The row set that the count was kept to.
    pub fn row_set(&self) -> Option<u32> {
        self.problem.row_set()
    }

    /// How its queens attack.
    pub fn rules(&self) -> Rules {
        self.problem.rules()
    }

    /// The turn that leaves its solutions unchanged, if only those were counted.
    pub fn symmetric(&self) -> Option<Turn> {
        self.problem.turn()
    }

    /// Whether given queens or blocked squares close any square.
    pub fn is_constrained(&self) -> bool {
        self.problem.constraints_in_hex().is_some()
    }

    /// The number of solutions. `None` for a shard, and while units are missing.
    pub fn count(&self) -> Option<u128> {
        self.whole_answer().map(|_| self.partial)
    }

    /// The table, if the count is [`by`](crate::Count::by) something and is whole.
    pub fn table(&self) -> Option<Breakdown> {
        Breakdown::new(&self.problem, self.whole_answer()?, self.core_time)
    }

    fn whole_answer(&self) -> Option<&[u128]> {
        let is_whole = self.shard.is_none() && self.units_done == self.units_total;
        self.answer.as_deref().filter(|_| is_whole)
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
        Some(Check::against(known::count(&self.problem)?, Quantity::Count, self.count()?))
    }

    /// Every comparison that can be made, the failed ones too.
    pub fn checks(&self) -> Vec<Check> {
        if let Some(table) = self.table() {
            return table.checks;
        }
        let second = self.cross_check.map(|CrossCheck { engine, count }| Check {
            quantity: Quantity::Count,
            computed: self.partial,
            expected: count,
            source: format!("the {engine} engine"),
        });
        let symmetric = self.unique.into_iter().flat_map(|unique| unique.checks(&self.problem));
        self.published().into_iter().chain(second).chain(symmetric).collect()
    }

    /// Sums up [`checks`](Self::checks), and the test that Burnside's lemma gives.
    pub fn verdict(&self) -> Verdict {
        let is_indivisible = self.unique.is_some_and(|unique| unique.classes.is_none());
        if is_indivisible { Verdict::Mismatch } else { Verdict::on(&self.checks()) }
    }
}
