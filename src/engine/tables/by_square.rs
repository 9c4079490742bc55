//! The plan of a table by first row or by square.

use std::sync::OnceLock;

use super::slices::{Layout, SliceCounter, SquareCounter};
use super::squares::Squares;
use crate::engine::{
    Auditor, Block, Counter, Halt, Plan, Probe, Recounter, Sampler, Work, recount,
};
use crate::error::Error;
use crate::job::{By, Engine, Method, Named, PlanName, Problem};
use crate::simd::Simd;
use crate::stop::Stop;

/// Makes the plan of one square's count.
type Build = fn(PlanName, &Problem) -> Result<Box<dyn Plan>, Error>;

/// Threads finish one square while others begin the next, so two share the memory.
const SQUARES_AT_ONCE: u64 = 2;

/// A probe builds its square's plan afresh. Deeper prefixes than these would only slow that.
const PROBED_PREFIX_ROWS: usize = 3;

pub(crate) struct SquaresPlan {
    name: PlanName,
    problem: Problem,
    squares: Squares,
    layout: Layout,
    build: Build,
    /// The plan of the middle square, which speaks for all in questions of time and memory.
    typical: OnceLock<Option<Box<dyn Plan>>>,
}

impl SquaresPlan {
    /// A plan of this name must be able to count the problem with any one queen given.
    pub fn new(name: PlanName, problem: &Problem, build: Build) -> SquaresPlan {
        let squares = Squares::new(problem);
        let layout = Layout::new((0..squares.len()).map(|square| squares.cut(square, name.0)));
        let (problem, typical) = (problem.clone(), OnceLock::new());
        SquaresPlan { name, problem, squares, layout, build, typical }
    }

    fn plan_named(&self, name: Named, problem: &Problem) -> Box<dyn Plan> {
        (self.build)(PlanName(name), problem).expect("the table's plan suits each of its squares")
    }

    fn plan_of(&self, square: usize) -> Box<dyn Plan> {
        self.plan_named(self.layout.cut(square).plan, &self.squares.problem(square))
    }

    fn typical(&self) -> Option<&dyn Plan> {
        let squares = self.squares.len();
        self.typical.get_or_init(|| (squares > 0).then(|| self.plan_of(squares / 2))).as_deref()
    }

    /// Counts each square by what `counter` makes of its plan and its share of the memory.
    fn counter_by<'a>(
        &'a self,
        simd: Simd,
        threads: usize,
        memory: u64,
        counter: impl Fn(&dyn Plan, u64) -> Box<dyn Counter + '_> + Send + Sync + 'a,
    ) -> Box<TableCounter<'a>> {
        let open_square = move |square| {
            let plan = self.plan_of(square);
            let share = (memory / SQUARES_AT_ONCE).max(plan.memory(threads));
            SquareCounter::of(plan, |plan| counter(plan, share))
        };
        let slices = SliceCounter::new(&self.layout, open_square);
        Box::new(TableCounter {
            plan: self,
            slices,
            simd,
            probe_memory: memory / threads.max(1) as u64,
        })
    }
}

impl Plan for SquaresPlan {
    fn name(&self) -> PlanName {
        self.name
    }

    fn units(&self) -> usize {
        self.layout.units()
    }

    fn cost(&self, _unit: usize) -> u64 {
        1
    }

    fn memory(&self, threads: usize) -> u64 {
        self.typical().map_or(0, |plan| SQUARES_AT_ONCE * plan.memory(threads))
    }

    fn ample_memory(&self, threads: usize) -> u64 {
        self.typical().map_or(0, |plan| SQUARES_AT_ONCE * plan.ample_memory(threads))
    }

    fn probe_memory(&self, threads: usize) -> u64 {
        self.typical().map_or(0, |plan| threads as u64 * plan.probe_memory(1))
    }

    fn longest_unit_seconds(&self) -> f64 {
        self.typical().map_or(0.0, |plan| {
            let slices = self.layout.cut(self.squares.len() / 2).slices;
            plan.longest_unit_seconds() * plan.units().div_ceil(slices.max(1)) as f64
        })
    }

