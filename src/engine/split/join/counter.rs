//! Counts a unit: fetches the lists of each term, joins each colour, and multiplies the cells.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::Prepared;
use super::cells::Cells;
use super::diagonals::Diagonals;
use super::kernel::{Join, Scratch};
use super::probe::{LONGEST_LISTS, Prober};
use super::schedule;
use super::supply::{BuildTimes, JoinKey, Supply};
use crate::engine::split::plan::split_1::Term;
use crate::engine::{Block, Counter, Halt, Probe, Sampler, Stopwatch, Watch, Work, in_one_part};
use crate::simd::{AnyBackend, Backend, OnBackend, Simd};
use crate::stop::Stop;

/// What it took to fill the cells of one colour.
#[derive(Clone, Copy, Default)]
pub(super) struct Effort {
    pub steps: u64,
    pub joining: Duration,
    pub lists: BuildTimes,
}

/// One thread's cells and buffers.
#[derive(Default)]
pub(super) struct Workspace {
    cells: [Cells; 2],
    filled_for: [Option<JoinKey>; 2],
    scratch: Scratch,
}

pub(super) struct JoinCounter<'a> {
    pub plan: &'a Prepared,
    backend: AnyBackend,
    pub supply: Supply<'a>,
    workspaces: Mutex<Vec<Box<Workspace>>>,
    steps: AtomicU64,
    prober: Prober,
}

impl<'a> JoinCounter<'a> {
    /// `for_lists` is the memory that the shared lists may take.
    pub fn new(plan: &'a Prepared, backend: AnyBackend, for_lists: u64) -> Self {
        JoinCounter {
            plan,
            backend,
            supply: Supply::new(plan, for_lists),
            workspaces: Mutex::default(),
            steps: 0.into(),
            prober: Prober::new(LONGEST_LISTS),
        }
    }

    pub fn with_workspace<R>(&self, work: impl FnOnce(&mut Workspace) -> R) -> R {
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
        timed: bool,
        watch: &Watch,
    ) -> Result<Effort, Halt> {
        let ((steps, joining), lists) =
            self.supply.lend(key, watch.stop, |queries, patterns| {
                let start = timed.then(Stopwatch::start);
                let (query_shape, twins) = (&key.queries.shape, key.queries.twins(self.plan));
                let rows = &key.query_rows[..query_shape.rows().len()];
                cells.clear(key.xs.clone(), key.ys);
                let steps = self.backend.run(Join {
                    queries: queries.labelled(key.xs.clone()),
                    query_shape,
                    query_diagonals: &Diagonals::of_queries(rows, self.plan.query_columns()),
                    patterns,
                    twins,
                    cells,
                    scratch,
                    watch,
                })?;
                Ok((steps, start.map_or(Duration::ZERO, |start| start.elapsed())))
            })?;
        self.steps.fetch_add(steps, Relaxed);
        Ok(Effort { steps, joining, lists })
    }

    /// Leaves alone the cells that already hold their join. Joins are `timed` only on request,
    /// since those of a small board are shorter than a reading of the clock.
    pub fn fill_cells(
        &self,
        joins: [JoinKey; 2],
        Workspace { cells, filled_for, scratch }: &mut Workspace,
        timed: bool,
        watch: &Watch,
    ) -> Result<[Effort; 2], Halt> {
        let mut efforts = [Effort::default(); 2];
        for (colour, key) in joins.into_iter().enumerate() {
            if filled_for[colour].as_ref() != Some(&key) {
                let watch = watch.part(colour, 2);
                efforts[colour] = self.join(&key, &mut cells[colour], scratch, timed, &watch)?;
                filled_for[colour] = Some(key);
            }
        }
        Ok(efforts)
    }

    pub fn multiply(&self, level: usize, term: &Term, workspace: &Workspace) -> u128 {
        let x_weights = &self.plan.units.levels()[level].x_weights;
        self.backend.run(Product { cells: &workspace.cells, term, x_weights })
    }
}

/// A term's value, from the cells of both colours.
struct Product<'a> {
    cells: &'a [Cells; 2],
    term: &'a Term,
    x_weights: &'a [u8],
}

impl OnBackend for Product<'_> {
    type Output = u128;

    fn run<B: Backend>(self, backend: B) -> u128 {
        // A cell counts twice, for its transpose, if both of its labels are below these.
        let [x_below, y_below] = self.term.doubled_below;
        let weights = |x: usize| [self.x_weights[x] << u8::from(x < x_below), self.x_weights[x]];
        self.cells[0].dot(backend, &self.cells[1], y_below, weights) * u128::from(self.term.weight)
    }
}

impl Counter for JoinCounter<'_> {
    fn simd(&self) -> Simd {
        self.backend.simd()
    }

    fn open(&self, units: &[u32], _stop: &Stop) -> Result<Box<dyn Block + '_>, Halt> {
        let unit = units[0] as usize;
        Ok(in_one_part(move |watch| {
            let (level, terms) = schedule::terms(&self.plan.units, unit, self.plan.is_mirrored);
            self.with_workspace(|workspace| {
                let mut count = 0;
                for (index, scheduled) in terms.iter().enumerate() {
                    if let Some(joins) = JoinKey::of_term(self.plan, level, scheduled) {
                        self.fill_cells(joins, workspace, false, &watch.part(index, terms.len()))?;
                        count += self.multiply(level, &scheduled.term, workspace);
                    }
                }
                Ok(count)
            })
        }))
    }

    fn work(&self) -> Work {
        Work { steps: self.steps.load(Relaxed), list_time: self.supply.build_time() }
    }
}

impl Sampler for JoinCounter<'_> {
    fn probe(&self, position: f64, seed: u64, stop: &Stop) -> Result<Probe, Halt> {
        self.prober.probe(self, position, seed, stop)
    }
}
