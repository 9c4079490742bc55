//! The plan of a table by depth.
//!
//! Its units are those of a search below prefixes, each of which gives its nodes at every depth.
//! Prefixes share the nodes above them, so those have a unit of their own, which is unit 0.

use crate::engine::{Auditor, Block, Counter, Halt, Plan, Probe, Sampler, Work, in_parts, recount};
use crate::job::{Method, PlanName, Problem};
use crate::simd::Simd;
use crate::stop::Stop;

/// Gives the ways to fill the first k rows, for each k from 0 to the given number.
type WaysToFill = fn(&Problem, usize) -> Vec<u128>;

pub(crate) struct DepthPlan {
    problem: Problem,
    prefix_rows: usize,
    ways_to_fill: WaysToFill,
    below: Box<dyn Plan>,
}

impl DepthPlan {
    /// The units of `below` count the nodes that have more than `prefix_rows` queens, and
    /// `ways_to_fill` is the same engine's count of the others.
    pub fn new(
        problem: &Problem,
        prefix_rows: usize,
        ways_to_fill: WaysToFill,
        below: Box<dyn Plan>,
    ) -> DepthPlan {
        DepthPlan { problem: problem.clone(), prefix_rows, ways_to_fill, below }
    }
}

impl Plan for DepthPlan {
    fn name(&self) -> PlanName {
        self.below.name()
    }

    fn units(&self) -> usize {
        1 + self.below.units()
    }

    fn cost(&self, _unit: usize) -> u64 {
        1
    }

    fn memory(&self, threads: usize) -> u64 {
        self.below.memory(threads)
    }

    fn longest_unit_seconds(&self) -> f64 {
        self.below.longest_unit_seconds()
    }

    fn counter(&self, simd: Simd, threads: usize, memory: u64) -> Box<dyn Sampler + '_> {
        let below = self.below.counter(simd, threads, memory);
        Box::new(DepthCounter { plan: self, board: self.problem.clone(), below })
    }

    fn rerun(&self, simd: Simd, threads: usize, memory: u64) -> Box<dyn Counter + '_> {
        let Self { problem, below, .. } = self;
        let mirrored = problem.open().iter().map(|row| row.reverse_bits() >> (32 - problem.n()));
        let board = Problem::with_open(mirrored.collect()).under(problem.rules(), None);
        Box::new(DepthCounter { plan: self, board, below: below.rerun(simd, threads, memory) })
    }

    fn auditor(&self, method: Method, simd: Simd) -> Box<dyn Auditor + '_> {
        Box::new(DepthAuditor { plan: self, below: self.below.auditor(method, simd) })
    }
}

struct DepthCounter<'a, C: ?Sized> {
    plan: &'a DepthPlan,
    /// The board on which unit 0 is counted. That of a rerun is mirrored.
    board: Problem,
    below: Box<C>,
}

impl<C: Counter + ?Sized> Counter for DepthCounter<'_, C> {
    fn simd(&self) -> Simd {
        self.below.simd()
    }

    fn open(&self, units: &[u32], stop: &Stop) -> Result<Box<dyn Block + '_>, Halt> {
        if let Some(unit) = units[0].checked_sub(1) {
            return self.below.open(&[unit], stop);
        }
        Ok(in_parts(1, |_, _| {
            let mut ways = (self.plan.ways_to_fill)(&self.board, self.plan.prefix_rows);
            ways.resize(self.plan.problem.numbers_in_result(), 0);
            Ok(ways)
        }))
    }

    fn work(&self) -> Work {
        self.below.work()
    }
}

impl<C: Sampler + ?Sized> Sampler for DepthCounter<'_, C> {
    fn probe(&self, position: f64, seed: u64, stop: &Stop) -> Result<Probe, Halt> {
        self.below.probe(position, seed, stop)
    }
}

struct DepthAuditor<'a> {
    plan: &'a DepthPlan,
    below: Box<dyn Auditor + 'a>,
}

impl Auditor for DepthAuditor<'_> {
    fn method(&self) -> Method {
        self.below.method()
    }

    fn units(&self) -> usize {
        1 + self.below.units()
    }

    fn recount(&self, unit: usize) -> Box<dyn Block + '_> {
        match unit.checked_sub(1) {
            Some(unit) => self.below.recount(unit),
            None => recount::first_rows(&self.plan.problem, self.plan.prefix_rows),
        }
    }
}
