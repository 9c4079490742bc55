//! Turns the state of a running count, with its units in flight, into reports of progress.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rayon::ThreadPool;

use super::forecast::{Evidence, Stretches, on_cores, saturating_seconds};
use super::tally::Tally;
use crate::engine::{Gauge, Watch};
use crate::event::{Progress, Stage};
use crate::pool::available_threads;
use crate::stop::Stop;

/// For each thread of a pool, the cost of the unit that it is counting, and how far it is.
pub(super) struct Desks(Vec<(AtomicU64, Gauge)>);

impl Desks {
    pub fn new(pool: &ThreadPool) -> Desks {
        Desks((0..pool.current_num_threads()).map(|_| Default::default()).collect())
    }

    /// Shows a unit as in flight while this thread of the pool does its `work`.
    pub fn work<R>(&self, cost: u64, stop: &Stop, work: impl FnOnce(&Watch) -> R) -> R {
        let (shown, gauge) = &self.0[rayon::current_thread_index().unwrap_or(0)];
        shown.store(cost, Relaxed);
        let result = work(&Watch::new(stop, gauge));
        shown.store(0, Relaxed);
        gauge.set(0.0);
        result
    }

    /// The cost of each unit in flight, and the fraction of it that is done.
    fn units(&self) -> impl Iterator<Item = (f64, f64)> {
        self.0.iter().map(|(cost, gauge)| (cost.load(Relaxed) as f64, gauge.get()))
    }
}

pub(super) struct Finished {
    pub unit: u32,
    pub count: u128,
    /// Processor time.
    pub time: Duration,
    pub wall_time: Duration,
}

pub(super) struct Meter<'a> {
    stage: Stage,
    started: Instant,
    workers: usize,
    cores: usize,
    /// Of this run's own units: resumed ones may come from another machine.
    evidence: Evidence<'a>,
    units_done: usize,
    wall_time: Duration,
    /// Of the units that are not finished.
    cost_left: u64,
    /// The most that was ever done. For a moment a unit is neither in flight nor tallied.
    cost_reached: f64,
}

impl<'a> Meter<'a> {
    pub fn new(stage: Stage, stretches: &'a Stretches, tally: &Tally, workers: usize) -> Self {
        let (cost_done, cost_total) = tally.costs();
        Meter {
            stage,
            started: Instant::now(),
            workers,
            cores: if workers == 1 { 1 } else { workers.min(available_threads()) },
            evidence: Evidence::new(stretches),
            units_done: 0,
            wall_time: Duration::ZERO,
            cost_left: cost_total - cost_done,
            cost_reached: 0.0,
        }
    }

    pub fn finish(&mut self, finished: &Finished, cost: u64) {
        self.evidence.add(finished.unit, cost, finished.count, finished.time);
        self.units_done += 1;
        self.wall_time += finished.wall_time;
        self.cost_left -= cost;
    }

    /// In this run.
    pub fn units_done(&self) -> usize {
        self.units_done
    }

    pub fn needs_no_sample(&self) -> bool {
        self.evidence.needs_no_sample(self.cost_left)
    }

    /// `sampled` is the pace that probes found, if they have.
    pub fn read(&mut self, tally: &Tally, desks: &Desks, sampled: Option<f64>) -> Progress {
        let elapsed = self.started.elapsed();
        let (cost_done, cost_total) = tally.costs();
        let (mut in_flight, mut done, mut longest) = (0.0, cost_done as f64, 0.0f64);
        for (cost, fraction) in desks.units() {
            in_flight += cost;
            done += cost * fraction;
            longest = longest.max(cost * (1.0 - fraction));
        }
        self.cost_reached = self.cost_reached.max(done).min(cost_total as f64);

        let left = on_cores(cost_total as f64 - self.cost_reached, longest, self.cores);
        let pace = self.evidence.pace(self.cost_left, sampled);
        let pace = pace.or((self.cost_left == 0).then_some(0.0));
        let remaining = pace.map(|pace| saturating_seconds(pace * left));
        // As if every unit in flight were about to finish.
        let begun = self.evidence.cost as f64 + in_flight;
        let waiting = if begun > 0.0 { (self.cost_left as f64 - in_flight) / begun } else { 0.0 };
        let at_least = saturating_seconds(elapsed.as_secs_f64() * waiting);
        // Empty units end within one turn on a core, and so tell nothing of the share.
        let is_telling = self.wall_time > elapsed.mul_f64(self.workers as f64 / 4.0);
        let share_of_cores = is_telling.then(|| {
            let of_threads = self.evidence.time.div_duration_f64(self.wall_time);
            (of_threads * self.workers as f64 / self.cores as f64).min(1.0)
        });
        Progress {
            stage: self.stage,
            units_done: tally.units_done,
            units_total: tally.units_total,
            fraction: self.cost_reached / cost_total as f64,
            elapsed,
            remaining,
            remaining_at_least: remaining.map_or(at_least, |remaining| remaining.min(at_least)),
            share_of_cores,
        }
    }
}

impl Progress {
    /// For work whose `fraction` has grown evenly from 0.
    pub(crate) fn steady(
        stage: Stage,
        (units_done, units_total): (usize, usize),
        fraction: f64,
        elapsed: Duration,
    ) -> Progress {
        let remaining = (fraction > 0.0)
            .then(|| saturating_seconds(elapsed.as_secs_f64() * (1.0 - fraction) / fraction));
        Progress {
            stage,
            units_done,
            units_total,
            fraction,
            elapsed,
            remaining,
            remaining_at_least: Duration::ZERO,
            share_of_cores: None,
        }
    }
}
