//! Counts a unit: fetches the lists of each term, joins each colour, and multiplies the cells.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::SplitPlan;
use super::cells::Cells;
use super::diagonals::Diagonals;
use super::join::{Join, Scratch};
use super::level::Term;
use super::supply::{BuildTimes, JoinKey, Supply};
use crate::engine::{Counter, Probe, Work};
use crate::simd::Simd;
use crate::simd::lines::{AnyBackend, Backend, Kernel};
use crate::stop::{Stop, Stopped};

/// What it took to fill the cells of one colour.
#[derive(Clone, Copy, Default)]
struct Effort {
    steps: u64,
    joining: Duration,
    lists: BuildTimes,
}

/// One thread's cells and buffers.
#[derive(Default)]
struct Workspace {
    cells: [Cells; 2],
    filled_for: [Option<JoinKey>; 2],
    scratch: Scratch,
}

pub(super) struct SplitCounter<'a> {
    plan: &'a SplitPlan,
    backend: AnyBackend,
    supply: Supply<'a>,
    workspaces: Mutex<Vec<Box<Workspace>>>,
    steps: AtomicU64,
    /// The cost up to and including each unit, for probes.
    costs: OnceLock<Vec<u64>>,
}

impl<'a> SplitCounter<'a> {
    /// `for_lists` is the memory that the shared lists may take.
    pub fn new(plan: &'a SplitPlan, backend: AnyBackend, for_lists: u64) -> Self {
        SplitCounter {
            plan,
            backend,
            supply: Supply::new(plan, for_lists),
            workspaces: Mutex::default(),
            steps: 0.into(),
            costs: OnceLock::new(),
        }
    }

    fn with_workspace<R>(&self, work: impl FnOnce(&mut Workspace) -> R) -> R {
        let pool = || self.workspaces.lock().unwrap_or_else(PoisonError::into_inner);
        let idle = pool().pop();
        let mut workspace = idle.unwrap_or_default();
        // Cells left by another unit would make this one's steps depend on the threads.
        workspace.filled_for = [None, None];
        let result = work(&mut workspace);
        pool().push(workspace);
        result
    }

    fn join(
        &self,
        key: &JoinKey,
        cells: &mut Cells,
        scratch: &mut Scratch,
        stop: &Stop,
    ) -> Result<Effort, Stopped> {
        let ((steps, joining), lists) = self.supply.lend(key, stop, |queries, patterns| {
            let start = Instant::now();
            let (query_shape, twins) = (&key.queries.shape, key.queries.twins(self.plan));
            let rows = &key.query_rows[..query_shape.rows().len()];
            let mirrored = twins.map(|_| self.plan.problem.n() / 2);
            cells.clear(key.xs.clone(), key.ys);
            let steps = self.backend.run(Join {
                queries: queries.labelled(key.xs.clone()),
                query_shape,
                query_diagonals: &Diagonals::of_queries(rows, mirrored),
                patterns,
                twins,
                cells,
                scratch,
                stop,
            })?;
            Ok((steps, start.elapsed()))
        })?;
        self.steps.fetch_add(steps, Relaxed);
        Ok(Effort { steps, joining, lists })
    }

    /// The unit at `position` along the plan's cost, and the inverse of its share of that cost.
    fn unit_at(&self, position: f64) -> Option<(usize, f64)> {
        let units = &self.plan.units;
        let costs = self.costs.get_or_init(|| {
            let running = |sum: &mut u64, unit| {
                *sum += units.cost(unit);
                Some(*sum)
            };
            (0..units.len()).scan(0, running).collect()
        });
        let total = *costs.last()? as f64;
        let unit = costs.partition_point(|&cost| cost as f64 <= position * total);
        let unit = unit.min(costs.len() - 1);
        Some((unit, total / units.cost(unit) as f64))
    }

