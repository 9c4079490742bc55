//! Which of a unit's counts is right: one that two counts agree on.
//!
//! Where the recorded count and the second one differ, a third decides. It is always made by code
//! that the count does not share. A third count by the kernel could only repeat a fault of that
//! kernel, and would outvote the search that had found it.

use crate::checkpoint::{Ledger, Pass, Purpose, Record, Results};

#[derive(Clone, Copy)]
pub(in crate::run) enum Decision<'a> {
    /// There is no second count.
    Unchecked,
    /// The counts differ, and no two agree.
    Open,
    /// The right result, as the audit counted it. Any other count of the unit is wrong.
    Right(&'a Record),
}

pub(super) fn third_pass(audit: &Ledger) -> Pass {
    Pass::Extra(Purpose::ThirdCount, audit.header.plan)
}

pub(in crate::run) fn decide<'a>(unit: u32, counts: &Results, audit: &'a Ledger) -> Decision<'a> {
    let (seconds, thirds) = (audit.main(), audit.results(third_pass(audit)));
    let Some(second) = seconds.get(unit) else { return Decision::Unchecked };
    let third_that_agrees_with =
        |others: &Results| thirds.all_of(unit).find(|third| others.holds(unit, &third.result));
    let is_undisputed = seconds.all_of(unit).count() == 1 && counts.holds(unit, &second.result);
    (is_undisputed.then_some(second))
        .or_else(|| third_that_agrees_with(seconds))
        .or_else(|| third_that_agrees_with(counts))
        .map_or(Decision::Open, Decision::Right)
}

impl Decision<'_> {
    /// Whether every recorded count of the unit is shown to be right.
    pub fn confirms(self, unit: u32, counts: &Results) -> bool {
        let Decision::Right(right) = self else { return false };
        counts.all_of(unit).all(|record| record.result == right.result)
    }
}
