//! The model behind every time left: the cost that remains, times a pace in processor seconds for
//! each unit of cost, spread over the cores.
//!
//! The pace comes from finished units, from probes, or from both. Neither is used until it can be
//! trusted within a factor of two. A plan's first units say little: they may all be empty.

use std::time::Duration;

use crate::checkpoint::Results;
use crate::job::Engine;
use crate::run::deal::Share;
use crate::run::planned::Planned;

/// One for each bit of [`Evidence::reached`].
const STRETCHES: usize = u64::BITS as usize;

/// On whole boards, units that span this much of a plan have its pace within a factor of two.
const TYPICAL_SPAN: f64 = 0.04;

/// The same where the costs are a poor guide: with closed squares or rules, in a table, or by the
/// reference engine.
const TYPICAL_SPAN_OF_ROUGH_COSTS: f64 = 0.5;

/// Fewer units than this give no pace, unless they are [`LARGE_SHARE`] of the work.
const FEWEST_UNITS: usize = 16;
const LARGE_SHARE: f64 = 0.25;

/// Finished units push out the probes wholly once they span this many times what is typical.
const SPANS_TO_TAKE_OVER: f64 = 5.0;

/// The most by which a checkpoint's time of a unit is off.
const ROUNDING: Duration = Duration::from_micros(500);

/// A forecast can exceed what a `Duration` holds.
pub(in crate::run) fn saturating_seconds(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX)
}

/// How long `work` takes on several cores. No number of them can beat its `longest` unit.
pub(in crate::run) fn on_cores(work: f64, longest: f64, cores: usize) -> f64 {
    longest.max(work / cores as f64)
}

/// Cuts a plan's order into stretches of equal cost, to tell how much of it some units span.
pub(in crate::run) struct Stretches {
    /// The first unit of each, but the first.
    starts: Vec<u32>,
    typical_span: f64,
}

impl Stretches {
    pub fn new(Planned { header, plan }: &Planned) -> Stretches {
        let (mut starts, mut before) = (Vec::new(), 0);
        for unit in 0..plan.units() {
            let stretch = (before as f64 / header.cost as f64 * STRETCHES as f64) as usize;
            starts.resize(stretch.min(STRETCHES - 1), unit as u32);
            before += plan.cost(unit);
        }
        let problem = &header.problem;
        let is_rough = problem.has_closed_squares()
            || problem.has_rules()
            || problem.by().is_some()
            || header.plan.engine() == Engine::Reference;
        let typical_span = if is_rough { TYPICAL_SPAN_OF_ROUGH_COSTS } else { TYPICAL_SPAN };
        Stretches { starts, typical_span }
    }
}

/// What finished units say of the pace.
pub(in crate::run) struct Evidence<'a> {
    stretches: &'a Stretches,
    /// The stretches that hold one of the units.
    reached: u64,
    /// The units that were not seen at once to be empty.
    real_units: usize,
    pub cost: u64,
    pub time: Duration,
}

impl<'a> Evidence<'a> {
    pub fn new(stretches: &'a Stretches) -> Self {
        Evidence { stretches, reached: 0, real_units: 0, cost: 0, time: Duration::ZERO }
    }

    pub fn add(&mut self, unit: u32, cost: u64, result: &[u128], time: Duration) {
        self.reached |= 1 << self.stretches.starts.partition_point(|&start| start <= unit);
        self.real_units +=
            usize::from(result.iter().any(|&count| count > 0) || time >= 2 * ROUNDING);
        self.cost += cost;
        self.time += time;
    }

    /// How far the units can be trusted to tell of the `cost_left`. From 1 on, they give a pace.
    fn trust(&self, cost_left: u64) -> f64 {
        let share = self.cost as f64 / (self.cost + cost_left).max(1) as f64;
        let needed = if share >= LARGE_SHARE { 1 } else { FEWEST_UNITS };
        if self.real_units < needed {
            return 0.0;
        }
        // The last stretch that was reached may have only begun.
        let span = f64::from(self.reached.count_ones() - 1) / STRETCHES as f64;
        span.max(share) / self.stretches.typical_span
    }

