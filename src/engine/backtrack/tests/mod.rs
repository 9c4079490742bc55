//! Holds every back end to the reference engine, and pins what the plans promise.

mod long_units;
mod plain;
mod ruled;

use super::*;
use crate::engine::reference::{self, ReferencePlan};
use crate::job::{Leaper, Rules, Turn};
use crate::stop::Stop;

fn plan(problem: &Problem, rows: usize) -> BacktrackPlan {
    BacktrackPlan::of_prefixes(problem, rows).unwrap()
}

fn counter(plan: &dyn Plan, simd: Simd) -> Box<dyn Sampler + '_> {
    plan.counter(simd, 1, plan.memory(1))
}

fn counts_by(counter: &dyn Counter, plan: &dyn Plan) -> Vec<u128> {
    (0..plan.units()).map(|unit| counter.count(unit, &(&Stop::new()).into()).unwrap()).collect()
}

fn unit_counts(plan: &dyn Plan, simd: Simd) -> Vec<u128> {
    counts_by(&*counter(plan, simd), plan)
}

fn reruns(plan: &dyn Plan) -> Vec<u128> {
    counts_by(&*plan.rerun(Simd::best(), 1, plan.memory(1)), plan)
}

fn recounts(plan: &dyn Plan) -> Vec<u128> {
    let auditor = plan.auditor(Method::Plain, Simd::Portable);
    (0..plan.units()).map(|unit| auditor.recount(unit).total()).collect()
}

fn leaper(a: u32, b: u32) -> Rules {
    Rules::default().with_leaper(Leaper::new(a, b).unwrap())
}

fn digest(values: impl IntoIterator<Item = u64>) -> u64 {
    values.into_iter().fold(0, |sum, value| sum.wrapping_mul(1_000_003).wrapping_add(value))
}
