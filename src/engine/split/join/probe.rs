//! Counts one term, and scales it up to the whole job.
//!
//! A join is charged in equal parts to the terms that share it, and a list to the joins that it
//! would serve in a whole run. On the largest boards one join takes minutes and gigabytes, so a
//! probe fixes the first queens of its lists at random. That is much the same work as a few groups
//! of the real join.

use std::sync::OnceLock;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::Prepared;
use super::counter::JoinCounter;
use super::schedule;
use super::supply::JoinKey;
use crate::engine::split::plan::sets::halves;
use crate::engine::{Halt, Probe, Stopwatch};
use crate::stop::Stop;

/// The most queries and patterns in a probe. Thinner lists would overstate the fixed costs.
pub(super) const LONGEST_LISTS: [usize; 2] = [1 << 25, 1 << 23];

pub(super) struct Prober {
    longest_lists: [usize; 2],
    /// The cost up to and including each unit.
    costs: OnceLock<Vec<u64>>,
}

impl Prober {
    pub fn new(longest_lists: [usize; 2]) -> Prober {
        Prober { longest_lists, costs: OnceLock::new() }
    }

    /// The unit at `position` along the plan's cost, and the inverse of its share of that cost.
    fn unit_at(&self, plan: &Prepared, position: f64) -> Option<(usize, f64)> {
        let costs = self.costs.get_or_init(|| {
            let running = |sum: &mut u64, unit| {
                *sum += plan.units.cost(unit);
                Some(*sum)
            };
            (0..plan.units.len()).scan(0, running).collect()
        });
        let total = *costs.last()? as f64;
        let unit = costs.partition_point(|&cost| cost as f64 <= position * total);
        let unit = unit.min(costs.len() - 1);
        Some((unit, total / plan.units.cost(unit) as f64))
    }

    pub fn probe(
        &self,
        counter: &JoinCounter,
        position: f64,
        seed: u64,
        stop: &Stop,
    ) -> Result<Probe, Halt> {
        let (plan, mut random) = (counter.plan, Xoshiro256PlusPlus::seed_from_u64(seed));
        let Some((unit, scale)) = self.unit_at(plan, position) else { return Ok(Probe::default()) };
        let (level, terms) = schedule::terms(&plan.units, unit);
        let chosen = random.random_range(0..terms.len() as u32) as usize;
        let joins: Vec<_> = terms.iter().map(|term| JoinKey::of_term(plan, level, term)).collect();
        let Some(own) = &joins[chosen] else { return Ok(Probe::default()) };

        let (mut narrowed, widths) = (own.clone(), halves(plan.n));
        let thinned = narrowed.each_mut().map(|JoinKey { queries, patterns, .. }| {
            [(0, queries), (1, patterns)].map(|(side, list)| {
                list.shape.narrow(widths[side], self.longest_lists[side], &mut random)
            })
        });
        let (count, efforts, multiplying) = counter.with_workspace(|workspace| {
            let efforts = counter.fill_cells(narrowed, workspace, true, &stop.into())?;
            let start = Stopwatch::start();
            Ok::<_, Halt>((
                counter.multiply(level, &terms[chosen].term, workspace),
                efforts,
                start.elapsed(),
            ))
        })?;

        let scale = scale * terms.len() as f64;
        let mut probe = Probe {
            count: scale * count as f64 * thinned.as_flattened().iter().product::<f64>(),
            seconds: scale * multiplying.as_secs_f64(),
            ..Probe::default()
        };
        // In a band, the lists on even rows stay, and those on odd rows change with each unit. The
        // latter are the even colour's patterns and the odd colour's queries.
        let reuse = schedule::reuse(&plan.units, level);
        let passing = if counter.supply.keeps_all_lists { reuse.kept } else { reuse.passing };
        // For each colour, the joins that each part of `BuildTimes` serves.
        let serves = [[reuse.kept, passing, reuse.passing], [passing, reuse.kept, reuse.kept]];
        for (colour, effort) in efforts.iter().enumerate() {
            let shares = |other: &&[JoinKey; 2]| other[colour] == own[colour];
            let before = joins[..chosen].iter().rev().flatten().take_while(shares).count();
            let from_here = joins[chosen..].iter().flatten().take_while(shares).count();
            let scale = scale / (before + from_here) as f64;

            let [queries, patterns] = thinned[colour];
            let list = |i: usize| effort.lists[i].as_secs_f64() / serves[colour][i];
            let lists = queries * list(0) + patterns * (list(1) + list(2));
            probe.seconds += scale * (queries * patterns * effort.joining.as_secs_f64() + lists);
            probe.list_seconds += scale * lists;
            probe.steps += scale * queries * patterns * effort.steps as f64;
        }
        Ok(probe)
    }
}
