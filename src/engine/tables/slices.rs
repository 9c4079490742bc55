//! Counts the slices of a table. A square's plan is built when its first slice is opened, and is
//! dropped once the threads have moved on, since all of them together would not fit in memory.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use self_cell::self_cell;

use super::squares::Cut;
use crate::engine::{
    Block, Counter, Halt, Plan, SHARED_FROM_SECONDS, Work, in_one_part, in_parts, sum_of,
};
use crate::stop::Stop;

/// Threads open units in about their order, so only the latest squares can be wanted again.
const SQUARES_KEPT: usize = 2;

/// Numbers the slices of all squares, square after square.
pub(super) struct Layout {
    cuts: Vec<Cut>,
    /// The first unit of each square, and then the number of units.
    starts: Vec<usize>,
}

impl Layout {
    pub fn new(cuts: impl Iterator<Item = Cut>) -> Layout {
        let (cuts, mut starts) = (Vec::from_iter(cuts), vec![0]);
        for (square, cut) in cuts.iter().enumerate() {
            starts.push(starts[square] + cut.slices);
        }
        Layout { cuts, starts }
    }

    pub fn units(&self) -> usize {
        self.starts[self.cuts.len()]
    }

    pub fn cut(&self, square: usize) -> Cut {
        self.cuts[square]
    }

    /// A unit's square, and its number among the slices of that square.
    pub fn locate(&self, unit: usize) -> (usize, usize) {
        let square = self.starts.partition_point(|&start| start <= unit) - 1;
        (square, unit - self.starts[square])
    }
}

type AnyCounter<'a> = Box<dyn Counter + 'a>;
type AnyBlock<'a> = Box<dyn Block + 'a>;

self_cell!(
    /// The plan of one square, with a counter that borrows from it.
    pub(super) struct SquareCounter {
        owner: Box<dyn Plan>,
        #[covariant]
        dependent: AnyCounter,
    }
);

impl SquareCounter {
    pub fn of(plan: Box<dyn Plan>, counter: impl FnOnce(&dyn Plan) -> AnyCounter<'_>) -> Self {
        SquareCounter::new(plan, |plan| counter(&**plan))
    }
}

/// A square that is being counted. When the last thread has left it, its work joins the total.
struct OpenSquare {
    counter: SquareCounter,
    /// About how long the longest unit of its own plan takes.
    unit_seconds: f64,
    finished_work: Arc<Mutex<Work>>,
}

impl OpenSquare {
    fn counter(&self) -> &dyn Counter {
        &**self.counter.borrow_dependent()
    }
}

impl Drop for OpenSquare {
    fn drop(&mut self) {
        *lock(&self.finished_work) += self.counter().work();
    }
}

self_cell!(
    /// The parts of a slice, with the square that they borrow from.
    struct SharedSlice {
        owner: Arc<OpenSquare>,
        #[covariant]
        dependent: AnyBlock,
    }
);

pub(super) struct SliceCounter<'a> {
    layout: &'a Layout,
    open_square: Box<dyn Fn(usize) -> SquareCounter + Send + Sync + 'a>,
    is_always_shared: bool,
    /// The latest squares, each with its number.
    recent: Mutex<VecDeque<(usize, Arc<OpenSquare>)>>,
    finished_work: Arc<Mutex<Work>>,
}

impl<'a> SliceCounter<'a> {
    pub fn new(
        layout: &'a Layout,
        open_square: impl Fn(usize) -> SquareCounter + Send + Sync + 'a,
    ) -> Self {
        let (open_square, (recent, finished_work)) = (Box::new(open_square), Default::default());
        SliceCounter { layout, open_square, is_always_shared: false, recent, finished_work }
    }

    /// Shares even the slices that a count finds short, as suits the slower search of an audit.
    pub fn always_shared(self) -> Self {
        SliceCounter { is_always_shared: true, ..self }
    }

    pub fn open(&self, unit: usize, stop: &Stop) -> Result<AnyBlock<'_>, Halt> {
        let (index, slice) = self.layout.locate(unit);
        let square = self.square(index);
        let units = self.layout.cut(index).slice(slice, square.counter.borrow_owner().units());
        if !self.is_always_shared && square.unit_seconds * units.len() as f64 <= SHARED_FROM_SECONDS
        {
            return Ok(in_one_part(move |watch| {
                let count = |(index, unit): (usize, usize)| {
                    let block = square.counter().open(&[unit as u32], watch.stop)?;
                    Ok(block.count_alone(&watch.part(index, units.len()))?[0])
                };
                units.clone().enumerate().map(count).sum()
            }));
        }
        let shared = SharedSlice::try_new(square, |square| {
            let blocks = units.map(|unit| square.counter().open(&[unit as u32], stop));
            blocks.collect::<Result<_, _>>().map(sum_of)
        })?;
        let parts = shared.borrow_dependent().parts();
        Ok(in_parts(parts, move |part, watch| shared.borrow_dependent().count(part, watch)))
    }

    pub fn work(&self) -> Work {
        let recent = lock(&self.recent);
        let mut work = *lock(&self.finished_work);
        recent.iter().for_each(|(_, square)| work += square.counter().work());
        work
    }

    /// Other threads wait while one builds a plan, since they are about to want the same.
    fn square(&self, index: usize) -> Arc<OpenSquare> {
        let mut recent = lock(&self.recent);
        if let Some((_, square)) = recent.iter().find(|(known, _)| *known == index) {
            return Arc::clone(square);
        }
        if recent.len() == SQUARES_KEPT {
            recent.pop_front();
        }
        let counter = (self.open_square)(index);
        let unit_seconds = counter.borrow_owner().longest_unit_seconds();
        let finished_work = Arc::clone(&self.finished_work);
        let square = Arc::new(OpenSquare { counter, unit_seconds, finished_work });
        recent.push_back((index, Arc::clone(&square)));
        square
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
