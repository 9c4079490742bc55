//! The line between a unit that is being counted and the run: a stop one way, progress the other.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::stop::Stop;

/// How much of its unit one worker has done. It has a cache line to itself.
#[derive(Debug, Default)]
#[repr(align(128))]
pub(crate) struct Gauge(AtomicU64);

impl Gauge {
    /// From 0 to 1.
    pub fn get(&self) -> f64 {
        f64::from_bits(self.0.load(Relaxed))
    }

    pub fn set(&self, fraction: f64) {
        self.0.store(fraction.to_bits(), Relaxed);
    }
}

/// Watches a unit, or a part of one. A report is one store to memory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Watch<'a> {
    pub stop: &'a Stop,
    gauge: Option<&'a Gauge>,
    /// Where the watched part begins in the unit, and its share of the unit.
    start: f64,
    share: f64,
}

impl<'a> Watch<'a> {
    pub fn new(stop: &'a Stop, gauge: &'a Gauge) -> Self {
        Watch { gauge: Some(gauge), ..Watch::from(stop) }
    }

    /// Says that this fraction of the watched work, from 0 to 1, is done.
    #[inline]
    pub fn report(&self, fraction: f64) {
        if let Some(gauge) = self.gauge {
            gauge.set(self.start + self.share * fraction);
        }
    }

    /// Says that `index` of `parts` equal parts are done, and gives a watch for the next one.
    #[inline]
    pub fn part(&self, index: usize, parts: usize) -> Watch<'a> {
        let share = self.share / parts as f64;
        let part = Watch { start: self.start + share * index as f64, share, ..*self };
        part.report(0.0);
        part
    }
}

/// A watch whose reports nobody reads.
impl<'a> From<&'a Stop> for Watch<'a> {
    fn from(stop: &'a Stop) -> Self {
        Watch { stop, gauge: None, start: 0.0, share: 1.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_of_parts_report_their_place_in_the_unit() {
        let (stop, gauge) = (Stop::new(), Gauge::default());
        let third_quarter = Watch::new(&stop, &gauge).part(1, 2).part(0, 2);
        assert_eq!(gauge.get(), 0.5);
        third_quarter.report(0.5);
        assert_eq!(gauge.get(), 0.625);
    }
}