    fn count_term(
        &self,
        level: usize,
        term: &Term,
        workspace: &mut Workspace,
        stop: &Stop,
    ) -> Result<(u128, [Effort; 2]), Stopped> {
        let mut efforts = [Effort::default(); 2];
        let Some(joins) = JoinKey::of_term(self.plan, level, term) else { return Ok((0, efforts)) };
        let Workspace { cells, filled_for, scratch } = workspace;
        for (colour, key) in joins.into_iter().enumerate() {
            if filled_for[colour].as_ref() != Some(&key) {
                efforts[colour] = self.join(&key, &mut cells[colour], scratch, stop)?;
                filled_for[colour] = Some(key);
            }
        }
        let x_weights = &self.plan.units.levels()[level].x_weights;
        Ok((self.backend.run(Product { cells, term, x_weights }), efforts))
    }
}

/// A term's value, from the cells of both colours.
struct Product<'a> {
    cells: &'a [Cells; 2],
    term: &'a Term,
    x_weights: &'a [u8],
}

impl Kernel for Product<'_> {
    type Output = u128;

    fn run<B: Backend>(self, backend: B) -> u128 {
        let [x_below, y_below] = self.term.doubled_below;
        let weights = |x: usize| [self.x_weights[x] << u8::from(x < x_below), self.x_weights[x]];
        self.cells[0].dot(backend, &self.cells[1], y_below, weights) * u128::from(self.term.weight)
    }
}

impl Counter for SplitCounter<'_> {
    fn simd(&self) -> Simd {
        self.backend.simd()
    }

    fn count(&self, unit: usize, stop: &Stop) -> Result<u128, Stopped> {
        let (level, terms) = self.plan.units.terms(unit);
        self.with_workspace(|workspace| {
            terms.iter().map(|term| Ok(self.count_term(level, term, workspace, stop)?.0)).sum()
        })
    }

    /// Counts one term. A join is charged in equal parts to the terms that share it, and a list to
    /// the joins that it would serve in a whole run.
    fn probe(&self, position: f64, seed: u64, stop: &Stop) -> Result<Probe, Stopped> {
        let Some((unit, scale)) = self.unit_at(position) else { return Ok(Probe::default()) };
        let (level, terms) = self.plan.units.terms(unit);
        let chosen = (seed % terms.len() as u64) as usize;
        let term = &terms[chosen];
        let joins: Vec<_> =
            terms.iter().map(|term| JoinKey::of_term(self.plan, level, term)).collect();
        let Some(own) = &joins[chosen] else { return Ok(Probe::default()) };

        let (count, efforts, multiplying) = self.with_workspace(|workspace| {
            let (_, efforts) = self.count_term(level, term, workspace, stop)?;
            // With the cells in place, this times the product alone.
            let start = Instant::now();
            let (count, _) = self.count_term(level, term, workspace, stop)?;
            Ok((count, efforts, start.elapsed()))
        })?;

        let scale = scale * terms.len() as f64;
        let reuse = self.plan.units.reuse(level);
        let seconds = scale * multiplying.as_secs_f64();
        let mut probe = Probe { count: scale * count as f64, seconds, ..Probe::default() };
        for (colour, effort) in efforts.iter().enumerate() {
            let shares = |other: &&[JoinKey; 2]| other[colour] == own[colour];
            let before = joins[..chosen].iter().rev().flatten().take_while(shares).count();
            let from_here = joins[chosen..].iter().flatten().take_while(shares).count();
            let scale = scale / (before + from_here) as f64;
            // The lists of B pass by: the even colour's patterns and the odd colour's queries.
            let passing = if self.supply.keeps_all_lists { reuse.kept } else { reuse.passing };
            let serves = [[reuse.kept, passing, reuse.passing], [passing, reuse.kept, reuse.kept]];
            let lists = effort.lists.iter().zip(serves[colour]);
            let lists: f64 = lists.map(|(took, joins)| took.as_secs_f64() / joins).sum();
            probe.seconds += scale * (effort.joining.as_secs_f64() + lists);
            probe.list_seconds += scale * lists;
            probe.steps += scale * effort.steps as f64;
        }
        Ok(probe)
    }

    fn work(&self) -> Work {
        Work { steps: self.steps.load(Relaxed), list_time: self.supply.build_time() }
    }
}
