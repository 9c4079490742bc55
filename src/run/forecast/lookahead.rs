//! Probes the work that lies ahead of a long count, so that its time left is known long before its
//! finished units could tell.
//!
//! The lookahead has a thread and a counter of its own: workers may be minutes from the end of a unit,
//! and its steps are not the count's. It ends as soon as the pace is known well.

use std::sync::mpsc::{self, Receiver};
use std::thread::{self, Scope};
use std::time::Duration;

use super::sampling::GOLDEN_STEP;
use crate::engine::{Plan, Stopwatch};
use crate::event::Progress;
use crate::simd::Simd;
use crate::stop::Stop;

/// A run that has no time left to show after this long looks ahead.
pub(in crate::run) const LOOK_AHEAD_AFTER: Duration = Duration::from_secs(3);

const MOST_PROBES: usize = 4096;

/// What a pace needs before it is shown. Quick probes are the most uneven, and a few of them can
/// agree by chance, so it also takes some time.
const USABLE: Standard = Standard { probes: 8, error: 0.2, time: Duration::from_secs(1) };

/// Where the probing ends.
const PRECISE: Standard = Standard { probes: 48, error: 0.07, time: Duration::from_secs(1) };

struct Standard {
    probes: usize,
    /// One standard error, relative to the pace.
    error: f64,
    time: Duration,
}

/// What one probe found.
struct Finding {
    /// Its unit's place in the queue.
    task: usize,
    /// Seconds for each unit of cost.
    pace: f64,
    /// The processor time of all probes up to this one.
    spent: Duration,
}

pub(in crate::run) struct Lookahead<'a> {
    plan: &'a dyn Plan,
    pending: &'a [u32],
    simd: Simd,
    /// The threads of the count.
    threads: usize,
    /// `None` once the probing has started, or if it never may.
    memory: Option<u64>,
    stop: Stop,
    reports: Option<Receiver<Finding>>,
    findings: Vec<Finding>,
    is_usable: bool,
}

impl<'a> Lookahead<'a> {
    /// `pending` is the queue of units, in ascending order.
    pub fn new(
        plan: &'a dyn Plan,
        pending: &'a [u32],
        simd: Simd,
        threads: usize,
        memory: Option<u64>,
        stop: &Stop,
    ) -> Self {
        let (stop, reports, findings) = (stop.inner(), None, Vec::new());
        Lookahead {
            plan,
            pending,
            simd,
            threads,
            memory,
            stop,
            reports,
            findings,
            is_usable: false,
        }
    }

    /// The pace of the queue from task `next` on, once it is known.
    pub fn pace(&mut self, next: usize) -> Option<f64> {
        self.findings.extend(self.reports.iter().flat_map(Receiver::try_iter));
        let spent = self.findings.last()?.spent;
        let is_over = self.findings.len() == MOST_PROBES;
        let ahead = self.findings.iter().filter(|finding| finding.task >= next);
        let paces: Vec<f64> = ahead.map(|finding| finding.pace).collect();

        let probes = paces.len() as f64;
        let mean = paces.iter().sum::<f64>() / probes;
        let squares: f64 = paces.iter().map(|pace| (pace - mean).powi(2)).sum();
        let error = (squares / (probes - 1.0) / probes).sqrt() / mean;
        let meets = |standard: Standard, slack: f64| {
            paces.len() >= standard.probes
                && error <= standard.error * slack
                && (spent >= standard.time || is_over)
        };
        if meets(PRECISE, 1.0) {
            self.stop.request();
        }
        // The slack keeps a figure from coming and going.
        self.is_usable = meets(USABLE, if self.is_usable { 1.5 } else { 1.0 });
        self.is_usable.then_some(mean)
    }

    /// Starts the probing when the run needs it, and ends it once it `is_needless`.
    pub fn steer<'s>(&mut self, scope: &'s Scope<'s, '_>, progress: &Progress, is_needless: bool)
    where
        'a: 's,
    {
        if is_needless {
            return self.stop.request();
        }
        let is_due = progress.elapsed >= LOOK_AHEAD_AFTER && progress.remaining.is_none();
        let Some(memory) = self.memory.take_if(|_| is_due) else { return };
        let (plan, pending, simd, stop) = (self.plan, self.pending, self.simd, self.stop.clone());
        let (threads, (report, reports)) = (self.threads, mpsc::channel());
        self.reports = Some(reports);
        let explore = move || {
            let (stopwatch, counter) = (Stopwatch::start(), plan.sampler(simd, 1, memory, threads));
            let cost: u64 = (0..plan.units()).map(|unit| plan.cost(unit)).sum();
            for (seed, (task, at)) in sites(plan, pending).into_iter().enumerate() {
                let probe = || counter.probe(at / cost as f64, seed as u64, &stop).ok();
                let Some(probe) = stop.check().ok().and_then(|()| probe()) else { break };
                let pace = probe.seconds / cost as f64;
                let _ = report.send(Finding { task, pace, spent: stopwatch.elapsed() });
            }
        };
        // Without the thread, the time left only comes later.
        let _ = thread::Builder::new().name("nq-par-lookahead".into()).spawn_scoped(scope, explore);
    }
}

impl Drop for Lookahead<'_> {
    fn drop(&mut self) {
        self.stop.request();
    }
}

/// Where to probe, in an order in which every beginning is spread evenly over the cost of
/// `pending`. Each site is a place in that queue, and the plan's cost up to the site.
fn sites(plan: &dyn Plan, pending: &[u32]) -> Vec<(usize, f64)> {
    let cost: u64 = pending.iter().map(|&unit| plan.cost(unit as usize)).sum();
    let mut targets: Vec<_> = (0..MOST_PROBES)
        .map(|probe| {
            let turn = GOLDEN_STEP.wrapping_mul(probe as u64 + 1);
            (((u128::from(turn) * u128::from(cost)) >> 64) as u64, probe)
        })
        .collect();
    targets.sort_unstable();

    let mut sites = vec![(0, 0.0); MOST_PROBES];
    let mut targets = targets.into_iter().peekable();
    let (mut in_queue, mut in_plan, mut next_unit) = (0, 0, 0);
    for (task, &unit) in pending.iter().enumerate() {
        in_plan += (next_unit..unit as usize).map(|unit| plan.cost(unit)).sum::<u64>();
        next_unit = unit as usize;
        let end = in_queue + plan.cost(next_unit);
        while let Some((target, probe)) = targets.next_if(|&(target, _)| target < end) {
            sites[probe] = (task, (in_plan + target - in_queue) as f64 + 0.5);
        }
        in_queue = end;
    }
    sites
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::job::{PlanName, Problem};

    #[test]
    fn sites_lie_in_the_pending_units_and_share_them_by_cost() {
        let plan = "backtrack-1/2".parse::<PlanName>().unwrap().build(&Problem::whole(12)).unwrap();
        let (pending, mut hits) = ([1, 2, 30, 54], [0.0; 4]);
        let before = |unit: u32| (0..unit as usize).map(|unit| plan.cost(unit)).sum::<u64>() as f64;
        for (task, at) in sites(&*plan, &pending) {
            assert!((before(pending[task])..before(pending[task] + 1)).contains(&at));
            hits[task] += 1.0 / plan.cost(pending[task] as usize) as f64;
        }
        assert!(hits.iter().all(|share| (share / hits[0] - 1.0).abs() < 0.02), "{hits:?}");
    }
}