    /// Whether probes would no longer change the [`pace`](Self::pace).
    pub fn needs_no_sample(&self, cost_left: u64) -> bool {
        self.trust(cost_left) >= SPANS_TO_TAKE_OVER
    }

    /// Seconds for each unit of the `cost_left`. It moves by degrees from the `sampled` pace to
    /// that of the finished units, so that the time left never jumps.
    pub fn pace(&self, cost_left: u64, sampled: Option<f64>) -> Option<f64> {
        let trust = self.trust(cost_left);
        let own = (trust >= 1.0).then(|| self.time.as_secs_f64() / self.cost as f64);
        let (Some(own), Some(sampled)) = (own, sampled) else { return own.or(sampled) };
        let weight = ((trust - 1.0) / (SPANS_TO_TAKE_OVER - 1.0)).min(1.0);
        Some(weight * own + (1.0 - weight) * sampled)
    }
}

/// The time that the missing units of a share would take on one thread, from its finished ones.
pub(in crate::run) fn core_time_left(
    planned: &Planned,
    stretches: &Stretches,
    share: &Share,
    results: &Results,
) -> Option<Duration> {
    let (mut evidence, mut units_done) = (Evidence::new(stretches), 0);
    for record in share.runs.iter().flat_map(|run| results.within(run.clone())) {
        evidence.add(record.unit, planned.cost(record.unit), &record.result, record.time());
        units_done += 1;
    }
    let cost_left = Some(share.cost - evidence.cost).filter(|&cost| cost > 0)?;
    let rounding_of = |units: usize| ROUNDING.saturating_mul(units as u32);
    let is_lost_in_rounding = evidence.time < rounding_of(units_done)
        && rounding_of(share.len - units_done) > Duration::from_secs(1);
    let pace = evidence.pace(cost_left, None).filter(|_| !is_lost_in_rounding)?;
    Some(saturating_seconds(pace * cost_left as f64))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::checkpoint::Loader;
    use crate::stop::Stop;

    /// Replays a real count, whose first units are empty and whose pace changes along its plan.
    #[test]
    fn throughout_the_count_of_23_the_time_left_is_true_or_absent() {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/counting/format-1/q23.ckpt");
        let ledger = Loader::new(&Stop::new(), &mut |_| {}).counts(&[path]).unwrap();
        let planned = Planned::of(&ledger).unwrap();
        let stretches = Stretches::new(&planned);
        let mut evidence = Evidence::new(&stretches);
        let mut truth: Duration = ledger.main().records().map(|record| record.time()).sum();
        for record in ledger.main().records() {
            let cost_left = ledger.header.cost - evidence.cost;
            match evidence.pace(cost_left, None) {
                None => assert!(evidence.cost < ledger.header.cost / 20),
                Some(_) if truth < Duration::from_secs(2) => {}
                Some(pace) => {
                    let ratio = pace * cost_left as f64 / truth.as_secs_f64();
                    assert!((0.5..2.0).contains(&ratio), "{ratio} before {record:?}");
                }
            }
            evidence.add(record.unit, planned.cost(record.unit), &record.result, record.time());
            truth -= record.time();
        }
    }

    #[test]
    fn finished_units_take_over_from_the_probes_by_degrees() {
        let stretches = Stretches { starts: Vec::new(), typical_span: TYPICAL_SPAN };
        let mut evidence = Evidence::new(&stretches);
        let mut last = 3.0;
        for unit in 0..1000 {
            let pace = evidence.pace(1000 - u64::from(unit), Some(3.0)).unwrap();
            assert!((last - 0.02..=last).contains(&pace), "{last} and then {pace}");
            last = pace;
            evidence.add(unit, 1, &[1], Duration::from_secs(2));
        }
        assert_eq!(last, 2.0);
    }
}