    fn add_to(&self, answer: &mut [u128], unit: usize, result: &[u128]) {
        let (square, _) = self.layout.locate(unit);
        self.squares.group(square).iter().for_each(|&image| answer[image] += result[0]);
    }

    fn counter(&self, simd: Simd, threads: usize, memory: u64) -> Box<dyn Sampler + '_> {
        self.counter_by(simd, threads, memory, move |plan, share| {
            plan.counter(simd, threads, share)
        })
    }

    fn rerun(&self, simd: Simd, threads: usize, memory: u64) -> Box<dyn Counter + '_> {
        self.counter_by(simd, threads, memory, move |plan, share| plan.rerun(simd, threads, share))
    }

    fn auditor(&self, method: Method, simd: Simd) -> Box<dyn Auditor + '_> {
        let can_search = self.name.engine() == Engine::Split && !self.problem.has_rules();
        let method = if can_search { method } else { Method::Plain };
        let open_square = move |square| {
            // The audit decides for itself which squares the queen closes.
            let (queen, n) = (self.squares.group(square)[0], self.problem.n());
            let problem = recount::with_queen(&self.problem, (queen / n, queen % n));
            let plan = self.plan_named(self.layout.cut(square).plan, &problem);
            SquareCounter::of(plan, |plan| {
                Box::new(Recounter::new(plan.auditor(method, simd), simd))
            })
        };
        let slices = SliceCounter::new(&self.layout, open_square).always_shared();
        Box::new(TableAuditor { method, units: self.units(), slices })
    }
}

struct TableCounter<'a> {
    plan: &'a SquaresPlan,
    slices: SliceCounter<'a>,
    simd: Simd,
    /// One thread's share of the memory.
    probe_memory: u64,
}

impl Counter for TableCounter<'_> {
    fn simd(&self) -> Simd {
        let typical = self.plan.typical();
        typical.map_or(self.simd, |plan| plan.counter(self.simd, 1, plan.memory(1)).simd())
    }

    fn open(&self, units: &[u32], stop: &Stop) -> Result<Box<dyn Block + '_>, Halt> {
        self.slices.open(units[0] as usize, stop)
    }

    fn work(&self) -> Work {
        self.slices.work()
    }
}

impl Sampler for TableCounter<'_> {
    /// A probe of one square's own plan, scaled up to the table.
    fn probe(&self, position: f64, seed: u64, stop: &Stop) -> Result<Probe, Halt> {
        let SquaresPlan { problem, squares, layout, .. } = self.plan;
        let Some(last) = layout.units().checked_sub(1) else { return Ok(Probe::default()) };
        let place = position * layout.units() as f64;
        let (square, slice) = layout.locate(last.min(place as usize));
        let cut = layout.cut(square);
        let name = match cut.plan {
            Named::Backtrack1 { prefix_rows: ..=PROBED_PREFIX_ROWS } => cut.plan,
            Named::Backtrack1 { .. } | Named::Backtrack2 => {
                Named::Backtrack1 { prefix_rows: PROBED_PREFIX_ROWS }
            }
            other => other,
        };
        let plan = self.plan.plan_named(name, &squares.problem(square));
        let sampler = plan.counter(self.simd, 1, self.probe_memory.max(plan.probe_memory(1)));
        let probe =
            sampler.probe((slice as f64 + place.fract()) / cut.slices as f64, seed, stop)?;

        let scale = layout.units() as f64 / cut.slices as f64;
        // Each row of the table adds up to the number of solutions.
        let rows = if problem.by() == Some(By::FirstRow) { 1 } else { problem.n() };
        Ok(Probe {
            count: scale * probe.count * squares.group(square).len() as f64 / rows as f64,
            seconds: scale * probe.seconds,
            list_seconds: scale * probe.list_seconds,
            steps: scale * probe.steps,
        })
    }
}

struct TableAuditor<'a> {
    method: Method,
    units: usize,
    slices: SliceCounter<'a>,
}

impl Auditor for TableAuditor<'_> {
    fn method(&self) -> Method {
        self.method
    }

    fn units(&self) -> usize {
        self.units
    }

    fn recount(&self, unit: usize) -> Box<dyn Block + '_> {
        self.slices.open(unit, &Stop::new()).expect("an auditor prepares a unit without fail")
    }
}
