//! The time left, from the cost of the units and this run's own pace.
//!
//! A large board's units take minutes, and many threads finish their first ones together. Dividing
//! finished cost by elapsed time would therefore swing wildly, so work in flight is counted too.

use std::time::Duration;

use crate::event::{Progress, Stage};

const AT_ONCE: Duration = Duration::from_millis(1);

/// A forecast can exceed what a `Duration` holds.
pub(crate) fn saturating_seconds(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX)
}

/// The state of the units that this run has to count. Resumed ones say nothing of its pace.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Meter {
    pub workers: usize,
    pub cost: u64,
    /// The cost of the units that are finished or in flight.
    pub cost_begun: u64,
    pub cost_done: u64,
    /// The time that the finished units took, over all threads.
    pub busy: Duration,
}

impl Meter {
    /// Notes a finished unit. One that was seen at once to be empty says nothing of the pace, so it
    /// leaves the sums: plans begin with many such.
    pub fn finish(&mut self, cost: u64, count: u128, time: Duration) {
        if count == 0 && time < AT_ONCE {
            self.cost -= cost;
            self.cost_begun -= cost;
        } else {
            self.cost_done += cost;
            self.busy += time;
        }
    }

    pub fn remaining(&self, elapsed: Duration) -> Option<Duration> {
        if self.cost_done == 0 {
            return None;
        }
        let spent = elapsed.as_secs_f64() * self.workers as f64;
        let at_the_same_pace = self.cost_done as f64 * spent / self.busy.as_secs_f64();
        let done = at_the_same_pace.min(self.cost_begun as f64).max(self.cost_done as f64);
        Some(self.remaining_after(done, elapsed))
    }

    /// Supposes that every unit in flight is about to finish.
    pub fn remaining_at_least(&self, elapsed: Duration) -> Duration {
        self.remaining_after(self.cost_begun as f64, elapsed)
    }

    fn remaining_after(&self, done: f64, elapsed: Duration) -> Duration {
        saturating_seconds(elapsed.as_secs_f64() * (self.cost as f64 - done) / done)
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
        let remaining_at_least = Duration::ZERO;
        Progress {
            stage,
            units_done,
            units_total,
            fraction,
            elapsed,
            remaining,
            remaining_at_least,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MINUTE: Duration = Duration::from_secs(60);

    /// 100 units of cost 10 on 4 threads. If each takes a minute, the run takes 25.
    fn after(units_done: u32) -> Meter {
        let cost_done = 10 * u64::from(units_done);
        let cost_begun = (cost_done + 40).min(1000);
        Meter { workers: 4, cost: 1000, cost_begun, cost_done, busy: MINUTE * units_done }
    }

    #[test]
    fn the_forecast_holds_steady_while_units_are_in_flight() {
        for (units_done, seconds) in [(1, 60), (4, 60), (4, 90), (4, 119), (96, 1470), (100, 1500)]
        {
            let remaining = after(units_done).remaining(Duration::from_secs(seconds)).unwrap();
            assert_eq!(remaining.as_secs_f64().round(), (1500 - seconds) as f64);
        }
    }

    #[test]
    fn before_any_unit_ends_there_is_only_a_lower_bound() {
        assert_eq!(after(0).remaining(MINUTE / 2), None);
        assert_eq!(after(0).remaining_at_least(MINUTE / 2), 12 * MINUTE);
    }

    #[test]
    fn empty_units_do_not_quicken_the_pace() {
        let mut meter = Meter { cost: 1500, cost_begun: 580, ..after(4) };
        (0..50).for_each(|_| meter.finish(10, 0, Duration::ZERO));
        assert_eq!(meter.remaining(MINUTE), Some(24 * MINUTE));
    }

    #[test]
    fn units_that_end_at_once_do_not_promise_an_early_end() {
        let meter = Meter { busy: Duration::ZERO, ..after(1) };
        assert_eq!(meter.remaining(MINUTE), Some(19 * MINUTE));
    }
}
