//! The split plans for queens that also leap, where the leap keeps to their colour.
//!
//! The units are those of the same board without the leap: their weights rest only on turns and
//! mirrors, which keep every leap. The kernels know only diagonals, so the audit's search counts,
//! and the plain method is the one second opinion.

use std::sync::OnceLock;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::audit::Audit;
use crate::engine::{
    Auditor, Block, Counter, Halt, Plan, Probe, Sampler, Stopwatch, Work, in_one_part,
};
use crate::job::{Method, Named, PlanName, Problem};
use crate::simd::{AnyBackend, Simd};
use crate::stop::Stop;

/// The search's largest tile of 32 MiB, and its lists of nodes.
const BYTES_PER_THREAD: u64 = 96 << 20;

pub(crate) struct LeaperPlan {
    problem: Problem,
    ordinary: Box<dyn Plan>,
}

impl LeaperPlan {
    /// `ordinary` is a split plan of the same squares.
    pub fn new(problem: &Problem, ordinary: Box<dyn Plan>) -> LeaperPlan {
        LeaperPlan { problem: problem.clone(), ordinary }
    }

    fn audit(&self, method: Method, backend: AnyBackend) -> Audit {
        match self.name().0 {
            Named::Split2 => Audit::of_leapers_by_split_2(&self.problem, method, backend),
            _ => Audit::of_split_1(&self.problem, method, backend),
        }
    }
}

impl Plan for LeaperPlan {
    fn name(&self) -> PlanName {
        self.ordinary.name()
    }

    fn units(&self) -> usize {
        self.ordinary.units()
    }

    fn cost(&self, unit: usize) -> u64 {
        self.ordinary.cost(unit)
    }

    /// Below n = 22, a thread's needs halve with every two lines.
    fn memory(&self, threads: usize) -> u64 {
        threads as u64 * (BYTES_PER_THREAD >> (22usize.saturating_sub(self.problem.n()) / 2))
    }

    fn counter(&self, simd: Simd, _threads: usize, _memory: u64) -> Box<dyn Sampler + '_> {
        let backend = AnyBackend::new(simd);
        let search = self.audit(Method::Search, backend);
        assert_eq!(search.units(), self.units(), "the audit reads the plan differently");
        Box::new(LeaperCounter { plan: self, search, backend, running_costs: OnceLock::new() })
    }

    fn auditor(&self, _method: Method, simd: Simd) -> Box<dyn Auditor + '_> {
        Box::new(self.audit(Method::Plain, AnyBackend::new(simd)))
    }
}

struct LeaperCounter<'a> {
    plan: &'a LeaperPlan,
    search: Audit,
    backend: AnyBackend,
    /// The cost of all units up to the end of each.
    running_costs: OnceLock<Vec<u64>>,
}

impl Counter for LeaperCounter<'_> {
    fn simd(&self) -> Simd {
        self.backend.simd()
    }

    fn open(&self, units: &[u32], _stop: &Stop) -> Result<Box<dyn Block + '_>, Halt> {
        let unit = units[0] as usize;
        Ok(in_one_part(move |watch| {
            let unit = self.search.recount(unit);
            let parts = unit.parts();
            (0..parts).map(|part| unit.count(part, watch.part(part, parts).stop)).sum()
        }))
    }

    /// The search keeps no count of its steps.
    fn work(&self) -> Work {
        Work::default()
    }
}

impl Sampler for LeaperCounter<'_> {
    /// One part of the unit at `position`.
    fn probe(&self, position: f64, seed: u64, stop: &Stop) -> Result<Probe, Halt> {
        let totals = self.running_costs.get_or_init(|| {
            let add = |total: &mut u64, unit| {
                *total += self.plan.cost(unit);
                Some(*total)
            };
            (0..self.plan.units()).scan(0, add).collect()
        });
        let Some(&whole) = totals.last() else { return Ok(Probe::default()) };
        let target = ((position * whole as f64) as u64).min(whole - 1);
        let index = totals.partition_point(|&total| total <= target);
        let unit = self.search.recount(index);
        let part = Xoshiro256PlusPlus::seed_from_u64(seed).random_range(0..unit.parts());
        let scale = unit.parts() as f64 * whole as f64 / self.plan.cost(index) as f64;

        let started = Stopwatch::start();
        let count = scale * unit.count(part, stop)? as f64;
        Ok(Probe { count, seconds: scale * started.elapsed().as_secs_f64(), ..Probe::default() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::reference;
    use crate::job::{Leaper, Rules};

    #[test]
    fn the_search_and_the_plain_method_match_the_reference() {
        let mut solvable = 0;
        for (n, (a, b)) in (0..=10).flat_map(|n| [(1, 3), (2, 4), (3, 5), (4, 6)].map(|by| (n, by)))
        {
            let rules = Rules::default().with_leaper(Leaper::new(a, b).unwrap());
            let lopsided =
                Problem::with_open((0..n).map(|row| !(u32::from(row == 1) << 2)).collect());
            let whole = || Problem::whole(n);
            for (name, board) in [("split-1", whole()), ("split-1", lopsided), ("split-2", whole())]
            {
                let problem = board.under(rules, None);
                let plan = name.parse::<PlanName>().unwrap().build(&problem).unwrap();
                let counter = plan.counter(Simd::best(), 1, plan.memory(1));
                let auditor = plan.auditor(Method::Search, Simd::best());
                assert_eq!(auditor.method(), Method::Plain);
                let mut total = 0;
                for unit in 0..plan.units() {
                    let count = counter.count(unit, &(&Stop::new()).into()).unwrap();
                    assert_eq!(auditor.recount(unit).total(), count, "{name}, {problem:x?}");
                    total += count;
                }
                assert_eq!(total, reference::count(&problem), "{name}, {problem:x?}");
                solvable += usize::from(n > 6 && total > 0);
            }
        }
        assert!(solvable > 20, "only {solvable} of the larger boards had a solution");
    }
}
