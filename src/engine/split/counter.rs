//! Counts a unit: fetches the lists of each term, joins each colour, and multiplies the cells.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::SplitPlan;
use super::cache::{Cache, Slot};
use super::cells::Cells;
use super::diagonals::Diagonals;
use super::join::{Join, Scratch};
use super::level::{Term, halves};
use super::list::{List, MAX_QUEENS, Shape};
use super::patterns::Patterns;
use super::tuning::Tuning;
use super::{memory, spread};
use crate::engine::{Counter, Probe, Work, low_bits};
use crate::simd::Simd;
use crate::simd::lines::{AnyBackend, Backend, Kernel};
use crate::stop::{Stop, Stopped};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ListKey {
    shape: Shape,
    level: u8,
    colour: u8,
    /// Whose labels it has: 0 for those of X, 1 for those of Y.
    side: u8,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    List(ListKey),
    Patterns { list: ListKey, ys: usize },
}

enum Item {
    List(List),
    Patterns(Patterns),
}

/// All that the cells of one colour depend on.
#[derive(Clone, PartialEq, Eq)]
struct JoinKey {
    queries: ListKey,
    patterns: ListKey,
    /// Where the queries' rows lie, seen from the patterns.
    query_rows: [i8; MAX_QUEENS],
    xs: Range<usize>,
    ys: usize,
}

/// What it took to fill the cells of one colour.
#[derive(Clone, Copy, Default)]
struct Effort {
    steps: u64,
    joining: Duration,
    /// The queries, the patterns' list, and its slicing; whenever they were built.
    lists: [Duration; 3],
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
    cache: Cache<Key, Item>,
    keeps_all_lists: bool,
    workspaces: Mutex<Vec<Box<Workspace>>>,
    steps: AtomicU64,
    /// The cost up to and including each unit, for probes.
    costs: OnceLock<Vec<u64>>,
}

