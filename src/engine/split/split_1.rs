//! Pairs the frozen plan `split-1` with the join, which counts its units, and with the audit,
//! which checks them.

use std::sync::OnceLock;

use super::audit::Audit;
use super::plan::split_1::Units;
use super::{join, timing};
use crate::engine::{Auditor, Counter, Plan, Sampler};
use crate::job::{Method, Named, PlanName, Problem};
use crate::simd::{AnyBackend, Simd};

pub(crate) struct Split1Plan {
    problem: Problem,
    pub(super) join: join::Prepared,
    /// The join of a rerun, once one has been asked for.
    mirrored: OnceLock<join::Prepared>,
}

impl Split1Plan {
    pub fn new(problem: &Problem) -> Split1Plan {
        let join = join::Prepared::new(problem, Units::new(problem));
        Split1Plan { problem: problem.clone(), join, mirrored: OnceLock::new() }
    }
}

impl Plan for Split1Plan {
    fn name(&self) -> PlanName {
        PlanName(Named::Split1)
    }

    fn units(&self) -> usize {
        self.join.units.len()
    }

    fn cost(&self, unit: usize) -> u64 {
        self.join.units.cost(unit)
    }

    fn memory(&self, threads: usize) -> u64 {
        self.join.memory(threads)
    }

    fn ample_memory(&self, threads: usize) -> u64 {
        self.join.ample_memory(threads)
    }

    fn probe_memory(&self, threads: usize) -> u64 {
        self.join.probe_memory(threads)
    }

    fn longest_unit_seconds(&self) -> f64 {
        timing::longest_unit_seconds(self, timing::join_seconds_per_cost(&self.problem))
    }

    fn counter(&self, simd: Simd, threads: usize, memory: u64) -> Box<dyn Sampler + '_> {
        self.join.counter(AnyBackend::new(simd), threads, memory)
    }

    fn rerun(&self, simd: Simd, threads: usize, memory: u64) -> Box<dyn Counter + '_> {
        let prepare = || join::Prepared::mirrored(&self.problem, Units::new(&self.problem));
        self.mirrored.get_or_init(prepare).counter(AnyBackend::new(simd), threads, memory)
    }

    fn auditor(&self, method: Method, simd: Simd) -> Box<dyn Auditor + '_> {
        Box::new(Audit::of_split_1(&self.problem, method, AnyBackend::new(simd)))
    }
}
