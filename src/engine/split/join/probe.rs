//! Counts one term, and scales it up to the whole job.
//!
//! A join is charged in equal parts to the terms that share it, and a list to the joins that it
//! would serve in a whole run. On the largest boards one join takes minutes and gigabytes, so a
//! probe fixes the first queens of its lists at random. That is much the same work as a few groups
//! of the real join.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::counter::JoinCounter;
use super::schedule;
use super::supply::JoinKey;
use crate::engine::running_costs::RunningCosts;
use crate::engine::split::plan::sets::halves;
use crate::engine::{Halt, Probe, Stopwatch};
use crate::stop::Stop;

/// The most queries and patterns in a probe. Thinner lists would overstate the fixed costs.
pub(super) const LONGEST_LISTS: [usize; 2] = [1 << 25, 1 << 23];

pub(super) struct Prober {
    longest_lists: [usize; 2],
    costs: RunningCosts,
}

impl Prober {
    pub fn new(longest_lists: [usize; 2]) -> Prober {
        Prober { longest_lists, costs: RunningCosts::default() }
    }

    pub fn probe(
        &self,
        counter: &JoinCounter,
        position: f64,
        seed: u64,
        stop: &Stop,
    ) -> Result<Probe, Halt> {
        let (plan, mut random) = (counter.plan, Xoshiro256PlusPlus::seed_from_u64(seed));
        let found = self.costs.unit_at(position, plan.units.len(), |unit| plan.units.cost(unit));
        let Some((unit, scale)) = found else { return Ok(Probe::default()) };
        let (level, terms) = schedule::terms(&plan.units, unit, plan.is_mirrored);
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
        // A list's time is divided among the joins that it would serve. In a band, the lists on
        // even rows stay, and those on odd rows change with each unit. The latter are the even
        // colour's patterns and the odd colour's queries.
        let reuse = schedule::reuse(&plan.units, level);
        let passing = if counter.supply.keeps_all_lists { reuse.kept } else { reuse.passing };
        // For each colour, the joins served by its queries, its patterns' list, and their slices.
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
