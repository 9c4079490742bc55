//! Pairs the frozen plan `split-2` with the family kernel, which counts its units, and with the
//! audit, which checks them.

use super::audit::Audit;
use super::families::{FamilyCounter, Way, thread_memory};
use super::plan::split_2::Units;
use super::timing::{family_seconds_per_cost, longest_unit_seconds};
use crate::engine::{Auditor, Counter, Plan, Sampler};
use crate::job::{Method, Named, PlanName};
use crate::simd::{AnyBackend, Simd};

pub(crate) struct Split2Plan {
    n: usize,
    units: Units,
}

impl Split2Plan {
    pub fn new(n: usize) -> Split2Plan {
        Split2Plan { n, units: Units::new(n) }
    }
}

impl Plan for Split2Plan {
    fn name(&self) -> PlanName {
        PlanName(Named::Split2)
    }

    fn units(&self) -> usize {
        self.units.len()
    }

    fn cost(&self, unit: usize) -> u64 {
        self.units.cost(unit)
    }

    fn memory(&self, threads: usize) -> u64 {
        self.units.levels().map(thread_memory).max().unwrap_or(0) * threads as u64
    }

    fn longest_unit_seconds(&self) -> f64 {
        longest_unit_seconds(self, family_seconds_per_cost(self.n))
    }

    fn counter(&self, simd: Simd, threads: usize, _memory: u64) -> Box<dyn Sampler + '_> {
        Box::new(FamilyCounter::new(&self.units, AnyBackend::new(simd), threads, Way::Usual))
    }

    /// The size of its blocks, and so its speed, depends on the threads that count.
    fn sampler(&self, simd: Simd, _: usize, memory: u64, counting: usize) -> Box<dyn Sampler + '_> {
        self.counter(simd, counting, memory)
    }

    fn rerun(&self, simd: Simd, threads: usize, _memory: u64) -> Box<dyn Counter + '_> {
        Box::new(FamilyCounter::new(&self.units, AnyBackend::new(simd), threads, Way::Other))
    }

    fn auditor(&self, method: Method, simd: Simd) -> Box<dyn Auditor + '_> {
        Box::new(Audit::of_split_2(self.n, method, AnyBackend::new(simd)))
    }
}
