//! The split engine against the reference, the plain search and the manual.

mod counts;
mod frozen;
mod limits;
mod widths;

use super::SplitPlan;
use super::counter::SplitCounter;
use crate::engine::{Counter, Plan, Problem};
use crate::simd::lines::AnyBackend;
use crate::stop::Stop;

fn unit_counts(plan: &SplitPlan, backend: AnyBackend) -> Vec<u128> {
    let counter = SplitCounter::new(plan, backend, u64::MAX);
    (0..plan.units()).map(|unit| counter.count(unit, &Stop::new()).unwrap()).collect()
}

#[track_caller]
fn assert_every_backend_counts(problem: &Problem, expected: u128) {
    let plan = SplitPlan::new(problem);
    for backend in AnyBackend::testable() {
        let count: u128 = unit_counts(&plan, backend).iter().sum();
        assert_eq!(count, expected, "{backend:?} on {problem:x?}");
    }
}
