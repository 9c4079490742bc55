//! Finds the unit at a given place along a plan's cost, so that probes go where the work is.

use std::sync::OnceLock;

/// The running total is kept only at the end of each stretch of this many units, to save memory.
const STRETCH: usize = 1024;

/// It adds up the costs when it is first asked, since a count never asks.
#[derive(Default)]
pub(super) struct RunningCosts(OnceLock<Vec<u64>>);

impl RunningCosts {
    /// The unit at `position`, in [0, 1), and the whole cost divided by its own. `None` if there
    /// are no units. `units` and `cost` must be the same in every call.
    pub fn unit_at(
        &self,
        position: f64,
        units: usize,
        cost: impl Fn(usize) -> u64,
    ) -> Option<(usize, f64)> {
        let stretch = |index| index * STRETCH..units.min((index + 1) * STRETCH);
        let totals = self.0.get_or_init(|| {
            let mut total = 0;
            let add_stretch = |index| {
                total += stretch(index).map(&cost).sum::<u64>();
                total
            };
            (0..units.div_ceil(STRETCH)).map(add_stretch).collect()
        });
        let whole = *totals.last()?;
        let target = ((position * whole as f64) as u64).min(whole - 1);
        let index = totals.partition_point(|&total| total <= target);
        let mut start = totals[index];
        let unit = stretch(index).rfind(|&unit| {
            start -= cost(unit);
            start <= target
        })?;
        Some((unit, whole as f64 / cost(unit) as f64))
    }
}
