//! Turns the state of running work, with its parts in flight, into reports of progress.

use std::time::{Duration, Instant};

use super::assignment::Assignment;
use super::collector::FinishedUnit;
use super::queue::Part;
use crate::event::Progress;
use crate::pool::available_threads;
use crate::run::forecast::{Evidence, Stretches, on_cores, saturating_seconds};

pub(super) struct Tracker<'a> {
    work: &'a Assignment<'a>,
    started: Instant,
    workers: usize,
    cores: usize,
    /// Of this run's own units: resumed ones may come from another machine.
    evidence: Evidence<'a>,
    /// The units that this run has finished.
    pub units_counted: usize,
    /// The processor time of its finished parts, and how long they took by the clock.
    busy_time: Duration,
    wall_time: Duration,
    cost_total: u64,
    /// Of the units that are not finished.
    cost_left: u64,
    /// The most that was ever done. For a moment a part is neither in flight nor collected.
    cost_reached: f64,
}

impl<'a> Tracker<'a> {
    pub fn new(work: &'a Assignment<'a>, stretches: &'a Stretches, workers: usize) -> Self {
        let cost_left = work.planned.cost_of(work.pending.iter().copied());
        Tracker {
            work,
            started: Instant::now(),
            workers,
            cores: if workers == 1 { 1 } else { workers.min(available_threads()) },
            evidence: Evidence::new(stretches),
            units_counted: 0,
            busy_time: Duration::ZERO,
            wall_time: Duration::ZERO,
            cost_total: work.cost_done + cost_left,
            cost_left,
            cost_reached: 0.0,
        }
    }

    pub fn finish_part(&mut self, part: &Part) {
        self.busy_time += part.time;
        self.wall_time += part.wall_time;
    }

    pub fn finish_unit(&mut self, finished: &FinishedUnit) {
        self.evidence.add(finished.unit, finished.cost, &finished.result, finished.time);
        self.units_counted += 1;
        self.cost_left -= finished.cost;
    }

    /// The processor time of this run's finished units.
    pub fn time_of_units(&self) -> Duration {
        self.evidence.time
    }

    pub fn needs_no_sample(&self) -> bool {
        self.evidence.needs_no_sample(self.cost_left)
    }

    /// Whether every unit is finished, or a timed sample has had its time.
    pub fn is_complete(&self) -> bool {
        let is_filled = |time| self.started.elapsed() >= time && self.units_counted > 0;
        self.cost_left == 0 || self.work.time_to_fill.is_some_and(is_filled)
    }

    /// `in_hand` is the cost of the finished parts of unfinished units, and `in_flight` gives the
    /// cost and the finished fraction of each running part. `sampled` is the pace that probes found.
    pub fn read(
        &mut self,
        in_hand: f64,
        in_flight: impl Iterator<Item = (f64, f64)>,
        sampled: Option<f64>,
    ) -> Progress {
        let (elapsed, total) = (self.started.elapsed(), self.cost_total as f64);
        let (mut begun, mut longest) = (in_hand, 0.0f64);
        let mut done = (self.cost_total - self.cost_left) as f64 + in_hand;
        for (cost, fraction) in in_flight {
            begun += cost;
            done += cost * fraction;
            longest = longest.max(cost * (1.0 - fraction));
        }
        self.cost_reached = self.cost_reached.max(done).min(total);

        let left = on_cores(total - self.cost_reached, longest, self.cores);
        let pace = self.evidence.pace(self.cost_left, sampled);
        let pace = pace.or((self.cost_left == 0).then_some(0.0));
        let remaining = pace.map(|pace| saturating_seconds(pace * left));
        // The work cannot end sooner than if every part in flight were about to finish.
        let all_begun = self.evidence.cost as f64 + begun;
        let waiting =
            if all_begun > 0.0 { (self.cost_left as f64 - begun) / all_begun } else { 0.0 };
        let at_least = saturating_seconds(elapsed.as_secs_f64() * waiting);
        self.by_the_clock(Progress {
            stage: self.work.stage,
            units_done: self.work.units_done + self.units_counted,
            units_total: self.work.units_total(),
            fraction: self.cost_reached / total,
            elapsed,
            remaining,
            remaining_at_least: remaining.map_or(at_least, |remaining| remaining.min(at_least)),
            share_of_cores: self.share_of_cores(elapsed),
        })
    }

    fn share_of_cores(&self, elapsed: Duration) -> Option<f64> {
        // Empty units end within one turn on a core, and so tell nothing of the share.
        let is_telling = self.wall_time > elapsed.mul_f64(self.workers as f64 / 4.0);
        let of_threads = self.busy_time.div_duration_f64(self.wall_time);
        is_telling.then(|| (of_threads * self.workers as f64 / self.cores as f64).min(1.0))
    }

    /// A timed sample is as far as its time is, unless its units run out sooner.
    fn by_the_clock(&self, progress: Progress) -> Progress {
        let Some(time) = self.work.time_to_fill else { return progress };
        let most = if self.is_complete() { 1.0 } else { 1f64.next_down() };
        let fraction = progress.elapsed.div_duration_f64(time).min(most);
        if fraction <= progress.fraction {
            return progress;
        }
        let remaining = time.checked_sub(progress.elapsed).filter(|_| self.units_counted > 0);
        Progress { fraction, remaining, remaining_at_least: Duration::ZERO, ..progress }
    }
}
