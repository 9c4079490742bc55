//! Hands out the work to the threads: they open blocks of units, and share the parts of each.
//!
//! A thread always takes a part of the oldest open block, so that few blocks are unfinished when a
//! stop comes. Only if no part is left does it open the next block. Units begin in the order given,
//! because neighbours share lists and heavy units must start first.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::engine::{Block, Counter, Gauge, Halt, Stopwatch, Watch};
use crate::run::planned::Planned;
use crate::stop::Stop;

/// A stop loses the unfinished blocks, so a block of several units should take no longer than this.
const LONGEST_BLOCK: Duration = Duration::from_secs(60);

pub(super) struct Queue<'a> {
    counter: &'a dyn Counter,
    planned: &'a Planned,
    pending: &'a [u32],
    deadline: Option<Instant>,
    state: Mutex<State<'a>>,
    /// Wakes the threads that wait for the last blocks to open.
    opened: Condvar,
    /// One for each worker.
    activities: Vec<Activity>,
    /// The processor time of all work so far, finished or not, in microseconds.
    spent: AtomicU64,
}

struct State<'a> {
    /// The place in `pending` of the first unit that is in no block yet.
    next: usize,
    being_opened: usize,
    /// The blocks that have parts left, by their place in `pending`.
    open: BTreeMap<usize, (Arc<OpenBlock<'a>>, Range<usize>)>,
}

struct OpenBlock<'a> {
    block: Box<dyn Block + 'a>,
    /// Its units' places in `pending`.
    places: Range<usize>,
    cost: u64,
}

/// The part that one worker is counting.
#[derive(Default)]
struct Activity {
    /// The bits of an `f64`, since a part may cost less than 1.
    cost: AtomicU64,
    gauge: Gauge,
}

/// One finished part of a block.
pub(super) struct Part {
    /// The places in `pending` of the block's units.
    pub places: Range<usize>,
    pub block_cost: u64,
    pub parts_in_block: usize,
    /// What it adds to the result of each of those units.
    pub results: Vec<u128>,
    /// Processor time. It includes the opening of any block that the thread needed first.
    pub time: Duration,
    pub wall_time: Duration,
}

impl<'a> Queue<'a> {
    pub fn new(
        counter: &'a dyn Counter,
        planned: &'a Planned,
        pending: &'a [u32],
        workers: usize,
        deadline: Option<Instant>,
    ) -> Self {
        Queue {
            counter,
            planned,
            pending,
            deadline,
            state: Mutex::new(State { next: 0, being_opened: 0, open: BTreeMap::new() }),
            opened: Condvar::new(),
            activities: (0..workers).map(|_| Activity::default()).collect(),
            spent: AtomicU64::new(0),
        }
    }

    /// Counts the next part, if there is one.
    pub fn work(&self, worker: usize, stop: &Stop) -> Result<Option<Part>, Halt> {
        stop.check()?;
        let (began, stopwatch) = (Instant::now(), Stopwatch::start());
        let counted = self.take_part(stop).and_then(|taken| {
            let Some((open, part)) = taken else { return Ok(None) };
            let results = self.count_in_view(&open, part, &self.activities[worker], stop)?;
            Ok(Some((open, results)))
        });
        let time = stopwatch.elapsed();
        self.spent.fetch_add(time.as_micros() as u64, Relaxed);
        Ok(counted?.map(|(open, results)| Part {
            places: open.places.clone(),
            block_cost: open.cost,
            parts_in_block: open.block.parts(),
            results,
            time,
            wall_time: began.elapsed(),
        }))
    }

    /// The cost of each part in flight, and the fraction of it that is done.
    pub fn in_flight(&self) -> impl Iterator<Item = (f64, f64)> {
        self.activities.iter().map(|it| (f64::from_bits(it.cost.load(Relaxed)), it.gauge.get()))
    }

    pub fn time_spent(&self) -> Duration {
        Duration::from_micros(self.spent.load(Relaxed))
    }

    fn count_in_view(
        &self,
        open: &OpenBlock,
        part: usize,
        activity: &Activity,
        stop: &Stop,
    ) -> Result<Vec<u128>, Halt> {
        let cost = open.cost as f64 / open.block.parts() as f64;
        activity.cost.store(cost.to_bits(), Relaxed);
        let results = open.block.count(part, &Watch::new(stop, &activity.gauge));
        activity.cost.store(0, Relaxed);
        activity.gauge.set(0.0);
        results
    }

    fn take_part(&self, stop: &Stop) -> Result<Option<(Arc<OpenBlock<'a>>, usize)>, Halt> {
        let mut state = self.lock();
        loop {
            if let Some(mut oldest) = state.open.first_entry() {
                let (open, parts_left) = oldest.get_mut();
                match parts_left.next() {
                    Some(part) => return Ok(Some((Arc::clone(open), part))),
                    None => _ = oldest.remove(),
                }
            } else if state.next < self.pending.len() {
                let rest = &self.pending[state.next..];
                let len = self.counter.block_len(rest, self.block_time()).clamp(1, rest.len());
                let places = state.next..state.next + len;
                state.next = places.end;
                state.being_opened += 1;
                drop(state);
                // Opening can take a while, and the other threads must not wait for the lock.
                let opening = Opening(self);
                let open = Arc::new(self.open(places, stop)?);
                let parts = 0..open.block.parts();
                if parts.len() == 1 {
                    return Ok(Some((open, 0)));
                }
                self.lock().open.insert(open.places.start, (open, parts));
                drop(opening);
                state = self.lock();
            } else if state.being_opened > 0 {
                state = self.opened.wait(state).unwrap_or_else(PoisonError::into_inner);
            } else {
                return Ok(None);
            }
        }
    }

    fn open(&self, places: Range<usize>, stop: &Stop) -> Result<OpenBlock<'a>, Halt> {
        let units = &self.pending[places.clone()];
        let cost = self.planned.cost_of(units.iter().copied());
        Ok(OpenBlock { block: self.counter.open(units, stop)?, places, cost })
    }

    /// Blocks shrink as a time limit comes near, so that it finds little unfinished.
    fn block_time(&self) -> Duration {
        let half_of_the_rest = |end: Instant| end.saturating_duration_since(Instant::now()) / 2;
        self.deadline.map_or(LONGEST_BLOCK, half_of_the_rest).min(LONGEST_BLOCK)
    }

    fn lock(&self) -> MutexGuard<'_, State<'a>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Tells the waiting threads when the opening of a block ends, even by a failure or a panic.
struct Opening<'q, 'a>(&'q Queue<'a>);

impl Drop for Opening<'_, '_> {
    fn drop(&mut self) {
        let mut state = self.0.lock();
        state.being_opened -= 1;
        // Threads wait only once every unit is in a block.
        if state.next == self.0.pending.len() {
            self.0.opened.notify_all();
        }
    }
}
