//! The split engine against the reference, the plain search and the manual.

mod counts;
mod frozen_1;
mod frozen_2;
mod reruns;

use super::Split1Plan;
use crate::engine::Plan;
use crate::job::Problem;
use crate::simd::AnyBackend;
use crate::stop::Stop;

fn fingerprint(values: impl IntoIterator<Item = u128>) -> u64 {
    values
        .into_iter()
        .fold(0, |sum: u64, value| sum.wrapping_mul(1_000_003).wrapping_add(value as u64))
}

fn unit_counts(plan: &Split1Plan, backend: AnyBackend) -> Vec<u128> {
    let counter = plan.join.counter(backend, 1, u64::MAX);
    (0..plan.units()).map(|unit| counter.count(unit, &(&Stop::new()).into()).unwrap()).collect()
}

#[track_caller]
fn assert_every_backend_counts(problem: &Problem, expected: u128) {
    let plan = Split1Plan::new(problem);
    for backend in AnyBackend::testable() {
        let count: u128 = unit_counts(&plan, backend).iter().sum();
        assert_eq!(count, expected, "{backend:?} on {problem:x?}");
    }
}
