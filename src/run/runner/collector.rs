//! Adds up the parts of blocks, and gives each block's units once its last part has come.

use std::collections::HashMap;
use std::time::Duration;

use super::queue::Part;
use crate::checkpoint::Numbers;
use crate::run::planned::Planned;

pub(super) struct Collector<'a> {
    planned: &'a Planned,
    pending: &'a [u32],
    /// The blocks of which some parts are done but not all, by their place in `pending`. Each is
    /// the sum of those parts, and their number.
    unfinished: HashMap<usize, (Part, usize)>,
}

pub(super) struct FinishedUnit {
    pub unit: u32,
    pub cost: u64,
    pub result: Numbers,
    /// Its share, by cost, of its block's processor time.
    pub time: Duration,
}

impl<'a> Collector<'a> {
    pub fn new(planned: &'a Planned, pending: &'a [u32]) -> Self {
        Collector { planned, pending, unfinished: HashMap::new() }
    }

    /// The units that this part finishes: none, or all of its block.
    pub fn add(&mut self, mut sum: Part) -> Vec<FinishedUnit> {
        let numbers = self.planned.header.problem.numbers_in_result();
        assert_eq!(sum.results.len(), sum.places.len() * numbers, "a part lacks a unit's result");
        let mut parts_done = 1;
        if let Some((earlier, parts)) = self.unfinished.remove(&sum.places.start) {
            sum.results.iter_mut().zip(earlier.results).for_each(|(sum, more)| *sum += more);
            sum.time += earlier.time;
            parts_done += parts;
        }
        if parts_done < sum.parts_in_block {
            self.unfinished.insert(sum.places.start, (sum, parts_done));
            return Vec::new();
        }
        let finish = |(&unit, result): (&u32, &[u128])| {
            let cost = self.planned.cost(unit);
            let time = sum.time.mul_f64(cost as f64 / sum.block_cost as f64);
            FinishedUnit { unit, cost, result: result.into(), time }
        };
        self.pending[sum.places.clone()]
            .iter()
            .zip(sum.results.chunks(numbers))
            .map(finish)
            .collect()
    }

    /// The cost of the finished parts of unfinished blocks.
    pub fn cost_in_hand(&self) -> f64 {
        let cost = |(sum, parts_done): &(Part, usize)| {
            sum.block_cost as f64 * *parts_done as f64 / sum.parts_in_block as f64
        };
        self.unfinished.values().map(cost).sum()
    }
}
