//! The split plans for queens that also leap, where the leap keeps to their colour.
//!
//! The units are those of the same board without the leap: their weights rest only on turns and
//! mirrors, which keep every leap. The kernels know only diagonals, so the audit's search counts.
//! It takes its sets and weights from the plan, by `terms.rs`. The audit reads the plan's page for
//! itself and uses the plain method, so the two share neither.

mod terms;
#[cfg(test)]
mod tests;
mod view;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use terms::Units;
use view::View;

use super::audit::{Audit, SearchTables};
use super::timing;
use crate::engine::running_costs::RunningCosts;
use crate::engine::{
    Auditor, Block, Counter, Halt, Plan, Probe, SHARED_FROM_SECONDS, Sampler, Stopwatch, in_parts,
};
use crate::job::{Method, Named, PlanName, Problem};
use crate::simd::{AnyBackend, Simd};
use crate::stop::Stop;

/// The search's largest tile of 32 MiB, and its lists of nodes.
const BYTES_PER_THREAD: u64 = 96 << 20;

/// The plan for the leapers of a whole board. The search gains from the many row sets of a unit of
/// `split-2`, but is slower than the kernel for which those were sized. From n = 31 even a quarter
/// of one takes over ten minutes, and there are two million already.
pub(in crate::engine) fn default_plan_for_leapers(n: usize) -> Named {
    if (28..=30).contains(&n) { Named::Split2Quarters } else { Named::Split2 }
}

pub(crate) struct LeaperPlan {
    name: PlanName,
    problem: Problem,
    units: Units,
    seconds_per_cost: f64,
}

impl LeaperPlan {
    /// `name` is that of a split plan which suits the problem's squares.
    pub fn new(name: PlanName, problem: &Problem) -> LeaperPlan {
        let seconds_per_cost = timing::search_seconds_per_cost(problem, name.0);
        LeaperPlan {
            name,
            problem: problem.clone(),
            units: Units::new(name.0, problem),
            seconds_per_cost,
        }
    }

    fn counter_in(&self, view: View, simd: Simd) -> Box<LeaperCounter<'_>> {
        let backend = AnyBackend::new(simd);
        let search = SearchTables::new(&view.board(&self.problem), backend);
        Box::new(LeaperCounter {
            plan: self,
            view,
            search,
            backend,
            costs: RunningCosts::default(),
        })
    }
}

impl Plan for LeaperPlan {
    fn name(&self) -> PlanName {
        self.name
    }

    fn units(&self) -> usize {
        self.units.len()
    }

    fn cost(&self, unit: usize) -> u64 {
        self.units.cost(unit)
    }

    /// Below n = 22, a thread's needs halve with every two lines.
    fn memory(&self, threads: usize) -> u64 {
        threads as u64 * (BYTES_PER_THREAD >> (22usize.saturating_sub(self.problem.n()) / 2))
    }

    fn longest_unit_seconds(&self) -> f64 {
        timing::longest_unit_seconds(self, self.seconds_per_cost)
    }

    fn counter(&self, simd: Simd, _threads: usize, _memory: u64) -> Box<dyn Sampler + '_> {
        self.counter_in(View::upright(self.problem.n()), simd)
    }

    fn rerun(&self, simd: Simd, _threads: usize, _memory: u64) -> Box<dyn Counter + '_> {
        self.counter_in(View::upside_down(self.problem.n()), simd)
    }

    fn auditor(&self, _method: Method, simd: Simd) -> Box<dyn Auditor + '_> {
        let (problem, backend) = (&self.problem, AnyBackend::new(simd));
        Box::new(match self.name.0 {
            Named::Split2 => Audit::of_leapers_by_split_2(problem, backend),
            Named::Split2Quarters => Audit::of_leapers_by_quarters(problem, backend),
            _ => Audit::of_split_1(problem, Method::Plain, backend),
        })
    }
}

/// It reports no work, since the search keeps no count of its steps.
struct LeaperCounter<'a> {
    plan: &'a LeaperPlan,
    view: View,
    search: SearchTables,
    backend: AnyBackend,
    costs: RunningCosts,
}

impl LeaperCounter<'_> {
    fn tiles(&self, unit: usize) -> Box<dyn Block + '_> {
        self.search.tiles(self.plan.units.terms(unit, self.view))
    }
}

impl Counter for LeaperCounter<'_> {
    fn simd(&self) -> Simd {
        self.backend.simd()
    }

    fn open(&self, units: &[u32], _stop: &Stop) -> Result<Box<dyn Block + '_>, Halt> {
        let unit = units[0] as usize;
        let tiles = self.tiles(unit);
        if self.plan.cost(unit) as f64 * self.plan.seconds_per_cost > SHARED_FROM_SECONDS {
            return Ok(tiles);
        }
        Ok(in_parts(1, move |_, watch| tiles.count_alone(watch)))
    }
}

impl Sampler for LeaperCounter<'_> {
    /// One part of the unit at `position`.
    fn probe(&self, position: f64, seed: u64, stop: &Stop) -> Result<Probe, Halt> {
        let plan = self.plan;
        let Some((unit, scale)) =
            self.costs.unit_at(position, plan.units(), |unit| plan.cost(unit))
        else {
            return Ok(Probe::default());
        };
        let tiles = self.tiles(unit);
        let part = Xoshiro256PlusPlus::seed_from_u64(seed).random_range(0..tiles.parts());
        let scale = scale * tiles.parts() as f64;

        let started = Stopwatch::start();
        let count = scale * tiles.count(part, &stop.into())?[0] as f64;
        Ok(Probe { count, seconds: scale * started.elapsed().as_secs_f64(), ..Probe::default() })
    }
}