impl<'a> SplitCounter<'a> {
    /// `for_lists` is the memory that the shared lists may take.
    pub fn new(plan: &'a SplitPlan, backend: AnyBackend, for_lists: u64) -> Self {
        let keep = plan.needs.worth_keeping();
        SplitCounter {
            plan,
            backend,
            cache: Cache::new(keep, for_lists),
            keeps_all_lists: plan.needs.all_lists <= 2 * keep.min(for_lists),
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

    /// The joins of a term's two colours; none if one of them can have no placement.
    fn joins(&self, level: usize, term: &Term) -> Option<[JoinKey; 2]> {
        let n = self.plan.problem.n();
        let rows = [term.rows, term.rows ^ low_bits(n)];
        if !rows.iter().all(|&rows| spread::may_fit(n, rows)) {
            return None;
        }
        let labels = &self.plan.units.levels()[level].labels;
        Some([0, 1].map(|colour| {
            let on_even_columns = 0x5555_5555 << (colour ^ usize::from(term.mirrored));
            let [queries, patterns] =
                [(0, on_even_columns), (1, !on_even_columns)].map(|(side, own)| {
                    let (shape, frame) = Shape::of(rows[colour] & own, &self.plan.open[side]);
                    // Where X and Y have the same labels, one list serves both.
                    let side =
                        if n % 2 == 0 && labels[0].sets == labels[1].sets { 0 } else { side };
                    (
                        ListKey {
                            shape,
                            level: level as u8,
                            colour: colour as u8,
                            side: side as u8,
                        },
                        frame,
                    )
                });
            let mut query_rows = [0; MAX_QUEENS];
            for (seen, &row) in query_rows.iter_mut().zip(queries.0.shape.rows()) {
                *seen = patterns.1.distance_to(queries.1.board_row(row)) as i8;
            }
            let (xs, ys) = (term.xs.clone(), term.ys);
            JoinKey { queries: queries.0, patterns: patterns.0, query_rows, xs, ys }
        }))
    }

    fn list<'s>(
        &self,
        key: ListKey,
        slot: &'s Slot<Item>,
        stop: &Stop,
    ) -> Result<(&'s List, Duration), Stopped> {
        let built = self.cache.fill(slot, || {
            let labels = &self.plan.units.levels()[usize::from(key.level)].labels;
            let labels = &labels[usize::from(key.side)].of_set[usize::from(key.colour)];
            let list = List::new(&key.shape, labels, stop)?;
            let bytes = list.bytes();
            Ok((Item::List(list), bytes))
        })?;
        let Item::List(list) = &built.value else { unreachable!("the key is that of a list") };
        Ok((list, built.took))
    }

    fn tuning(&self, patterns: ListKey, ys: usize) -> Tuning {
        let level = usize::from(patterns.level);
        let queens = self.plan.units.levels()[level].sizes.queens(patterns.colour.into());
        Tuning::new(self.plan.problem.n(), queens, self.plan.units.usual_xs(level, ys))
    }

    fn join(
        &self,
        key: &JoinKey,
        cells: &mut Cells,
        scratch: &mut Scratch,
        stop: &Stop,
    ) -> Result<Effort, Stopped> {
        let widths = halves(self.plan.problem.n());
        let needs = |wanted: &Key| match *wanted {
            Key::List(list) => memory::for_list(&list.shape, widths[usize::from(list.side)]),
            Key::Patterns { list, ys } => {
                let placements = memory::MARGIN * list.shape.expected_placements(widths[1]);
                memory::for_patterns(placements as usize, self.tuning(list, ys).tally)
            }
        };
        let sliced = Key::Patterns { list: key.patterns, ys: key.ys };
        let [queries, unsliced, patterns] = self.cache.hold(
            [Key::List(key.queries), Key::List(key.patterns), sliced],
            needs,
            stop,
        )?;

        // Build what no other thread is building before waiting for one that is.
        if !queries.is_being_built() {
            self.list(key.queries, &queries, stop)?;
        }
        let (unsliced, listing) = self.list(key.patterns, &unsliced, stop)?;
        let built = self.cache.fill(&patterns, || {
            let (placements, tuning) =
                (unsliced.labelled(0..key.ys), self.tuning(key.patterns, key.ys));
            let patterns = Patterns::new(&key.patterns.shape, placements, &tuning, stop)?;
            let bytes = patterns.bytes();
            Ok((Item::Patterns(patterns), bytes))
        })?;
        let Item::Patterns(patterns) = &built.value else {
            unreachable!("the key is that of patterns")
        };
        let (queries, listing_queries) = self.list(key.queries, &queries, stop)?;

        let start = Instant::now();
        cells.clear(&key.xs, key.ys);
        let query_shape = &key.queries.shape;
        let query_diagonals = &Diagonals::of_queries(&key.query_rows[..query_shape.rows().len()]);
        let queries = queries.labelled(key.xs.clone());
        let join = Join { queries, query_shape, query_diagonals, patterns, cells, scratch, stop };
        let steps = self.backend.run(join)?;
        self.steps.fetch_add(steps, Relaxed);
        Ok(Effort {
            steps,
            joining: start.elapsed(),
            lists: [listing_queries, listing, built.took],
        })
    }

    fn count_term(
        &self,
        level: usize,
        term: &Term,
        workspace: &mut Workspace,
        stop: &Stop,
    ) -> Result<(u128, [Effort; 2]), Stopped> {
        let mut efforts = [Effort::default(); 2];
        let Some(joins) = self.joins(level, term) else { return Ok((0, efforts)) };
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
        let units = &self.plan.units;
        let costs = self.costs.get_or_init(|| {
            let running = |sum: &mut u64, unit| {
                *sum += units.cost(unit);
                Some(*sum)
            };
            (0..units.len()).scan(0, running).collect()
        });
        let Some(&total) = costs.last() else { return Ok(Probe::default()) };
        let unit = costs.partition_point(|&cost| cost as f64 <= position * total as f64);
        let unit = unit.min(costs.len() - 1);
        let (level, terms) = units.terms(unit);
        let term = &terms[(seed % terms.len() as u64) as usize];
        let Some(joins) = self.joins(level, term) else { return Ok(Probe::default()) };

        let (count, efforts, multiplying) = self.with_workspace(|workspace| {
            let (_, efforts) = self.count_term(level, term, workspace, stop)?;
            // With the cells in place, this times the product alone.
            let start = Instant::now();
            let (count, _) = self.count_term(level, term, workspace, stop)?;
            Ok((count, efforts, start.elapsed()))
        })?;

        let scale = total as f64 / units.cost(unit) as f64 * terms.len() as f64;
        let reuse = units.reuse(level);
        let seconds = scale * multiplying.as_secs_f64();
        let mut probe = Probe { count: scale * count as f64, seconds, ..Probe::default() };
        for (colour, effort) in efforts.iter().enumerate() {
            let others = terms.iter().filter_map(|other| self.joins(level, other));
            let scale =
                scale / others.filter(|other| other[colour] == joins[colour]).count() as f64;
            // The lists of B pass by: the even colour's patterns and the odd colour's queries.
            let passing = if self.keeps_all_lists { reuse.kept } else { reuse.passing };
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
        Work { steps: self.steps.load(Relaxed), list_time: self.cache.build_time() }
    }
}
